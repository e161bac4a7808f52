package chars

import (
	"math"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// MaxValue is the most bytes that a function puts in one string or binary value.
const MaxValue = 1 << 30

// CheckSize returns an error if a value of size bytes would be past MaxValue.
func CheckSize(size int64) error {
	if size > MaxValue {
		return sqlerr.LimitExceeded.New("the result would be longer than 1 GiB, the most for one value")
	}
	return nil
}

// CheckBatch returns an error if values of size bytes in all are better built in pieces, or would not fit one vector.
func CheckBatch(f *function.Frame, size int64) error {
	if err := f.CheckBulk(size); err != nil {
		return err
	}
	if size > vector.MaxHeap {
		return sqlerr.LimitExceeded.New("the results would take more than 4 GiB, the most for one batch of rows")
	}
	return nil
}

// extentOf returns the part of v's heap that holds all its rows, and whether they fill enough of it
// that one pass over the whole costs less than a call for each row.
func extentOf(v *vector.Vector) (extent vector.Span, dense bool) {
	first, last, size := uint32(math.MaxUint32), uint32(0), 0
	for _, s := range v.Spans() {
		if s.Len > 0 {
			first, last, size = min(first, s.Start), max(last, s.End()), size+int(s.Len)
		}
	}
	if size == 0 {
		return vector.Span{}, true
	}
	return vector.Span{Start: first, Len: last - first}, int(last-first) <= 2*size+16*v.Len()
}

// AllASCII reports whether it is cheap to see that every row of v is ASCII.
func AllASCII(v *vector.Vector) bool {
	extent, dense := extentOf(v)
	return dense && IsASCII(View(v.Heap()[extent.Start:extent.End()]))
}

// Part returns the span of bytes from up to to of the value at s.
func Part(s vector.Span, from, to int) vector.Span {
	return vector.Span{Start: s.Start + uint32(from), Len: uint32(to - from)}
}

// FillParts sets each row of f.Out to a part of that row of source, copying no text.
func FillParts(f *function.Frame, source *vector.Vector, part func(s string, i int) (from, to int, err error)) error {
	heap, out := View(source.Heap()), f.Out.Spans()
	f.Out.BorrowHeap(source.Heap())
	for i, s := range source.Spans() {
		if f.Skip(i) {
			continue
		}
		if from, to, err := part(heap[s.Start:s.End()], i); err == nil {
			out[i] = Part(s, from, to)
		} else if err := f.Fail(i, err); err != nil {
			return err
		}
	}
	return nil
}

// Builder appends the string or binary result of row i to buf.
type Builder func(buf []byte, f *function.Frame, i int) ([]byte, error)

// Build makes a kernel of a builder that keeps no state.
func Build(row Builder) func() function.Kernel { return function.Stateless(row.Kernel) }

// Kernel builds each row of f.
func (b Builder) Kernel(f *function.Frame) error {
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) { return b(buf, f, i) })
}
