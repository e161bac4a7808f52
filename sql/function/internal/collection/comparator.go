package collection

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var comparatorFunctions = []function.Function{
	higherOrder{
		collections: anArray, values: 1, most: 1, bind: bindArraySort,
		params: func(v []types.Type, _ int) []types.Type { return repeated(2, v[0].Elem()) },
	}.define(function.Function{
		Name: "array_sort", Usage: "array_sort(array[, (a, b) -> order])",
		Doc: "The elements from least to greatest with NULLs last. A lambda gives an int that is negative if `a` comes " +
			"before `b`, positive if after, and zero if they keep the order that they had.",
		Examples: []function.Example{
			{SQL: "array_sort(array(2, NULL, 1))", Want: "[1, 2, null]"},
			{SQL: "array_sort(array('ccc', 'a', 'bb'), (a, b) -> length(b) - length(a))", Want: "[ccc, bb, a]"},
		},
	}),
}

func bindArraySort(c *function.Call, args []types.Type) (*function.Scalar, error) {
	switch {
	case len(args) == 1:
		return scalar(args[0], total, sorter(vector.Order{NullsLast: true}), args...), checkOrderable(c, args[0])
	case args[1] != types.Int:
		return nil, c.Mismatch("the lambda must give an int")
	default:
		return scalar(args[0], mayFail, withScratch(mergeSort), args...), nil
	}
}

// mergeSorter sorts all the arrays of a batch together, so that one call of the lambda makes the
// next comparison of every merge in progress.
type mergeSorter struct {
	picker          // the elements in their order so far
	merged  []int32 // their order after the merges in progress
	merges  []merge
	owners  []int32
	earlier picker
	later   picker
}

// merge is the merging of two neighbouring runs: what is left of each, and where the next element goes.
type merge struct {
	row             int32
	left, leftEnd   uint32
	right, rightEnd uint32
	out             uint32
}

func mergeSort(f *function.Frame, s *mergeSorter) error {
	in, spans := listsOf(f.Args[0]), f.Out.Spans()
	err := s.eachRow(f, spans, func(i int) error {
		s.addSpan(in.spans[i])
		return nil
	})
	if err != nil {
		return err
	}
	for width := uint32(1); s.plan(spans, width); width *= 2 {
		s.merged = scratch.Resize(s.merged, len(s.rows))
		copy(s.merged, s.rows)
		for len(s.merges) > 0 {
			if err := s.round(f, in.elements); err != nil {
				return err
			}
		}
		s.rows, s.merged = s.merged, s.rows
	}
	f.Out.BorrowElements(s.gather(in.elements))
	return nil
}

// plan lists the merges of sorted runs of the given width, and reports whether there are any.
func (s *mergeSorter) plan(spans []vector.Span, width uint32) bool {
	s.merges = s.merges[:0]
	for i, span := range spans {
		for at := span.Start; at+width < span.End(); at += 2 * width {
			s.merges = append(s.merges, merge{
				row: int32(i), left: at, leftEnd: at + width, right: at + width, rightEnd: min(at+2*width, span.End()), out: at,
			})
		}
	}
	return len(s.merges) > 0
}

// round moves one element in each merge, and drops the merges that are done.
func (s *mergeSorter) round(f *function.Frame, elements *vector.Vector) error {
	s.owners = s.owners[:0]
	s.earlier.reset()
	s.later.reset()
	for _, m := range s.merges {
		s.owners = append(s.owners, m.row)
		s.earlier.add(s.rows[m.left])
		s.later.add(s.rows[m.right])
	}
	orders, err := callRound(f, s.owners, s.later.gather(elements), s.earlier.gather(elements))
	if err != nil {
		return err
	}
	pending := s.merges[:0]
	for k, order := range vector.Values[int32](orders) {
		if orders.IsNull(k) {
			return sqlerr.ComparatorReturnsNull.New("the lambda of `array_sort` gave NULL; it must place every element, NULLs too")
		}
		if m := s.merges[k]; m.advance(s.merged, s.rows, order < 0) {
			pending = append(pending, m)
		}
	}
	s.merges = pending
	return nil
}

// advance moves the next element of one run, and reports whether there is more to compare.
func (m *merge) advance(dst, src []int32, fromRight bool) bool {
	next := &m.left
	if fromRight {
		next = &m.right
	}
	dst[m.out] = src[*next]
	m.out++
	*next++
	if m.left < m.leftEnd && m.right < m.rightEnd {
		return true
	}
	copy(dst[m.out:], src[m.left:m.leftEnd]) // what is left of the right run is in place already
	return false
}
