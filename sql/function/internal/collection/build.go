package collection

import (
	"cmp"
	"strconv"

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
	{
		Name: "arrays_zip", Usage: "arrays_zip(array, ...)", Scalar: nullAs(voidArray, function.Variadic, bindZip),
		Doc: "An array of structs that each hold the arrays' elements at one position, with NULLs where an array is too short. " +
			"A field is named after its column, or else its position.",
		Examples: []function.Example{{SQL: "arrays_zip(array(1, 2), array('a'))", Want: "[{1, a}, {2, null}]"}},
	},
	{
		Name: "flatten", Usage: "flatten(arrays)", Scalar: onArray(1, bindFlatten),
		Doc:      "The arrays of an array, joined into one. It is NULL if any of them is.",
		Examples: []function.Example{{SQL: "flatten(array(array(1, 2), array(), array(3)))", Want: "[1, 2, 3]"}},
	},
}

func bindArray(c *function.Call) (*function.Scalar, error) {
	elem, ok := types.Common(c.Types()...)
	if !ok {
		return nil, c.Mismatch("the elements have no common type")
	}
	return scalar(types.Array(elem), totalWithNulls, withScratch(arrayOf), repeated(len(c.Args), elem)...), nil
}

func arrayOf(f *function.Frame, w *interleaver) error {
	if width := len(f.Args); width > 0 {
		setWidth(f.Out, width)
		f.Out.BorrowElements(w.interleave(f.Args, width))
	}
	return nil
}

func bindRepeat(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	elem := c.Args[0].Type
	return exactly(c, types.Array(elem), mayFailWithNulls, withScratch(repeat), 2, elem, types.Int)
}

func repeat(f *function.Frame, p *picker) error {
	values, counts := f.Args[0], vector.Values[int32](f.Args[1])
	f.Out.AddNulls(f.Args[1].Nulls())
	var size int64
	for i, count := range counts {
		if count > 0 && !skipped(f, i) {
			size += int64(count) * values.Weight(i, maxElements)
		}
		if err := checkSize(f, size); err != nil {
			return err
		}
	}
	return p.build(f, values, func(i int) error {
		p.addRepeated(int32(i), max(int(counts[i]), 0))
		return nil
	})
}

func bindZip(c *function.Call) (*function.Scalar, error) {
	params, fields := make([]types.Type, len(c.Args)), make([]types.Field, len(c.Args))
	for i, arg := range c.Args {
		var err error
		if params[i], err = listType(c, i, types.ArrayKind); err != nil {
			return nil, err
		}
		fields[i] = types.Field{Name: cmp.Or(arg.Name, strconv.Itoa(i)), Type: params[i].Elem()}
	}
	if c.Target.Kind() == types.ArrayKind { // a planned call keeps its names, whatever became of its columns
		for i, planned := range c.Target.Elem().Fields() {
			fields[i].Name = planned.Name
		}
	}
	return scalar(types.Array(types.Struct(fields...)), total, withScratch(zip), params...), nil
}

func zip(f *function.Frame, z *zipper) error {
	columns, err := z.zip(f, f.Args)
	if err == nil && len(columns) > 0 {
		setFields(f.Out, columns...)
	}
	return err
}

func bindFlatten(c *function.Call, array types.Type) (*function.Scalar, error) {
	if array.Elem().Kind() != types.ArrayKind {
		return nil, c.Mismatch("it takes an array of arrays")
	}
	return scalar(array.Elem(), total, withScratch(flatten), array), nil
}

func flatten(f *function.Frame, p *picker) error {
	outer := listsOf(f.Args[0])
	nullIfAnyElementIs(f, outer)
	inner := listsOf(outer.elements)
	return p.build(f, inner.elements, func(i int) error {
		for _, s := range inner.spans[outer.spans[i].Start:outer.spans[i].End()] {
			if err := checkSize(f, int64(len(p.rows))+int64(s.Len)); err != nil {
				return err
			}
			p.addSpan(s)
		}
		return nil
	})
}

func nullIfAnyElementIs(f *function.Frame, l lists) {
	for i := range l.spans {
		if l.hasNull(i) {
			f.Out.SetNull(i)
		}
	}
}

// Concat returns a kernel that joins each row's arrays, or maps, end to end. It does not check keys.
func Concat() function.Kernel {
	var j joiner
	var parts []lists
	return func(f *function.Frame) error {
		if len(f.Args) == 0 {
			return nil
		}
		parts = parts[:0]
		for _, arg := range f.Args {
			parts = append(parts, listsOf(arg))
		}
		joined, err := j.join(f, parts...)
		if err == nil {
			joined.set(f.Out)
		}
		return err
	}
}
