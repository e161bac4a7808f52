package collection

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var mapFunctions = []function.Function{
	{
		Name: "map", Usage: "map(key, value, ...)", Scalar: bindMap,
		Doc:      "A map of the pairs, in their order. A NULL key or a repeated key is an error.",
		Examples: []function.Example{{SQL: "map('b', 2, 'a', 1)", Want: "{b -> 2, a -> 1}"}},
	},
	{
		Name: "map_from_arrays", Usage: "map_from_arrays(keys, values)", Scalar: nullAs(voidArray, 2, onArray(2, bindFromArrays)),
		Doc:      "A map that pairs the elements of two arrays of the same length.",
		Examples: []function.Example{{SQL: "map_from_arrays(array(1, 2), array('x', 'y'))", Want: "{1 -> x, 2 -> y}"}},
	},
	{
		Name: "map_from_entries", Usage: "map_from_entries(entries)", Scalar: onArray(1, bindFromEntries),
		Doc:      "A map of an array of structs that each hold a key and a value. It is NULL if any of the structs is.",
		Examples: []function.Example{{SQL: "map_from_entries(array(struct(1, 'x'), struct(2, 'y')))", Want: "{1 -> x, 2 -> y}"}},
	},
	{
		Name: "map_concat", Usage: "map_concat(map, ...)", Scalar: bindMapConcat,
		Doc:      "A map of the entries of all the maps. A key that is in two of them is an error.",
		Examples: []function.Example{{SQL: "map_concat(map('a', 1), map('b', 2))", Want: "{a -> 1, b -> 2}"}},
	},
	{
		Name: "map_keys", Usage: "map_keys(map)", Scalar: onMapOrNull(bindEntryField(0)),
		Doc:      "The keys of a map, in its order.",
		Examples: []function.Example{{SQL: "map_keys(map('b', 2, 'a', 1))", Want: "[b, a]"}},
	},
	{
		Name: "map_values", Usage: "map_values(map)", Scalar: onMapOrNull(bindEntryField(1)),
		Doc:      "The values of a map, in its order.",
		Examples: []function.Example{{SQL: "map_values(map('b', 2, 'a', 1))", Want: "[2, 1]"}},
	},
	{
		Name: "map_entries", Usage: "map_entries(map)", Scalar: onMapOrNull(bindEntries),
		Doc:      "The entries of a map, as structs with the fields `key` and `value`.",
		Examples: []function.Example{{SQL: "map_entries(map('b', 2, 'a', 1))", Want: "[{b, 2}, {a, 1}]"}},
	},
	{
		Name: "map_contains_key", Usage: "map_contains_key(map, key)", Scalar: onMap(2, bindContainsKey),
		Doc:      "Whether a map has an entry for a key.",
		Examples: []function.Example{{SQL: "map_contains_key(map('a', NULL), 'a')", Want: "true"}},
	},
}

func bindMap(c *function.Call) (*function.Scalar, error) {
	if err := checkPairs(c); err != nil {
		return nil, err
	}
	key, keysMeet := types.Common(everyNth(c.Types(), 0, 2)...)
	value, valuesMeet := types.Common(everyNth(c.Types(), 1, 2)...)
	if !keysMeet || !valuesMeet {
		return nil, c.Mismatch("the keys must have a common type, and so must the values")
	}
	return mapMaker(c, types.Map(key, value), mayFailWithNulls, newMap, repeated(len(c.Args)/2, key, value)...)
}

func newMap() function.Kernel {
	var keys, values interleaver
	return func(f *function.Frame) error {
		if width := len(f.Args) / 2; width > 0 {
			setWidth(f.Out, width)
			setFields(f.Out, keys.interleave(everyNth(f.Args, 0, 2), width), values.interleave(everyNth(f.Args, 1, 2), width))
		}
		return nil
	}
}

func bindFromArrays(c *function.Call, keys types.Type) (*function.Scalar, error) {
	values, err := listType(c, 1, types.ArrayKind)
	if err != nil {
		return nil, err
	}
	return mapMaker(c, types.Map(keys.Elem(), values.Elem()), mayFail, withScratch(fromArrays), keys, values)
}

func fromArrays(f *function.Frame, z *zipper) error {
	values := f.Args[1].Spans()
	for i, keys := range f.Args[0].Spans() {
		if keys.Len != values[i].Len && !f.Skip(i) {
			return sqlerr.InvalidParameterValue.New("`map_from_arrays` has %d key(s) but %d value(s)", keys.Len, values[i].Len)
		}
	}
	return zip(f, z)
}

func bindFromEntries(c *function.Call, array types.Type) (*function.Scalar, error) {
	fields := array.Elem().Fields()
	if array.Elem().Kind() != types.StructKind || len(fields) != 2 {
		return nil, c.Mismatch("it takes an array of structs that have two fields")
	}
	return mapMaker(c, types.Map(fields[0].Type, fields[1].Type), mayFail, withScratch(fromEntries), array)
}

func fromEntries(f *function.Frame, u *unnester) error {
	nullIfAnyElementIs(f, listsOf(f.Args[0]))
	entries, err := u.unnest(f, listsOf(f.Args[0]))
	if err == nil {
		entries.setStructs(f.Out, entries.elements.Fields()...)
	}
	return err
}

func bindMapConcat(c *function.Call) (*function.Scalar, error) {
	m, ok := types.Common(c.Types()...)
	if len(c.Args) == 0 {
		m = types.Map(types.String, types.String)
	}
	if !ok || m.Kind() != types.MapKind || slices.Contains(c.Types(), types.Null) {
		return nil, c.Mismatch("it takes maps that have a common type")
	}
	return mapMaker(c, m, mayFail, Concat, repeated(len(c.Args), m)...)
}

func bindEntryField(ordinal int) listBinder {
	return func(_ *function.Call, m types.Type) (*function.Scalar, error) {
		return scalar(types.Array(m.Elem().Fields()[ordinal].Type), total, fieldOfEach(ordinal), m), nil
	}
}

func bindEntries(_ *function.Call, m types.Type) (*function.Scalar, error) {
	kernel := func(f *function.Frame) error {
		f.Out.Reinterpret(f.Args[0], f.Out.Type())
		return nil
	}
	return scalar(types.Array(m.Elem()), total, function.Stateless(kernel), m), nil
}

func bindContainsKey(c *function.Call, m types.Type) (*function.Scalar, error) {
	key, err := soughtType(c, m.Key())
	if err != nil {
		return nil, err
	}
	kernel := func(f *function.Frame, p *locator) error { return p.contains(f, keyLists(f.Args[0])) }
	return scalar(types.Boolean, total, withScratch(kernel), types.Map(key, m.Value()), key), nil
}
