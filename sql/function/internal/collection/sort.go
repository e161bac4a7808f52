package collection

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var sortFunctions = []function.Function{
	{
		Name: "sort_array", Usage: "sort_array(array[, ascending])", Scalar: nullAs(voidArray, 1, onList(types.ArrayKind, 1, 2, bindSortArray)),
		Doc: "The elements from least to greatest with NULLs first, or in the reverse order if `ascending` is false.",
		Examples: []function.Example{
			{SQL: "sort_array(array(2, NULL, 1))", Want: "[null, 1, 2]"}, {SQL: "sort_array(array(2, NULL, 1), false)", Want: "[2, 1, null]"},
		},
	},
	{
		Name: "shuffle", Usage: "shuffle(array[, seed])", Scalar: nullAs(voidArray, 1, onList(types.ArrayKind, 1, 2, bindShuffle)),
		Doc:      "The elements in a random order.",
		Examples: []function.Example{{SQL: "shuffle(array(1, 2, 3))"}},
	},
}

// ordering returns a comparison of two rows of v. Its answer for a NULL is unspecified.
func ordering(v *vector.Vector) func(i, j int32) int {
	switch v.Layout() {
	case vector.Int32Layout:
		values := vector.Values[int32](v)
		return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
	case vector.Int64Layout:
		values := vector.Values[int64](v)
		return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
	case vector.Float64Layout:
		values := vector.Values[float64](v)
		return func(i, j int32) int { return vector.CompareFloats(values[i], values[j]) }
	case vector.BytesLayout:
		spans, heap := v.Spans(), v.Heap()
		return func(i, j int32) int {
			return bytes.Compare(heap[spans[i].Start:spans[i].End()], heap[spans[j].Start:spans[j].End()])
		}
	default:
		return func(i, j int32) int { return vector.Compare(v, int(i), v, int(j)) }
	}
}

// permute makes each row of the result its array's elements, once reorder has had their positions.
func (p *picker) permute(f *function.Frame, reorder func(positions []int32)) error {
	in := listsOf(f.Args[0])
	return p.build(f, in.elements, func(i int) error {
		start := len(p.rows)
		p.addSpan(in.spans[i])
		reorder(p.rows[start:])
		return nil
	})
}

func bindSortArray(c *function.Call, array types.Type) (*function.Scalar, error) {
	if len(c.Args) == 2 && c.Args[1].Const == nil {
		return nil, c.Mismatch("the direction must be a constant")
	}
	if err := checkOrderable(c, array); err != nil {
		return nil, err
	}
	ascending := c.Constant(1, types.Boolean)
	descending := ascending != nil && !vector.Values[bool](ascending)[0]
	return exactly(c, array, total, sorter(vector.Order{Descending: descending, NullsLast: descending}), 1, array, types.Boolean)
}

func sorter(order vector.Order) func() function.Kernel {
	return withScratch(func(f *function.Frame, p *picker) error {
		elements := f.Args[0].Elements()
		switch plain := !elements.MayHaveNulls(); {
		case plain && elements.Layout() == vector.Int32Layout:
			return sortIntegers[int32](f, p, order.Descending)
		case plain && elements.Layout() == vector.Int64Layout:
			return sortIntegers[int64](f, p, order.Descending)
		}
		compare, nulls := ordering(elements), elements.Nulls()
		stable := func(i, j int32) int {
			switch {
			case nulls != nil && (nulls[i] || nulls[j]):
				return order.Compare(elements, int(i), elements, int(j))
			case order.Descending:
				return cmp.Or(compare(j, i), int(i-j))
			default:
				return cmp.Or(compare(i, j), int(i-j))
			}
		}
		return p.permute(f, func(positions []int32) { slices.SortFunc(positions, stable) })
	})
}

// sortIntegers sorts a copy of the values themselves, which is faster than sorting their positions.
func sortIntegers[T int32 | int64](f *function.Frame, p *picker, descending bool) error {
	if err := p.permute(f, func([]int32) {}); err != nil {
		return err
	}
	values := vector.Values[T](f.Out.Elements())
	for _, s := range f.Out.Spans() {
		if slices.Sort(values[s.Start:s.End()]); descending {
			slices.Reverse(values[s.Start:s.End()])
		}
	}
	return nil
}

func bindShuffle(c *function.Call, array types.Type) (*function.Scalar, error) {
	seed, err := c.SeedAt(1)
	if err != nil {
		return nil, err
	}
	kernel := func() function.Kernel {
		var p picker
		var random *rand.Rand
		split := 0
		return func(f *function.Frame) error {
			if random == nil || split != f.Task.Split {
				split = f.Task.Split
				random = rand.New(rand.NewPCG(uint64(seed), uint64(split)))
			}
			f.Out.AddNulls(f.Args[0].Nulls())
			return p.permute(f, func(positions []int32) {
				random.Shuffle(len(positions), func(i, j int) { positions[i], positions[j] = positions[j], positions[i] })
			})
		}
	}
	params := c.Types()
	params[0] = array
	return scalar(array, function.Traits{SeesNulls: true, Total: true, Volatile: true}, kernel, params...), nil
}
