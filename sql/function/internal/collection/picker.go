package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// maxElements is the most elements that one call makes at a time.
const maxElements = 1 << 27

func checkSize(f *function.Frame, elements int64) error {
	const elementBytes = 8
	if err := f.CheckBulk(min(elements, maxElements) * elementBytes); err != nil {
		return err
	}
	if elements > maxElements {
		return sqlerr.CollectionSizeLimitExceeded.New("an array or a map would hold more than %d elements", maxElements)
	}
	return nil
}

// skipped reports whether row i is known to be NULL. A kernel that sees NULLs first marks in its
// result those that it does not want to see.
func skipped(f *function.Frame, i int) bool {
	nulls := f.Out.Nulls()
	return f.Skip(i) || nulls != nil && nulls[i]
}

// none is the position of an element that does not exist. Picking it gives NULL.
const none = -1

// picker lists the positions of the values that a result takes from a vector.
type picker struct {
	rows    []int32
	missing []bool
	view    vector.Vector
}

func (p *picker) reset() { p.rows = p.rows[:0] }

func (p *picker) add(row int32) { p.rows = append(p.rows, row) }

func (p *picker) addSpan(s vector.Span) {
	start := len(p.rows)
	p.rows = slices.Grow(p.rows, int(s.Len))[:start+int(s.Len)]
	scratch.Sequence(p.rows[start:], int(s.Start), int(s.Len))
}

func (p *picker) addRepeated(row int32, n int) {
	p.rows = slices.Grow(p.rows, n)
	for range n {
		p.rows = append(p.rows, row)
	}
}

// addPadded adds a span and then NULLs, to make n in all.
func (p *picker) addPadded(s vector.Span, n uint32) {
	p.addSpan(s)
	p.addRepeated(none, int(n-s.Len))
}

// eachRow starts afresh and sets spans[i], for each row that is not skipped, to what pick adds for it.
func (p *picker) eachRow(f *function.Frame, spans []vector.Span, pick func(i int) error) error {
	p.reset()
	for i := range spans {
		start := len(p.rows)
		if !skipped(f, i) {
			if err := pick(i); err != nil {
				return err
			}
		}
		if err := checkSize(f, int64(len(p.rows))); err != nil {
			return err
		}
		spans[i] = vector.Span{Start: uint32(start), Len: uint32(len(p.rows) - start)}
	}
	return nil
}

// build makes each row of the result the list of the elements of src that pick adds for it.
func (p *picker) build(f *function.Frame, src *vector.Vector, pick func(i int) error) error {
	if err := p.eachRow(f, f.Out.Spans(), pick); err != nil {
		return err
	}
	f.Out.BorrowElements(p.gather(src))
	return nil
}

// gather returns the picked rows of src, valid until the next gather. It spoils the picks that are none.
func (p *picker) gather(src *vector.Vector) *vector.Vector {
	if !slices.Contains(p.rows, none) {
		p.view.Gather(src, p.rows)
		return &p.view
	}
	p.missing = scratch.Resize(p.missing, len(p.rows))
	for i, row := range p.rows {
		p.missing[i], p.rows[i] = row == none, max(row, 0)
	}
	if src.Len() == 0 {
		src = vector.Null(src.Type())
	}
	p.view.Gather(src, p.rows)
	p.view.AddNulls(p.missing)
	return &p.view
}

// withScratch makes a kernel that has scratch space of its own, such as a picker.
func withScratch[S any](kernel func(f *function.Frame, space *S) error) func() function.Kernel {
	return func() function.Kernel {
		space := new(S)
		return func(f *function.Frame) error { return kernel(f, space) }
	}
}
