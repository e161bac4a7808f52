package collection

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var setFunctions = []function.Function{
	{
		Name: "array_distinct", Usage: "array_distinct(array)", Scalar: onArrayOrNull(1, bindDistinct),
		Doc:      "The array with only the first of any equal elements.",
		Examples: []function.Example{{SQL: "array_distinct(array(2, NULL, 1, 2, NULL))", Want: "[2, null, 1]"}},
	},
	{
		Name: "array_union", Usage: "array_union(a, b)", Scalar: onArray(2, bindSet(func(_, _ bool) bool { return true })),
		Doc:      "The distinct elements of `a`, then those of `b` that `a` lacks.",
		Examples: []function.Example{{SQL: "array_union(array(1, 2, 2), array(3, 1))", Want: "[1, 2, 3]"}},
	},
	{
		Name: "array_intersect", Usage: "array_intersect(a, b)", Scalar: onArray(2, bindSet(func(inA, inB bool) bool { return inA && inB })),
		Doc:      "The distinct elements of `a` that are also in `b`.",
		Examples: []function.Example{{SQL: "array_intersect(array(1, 2, 2), array(2, 3))", Want: "[2]"}},
	},
	{
		Name: "array_except", Usage: "array_except(a, b)", Scalar: onArray(2, bindSet(func(_, inB bool) bool { return !inB })),
		Doc:      "The distinct elements of `a` that are not in `b`.",
		Examples: []function.Example{{SQL: "array_except(array(1, 1, 2), array(2, 3))", Want: "[1]"}},
	},
	{
		Name: "arrays_overlap", Usage: "arrays_overlap(a, b)", Scalar: onArray(2, bindOverlap),
		Doc: "Whether the arrays share an element that is not NULL. If they do not, neither is empty and one holds a NULL, the result is NULL.",
		Examples: []function.Example{
			{SQL: "arrays_overlap(array(1, 2), array(2, 3))", Want: "true"}, {SQL: "arrays_overlap(array(1, NULL), array(3))", Want: "NULL"},
		},
	},
}

func bindDistinct(c *function.Call, array types.Type) (*function.Scalar, error) {
	return scalar(array, total, sifting(markRepeats), array), checkOrderable(c, array.Elem())
}

func markRepeats(_ *function.Frame, d *duplicates, packed lists, dropped []bool) {
	for e, first := range d.firsts(packed) {
		dropped[e] = int(first) != e
	}
}

// matcher matches the elements of two lists in each row.
type matcher struct {
	joiner     joiner
	duplicates duplicates

	both  lists   // each row's list from a, then its list from b
	first []int32 // for each element of both, the first in its row that equals it
	inB   []int32 // for each such first element, the position in b's elements of an equal one, or none
	a     lists
}

func (m *matcher) match(f *function.Frame, a, b lists) (err error) {
	if m.both, err = m.joiner.join(f, a, b); err != nil {
		return err
	}
	m.a, m.first = a, m.duplicates.firsts(m.both)
	m.inB = scratch.Fill(m.inB, len(m.first), none)
	for i, s := range m.both.spans {
		for k := a.spans[i].Len; k < s.Len; k++ {
			m.inB[m.first[s.Start+k]] = int32(b.spans[i].Start + k - a.spans[i].Len)
		}
	}
	return nil
}

func (m *matcher) isFirst(e int) bool { return int(m.first[e]) == e }

// inA returns the position in a's elements of element e of both, in row i, or none if it came from b.
func (m *matcher) inA(i, e int) int32 {
	if k := uint32(e) - m.both.spans[i].Start; k < m.a.spans[i].Len {
		return int32(m.a.spans[i].Start + k)
	}
	return none
}

// setType returns the array type at which a call's two arrays meet.
func setType(c *function.Call, a types.Type) (types.Type, error) {
	b, err := listType(c, 1, types.ArrayKind)
	if err != nil {
		return b, err
	}
	return meet(tightest).comparing(c, a, b)
}

// bindSet keeps the distinct values of two arrays that are wanted, given which of the arrays hold them.
func bindSet(wanted func(inA, inB bool) bool) listBinder {
	kernel := func() function.Kernel {
		var m matcher
		var s sieve
		return func(f *function.Frame) error {
			if err := m.match(f, listsOf(f.Args[0]), listsOf(f.Args[1])); err != nil {
				return err
			}
			dropped := s.mask(m.both)
			for i, span := range m.both.spans {
				for e := int(span.Start); e < int(span.End()); e++ {
					dropped[e] = !m.isFirst(e) || !wanted(m.inA(i, e) != none, m.inB[e] != none)
				}
			}
			s.sift(f.Out, m.both)
			return nil
		}
	}
	return func(c *function.Call, a types.Type) (*function.Scalar, error) {
		array, err := setType(c, a)
		return scalar(array, total, kernel, array, array), err
	}
}

func bindOverlap(c *function.Call, a types.Type) (*function.Scalar, error) {
	array, err := setType(c, a)
	return scalar(types.Boolean, total, withScratch(overlap), array, array), err
}

func overlap(f *function.Frame, m *matcher) error {
	a, b, out := listsOf(f.Args[0]), listsOf(f.Args[1]), vector.Values[bool](f.Out)
	if err := m.match(f, a, b); err != nil {
		return err
	}
	for i, s := range m.both.spans {
		if f.Skip(i) || a.spans[i].Len == 0 || b.spans[i].Len == 0 {
			continue
		}
		for e := int(s.Start); e < int(s.Start+a.spans[i].Len) && !out[i]; e++ {
			out[i] = m.inB[e] != none && !m.both.elements.IsNull(e)
		}
		if !out[i] && m.both.hasNull(i) {
			f.Out.SetNull(i)
		}
	}
	return nil
}
