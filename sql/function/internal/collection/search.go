package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var searchFunctions = []function.Function{
	{
		Name: "array_contains", Usage: "array_contains(array, value)", Scalar: onArray(2, bindContains),
		Doc: "Whether an element equals `value`. If none does but one is NULL, the result is NULL.",
		Examples: []function.Example{
			{SQL: "array_contains(array(1, 2), 2)", Want: "true"}, {SQL: "array_contains(array(1, NULL), 2)", Want: "NULL"},
		},
	},
	{
		Name: "array_position", Usage: "array_position(array, value)", Scalar: onArray(2, bindPosition),
		Doc:      "The position, counted from 1, of the first element that equals `value`, or 0 if none does.",
		Examples: []function.Example{{SQL: "array_position(array('a', 'b', 'b'), 'b')", Want: "2"}},
	},
	{
		Name: "array_min", Usage: "array_min(array)", Scalar: onArrayOrNull(1, bindExtreme(-1)),
		Doc:      "The least element that is not NULL.",
		Examples: []function.Example{{SQL: "array_min(array(4, NULL, 2))", Want: "2"}},
	},
	{
		Name: "array_max", Usage: "array_max(array)", Scalar: onArrayOrNull(1, bindExtreme(+1)),
		Doc:      "The greatest element that is not NULL. NaN is greater than any number.",
		Examples: []function.Example{{SQL: "array_max(array(4, NULL, 2))", Want: "4"}},
	},
}

// soughtType returns the type at which the second argument is looked for among values of type elem.
func soughtType(c *function.Call, elem types.Type) (types.Type, error) {
	if c.Args[1].Type == types.Null {
		return elem, c.Mismatch("a NULL to look for needs a type")
	}
	return meet(widest).comparing(c, elem, c.Args[1].Type)
}

func bindContains(c *function.Call, array types.Type) (*function.Scalar, error) {
	elem, err := soughtType(c, array.Elem())
	if err != nil {
		return nil, err
	}
	kernel := func(f *function.Frame, p *locator) error { return p.contains(f, listsOf(f.Args[0])) }
	return scalar(types.Boolean, total, withScratch(kernel), types.Array(elem), elem), nil
}

func (p *locator) contains(f *function.Frame, in lists) error {
	p.locate(in, f.Args[1])
	found := vector.Values[bool](f.Out)
	hasNull := false
	for i, row := range p.rows {
		if i == 0 || in.spans[i] != in.spans[i-1] {
			hasNull = in.hasNull(i)
		}
		if found[i] = row != none; !found[i] && hasNull {
			f.Out.SetNull(i)
		}
	}
	return nil
}

func bindPosition(c *function.Call, array types.Type) (*function.Scalar, error) {
	elem, err := meet(tightest).comparing(c, array.Elem(), c.Args[1].Type)
	if err != nil {
		return nil, err
	}
	return scalar(types.BigInt, total, withScratch(position), types.Array(elem), elem), nil
}

func position(f *function.Frame, p *locator) error {
	in, positions := listsOf(f.Args[0]), vector.Values[int64](f.Out)
	p.locate(in, f.Args[1])
	for i, row := range p.rows {
		if positions[i] = 0; row != none {
			positions[i] = int64(row) - int64(in.spans[i].Start) + 1
		}
	}
	return nil
}

// bindExtreme finds the first of the elements that lie furthest in a direction, -1 or +1.
func bindExtreme(direction int) listBinder {
	kernel := func(f *function.Frame, p *picker) error {
		in := listsOf(f.Args[0])
		switch plain := !in.elements.MayHaveNulls(); {
		case plain && in.elements.Layout() == vector.Int32Layout:
			return extremeIntegers[int32](f, direction)
		case plain && in.elements.Layout() == vector.Int64Layout:
			return extremeIntegers[int64](f, direction)
		}
		compare, nulls := ordering(in.elements), in.elements.Nulls()
		p.rows = scratch.Resize(p.rows, f.Rows)
		for i, s := range in.spans {
			best := int32(none)
			for e := int32(s.Start); e < int32(s.End()); e++ {
				if (nulls == nil || !nulls[e]) && (best == none || compare(e, best)*direction > 0) {
					best = e
				}
			}
			p.rows[i] = best
		}
		f.Out.Alias(p.gather(in.elements))
		return nil
	}
	return func(c *function.Call, array types.Type) (*function.Scalar, error) {
		return scalar(array.Elem(), total, withScratch(kernel), array), checkOrderable(c, array.Elem())
	}
}

func extremeIntegers[T int32 | int64](f *function.Frame, direction int) error {
	values, out := vector.Values[T](f.Args[0].Elements()), vector.Values[T](f.Out)
	for i, s := range f.Args[0].Spans() {
		switch {
		case s.Len == 0:
			f.Out.SetNull(i)
		case direction < 0:
			out[i] = slices.Min(values[s.Start:s.End()])
		default:
			out[i] = slices.Max(values[s.Start:s.End()])
		}
	}
	return nil
}
