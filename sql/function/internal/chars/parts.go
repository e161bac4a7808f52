package chars

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// Parts gathers parts of the rows of one string vector, to become the elements of lists without
// their text being copied.
type Parts struct {
	spans []vector.Span
	row   vector.Span
}

// Add adds bytes from up to to of the current row.
func (p *Parts) Add(from, to int) { p.spans = append(p.spans, Part(p.row, from, to)) }

// Fill sets each row of f.Out, an array of strings, to the parts of that row of source that cut adds.
func (p *Parts) Fill(f *function.Frame, source *vector.Vector, cut func(s string, i int) error) error {
	p.spans = p.spans[:0]
	err := function.FillSpans(f, func(i int) (vector.Span, error) {
		start := len(p.spans)
		p.row = source.Spans()[i]
		err := cut(source.Text(i), i)
		return vector.Span{Start: uint32(start), Len: uint32(len(p.spans) - start)}, err
	})
	elements := f.Out.Elements()
	elements.Resize(len(p.spans))
	elements.BorrowHeap(source.Heap())
	copy(elements.Spans(), p.spans)
	return err
}
