package collection

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var accessFunctions = []function.Function{
	{
		Name: "size", Aliases: []string{"cardinality"}, Usage: "size(collection)", Scalar: nullAs(voidArray, 1, onArrayOrMap(1, bindSize, bindSize)),
		Doc:      "The number of elements of an array or entries of a map.",
		Examples: []function.Example{{SQL: "size(array(4, NULL, 6))", Want: "3"}, {SQL: "size(map('a', 1))", Want: "1"}},
	},
	{
		Name: "array_size", Usage: "array_size(array)", Scalar: onArrayOrNull(1, bindSize),
		Doc:      "The number of elements of an array.",
		Examples: []function.Example{{SQL: "array_size(array('x', 'y'))", Want: "2"}},
	},
	{
		Name: "get_item", Internal: true, Usage: "collection[key]", Scalar: onArrayOrMap(2, bindSubscript, bindMapSubscript),
		Doc: "The element of an array at an index counted from 0, or a map's value for a key.",
	},
	{
		Name: "get", Usage: "get(array, index)", Scalar: function.Try(onArray(2, bindGet)),
		Doc:      "The element at an index counted from 0, or NULL if there is none.",
		Examples: []function.Example{{SQL: "get(array(7, 8), 1)", Want: "8"}, {SQL: "get(array(7, 8), 2)", Want: "NULL"}},
	},
	{
		Name: "element_at", Usage: "element_at(array, index) or element_at(map, key)",
		Scalar: onArrayOrMap(2, bindElementAt(false), bindValueAt),
		Doc: "The element at an index counted from 1, or back from the end if negative; an index outside the array is an error. " +
			"Of a map, the value for a key, or NULL if the key is absent.",
		Examples: []function.Example{{SQL: "element_at(array(7, 8, 9), -1)", Want: "9"}, {SQL: "element_at(map('a', 1), 'b')", Want: "NULL"}},
	},
	{
		Name: "try_element_at", Usage: "try_element_at(array, index) or try_element_at(map, key)",
		Scalar:   onArrayOrMap(2, bindElementAt(true), bindValueAt),
		Doc:      "Like `element_at`, but NULL for an index past either end. Index 0 is still an error.",
		Examples: []function.Example{{SQL: "try_element_at(array(7, 8), 3)", Want: "NULL"}},
	},
}

func bindSize(_ *function.Call, list types.Type) (*function.Scalar, error) {
	return shallow(scalar(types.Int, total, function.Stateless(size), list)), nil
}

func size(f *function.Frame) error {
	sizes := vector.Values[int32](f.Out)
	for i, s := range f.Args[0].Spans() {
		sizes[i] = int32(s.Len)
	}
	return nil
}

func bindSubscript(c *function.Call, array types.Type) (*function.Scalar, error) {
	index := c.Args[1].Type
	if index == types.Null {
		index = types.Int
	}
	if !index.IsIntegral() {
		return nil, c.Mismatch("an array's index must be an integer")
	}
	return shallow(scalar(array.Elem(), mayFail, withScratch(subscript), array, index)), nil
}

func bindGet(c *function.Call, array types.Type) (*function.Scalar, error) {
	s, err := expect(c, array.Elem(), mayFail, withScratch(subscript), array, types.Int)
	if err != nil {
		return nil, err
	}
	return shallow(s), nil
}

func subscript(f *function.Frame, p *picker) error {
	p.rows = scratch.Resize(p.rows, f.Rows)
	for i, s := range f.Args[0].Spans() {
		switch index := f.Args[1].Int64(i); {
		case 0 <= index && index < int64(s.Len):
			p.rows[i] = int32(s.Start) + int32(index)
		case f.Tolerates(i):
			p.rows[i] = none
		default:
			return sqlerr.InvalidArrayIndex.New("index %d is outside an array of %d element(s); `get` gives NULL instead", index, s.Len)
		}
	}
	f.Out.Alias(p.gather(f.Args[0].Elements()))
	return nil
}

func errIndexOfZero() error {
	return sqlerr.InvalidIndexOfZero.New("there is no index 0: the first element is 1 and the last is -1")
}

// offsetOf turns a position counted from 1, or back from the end if negative, into one counted from 0.
func offsetOf(position int32, length uint32) int64 {
	if position < 0 {
		return int64(length) + int64(position)
	}
	return int64(position) - 1
}

func bindElementAt(lenient bool) listBinder {
	kernel := func(f *function.Frame, p *picker) error {
		p.rows = scratch.Resize(p.rows, f.Rows)
		indexes := vector.Values[int32](f.Args[1])
		for i, s := range f.Args[0].Spans() {
			switch offset := offsetOf(indexes[i], s.Len); {
			case 0 <= offset && offset < int64(s.Len):
				p.rows[i] = int32(s.Start) + int32(offset)
			case f.Skip(i), lenient && indexes[i] != 0:
				p.rows[i] = none
			case indexes[i] == 0:
				return errIndexOfZero()
			default:
				return sqlerr.InvalidArrayIndexInElementAt.New(
					"index %d is outside an array of %d element(s); `try_element_at` gives NULL instead", indexes[i], s.Len)
			}
		}
		f.Out.Alias(p.gather(f.Args[0].Elements()))
		return nil
	}
	return func(c *function.Call, array types.Type) (*function.Scalar, error) {
		return shallow(scalar(array.Elem(), mayFail, withScratch(kernel), array, types.Int)), checkIntIndex(c)
	}
}

// checkIntIndex requires a second argument that widens to an int.
func checkIntIndex(c *function.Call) error {
	if index := c.Args[1].Type; !index.IsIntegral() || index == types.BigInt {
		return c.Mismatch("an array's index must be an int")
	}
	return nil
}

func bindMapSubscript(c *function.Call, m types.Type) (*function.Scalar, error) {
	if err := checkOrderable(c, m.Key()); err != nil {
		return nil, err
	}
	return expect(c, m.Value(), total, withScratch(valueAt), m, m.Key())
}

func bindValueAt(c *function.Call, m types.Type) (*function.Scalar, error) {
	key, err := meet(tightest).comparing(c, m.Key(), c.Args[1].Type)
	if err != nil {
		return nil, err
	}
	return scalar(m.Value(), total, withScratch(valueAt), types.Map(key, m.Value()), key), nil
}

func valueAt(f *function.Frame, p *locator) error {
	p.locate(keyLists(f.Args[0]), f.Args[1])
	f.Out.Alias(p.gather(valuesOf(f.Args[0])))
	return nil
}
