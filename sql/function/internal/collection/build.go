package collection

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var buildFunctions = []function.Function{
	{
		Name: "array", Usage: "array(value, ...)", Scalar: bindArray,
		Doc:      "An array of the values, brought to their common type.",
		Examples: []function.Example{{SQL: "array(1, 2.5, NULL)", Want: "[1.0, 2.5, null]"}},
	},
	{
		Name: "array_repeat", Usage: "array_repeat(value, count)", Scalar: bindRepeat,
		Doc:      "An array that holds `value` `count` times. It is empty if `count` is not positive.",
		Examples: []function.Example{{SQL: "array_repeat('ho', 3)", Want: "[ho, ho, ho]"}},
	},
}

func bindArray(c *function.Call) (*function.Scalar, error) {
	elem, ok := types.Common(c.Types()...)
	if !ok {
		return nil, c.Mismatch("the elements have no common type")
	}
	return scalar(types.Array(elem), totalWithNulls, newArray, repeated(len(c.Args), elem)...), nil
}

func newArray() function.Kernel {
	var elements interleaver
	return func(f *function.Frame) error {
		if width := len(f.Args); width > 0 {
			setWidth(f.Out, width)
			f.Out.BorrowElements(elements.of(f.Args, width))
		}
		return nil
	}
}

func bindRepeat(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	elem := c.Args[0].Type
	return expect(c, types.Array(elem), mayFailWithNulls, picking(repeat), elem, types.Int)
}

func repeat(f *function.Frame, p *picker) error {
	values, counts := f.Args[0], vector.Values[int32](f.Args[1])
	f.Out.AddNulls(f.Args[1].Nulls())
	var size int64
	for i, count := range counts {
		if count > 0 && !f.Out.IsNull(i) {
			size += int64(count) * weight(values, i)
		}
		if err := checkSize(size); err != nil {
			return err
		}
	}
	return p.build(f, values, func(i int) error {
		if !f.Out.IsNull(i) {
			p.addRepeated(int32(i), max(int(counts[i]), 0))
		}
		return nil
	})
}

// weight counts row i of v and all the elements within it, which copying the row would write.
func weight(v *vector.Vector, i int) int64 {
	n := int64(1)
	switch {
	case v.IsNull(i):
	case v.Layout() == vector.StructLayout:
		for _, field := range v.Fields() {
			n += weight(field, i) - 1
		}
	case v.Layout() == vector.ListLayout:
		s := v.Spans()[i]
		for e := s.Start; e < s.End() && n <= maxElements; e++ {
			n += weight(v.Elements(), int(e))
		}
	}
	return n
}
