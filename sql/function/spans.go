package function

import "github.com/glintsql/glint/sql/vector"

// FillSpans is [Fill] for a result whose rows are spans of a heap or of elements.
func FillSpans(f *Frame, value func(i int) (vector.Span, error)) error {
	out := f.Out.Spans()
	return fill(f, value, func(i int, s vector.Span) { out[i] = s })
}

// FillLists is [Fill] for arrays and maps: add appends the elements of row i to f.Out's.
func FillLists(f *Frame, add func(elements *vector.Vector, i int) error) error {
	elements := f.Out.Elements()
	return FillSpans(f, func(i int) (vector.Span, error) {
		start := elements.Len()
		err := add(elements, i)
		return vector.Span{Start: uint32(start), Len: uint32(elements.Len() - start)}, err
	})
}
