package collection

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var transformFunctions = []function.Function{
	overElements(bindTransform).define(function.Function{
		Name: "transform", Usage: "transform(array, (element[, index]) -> value)",
		Doc:      "An array of what the lambda gives for each element. Indexes start at 0.",
		Examples: []function.Example{{SQL: "transform(array(10, 20), (x, i) -> x + i)", Want: "[10, 21]"}},
	}),
	overElements(bindFilter).define(function.Function{
		Name: "filter", Usage: "filter(array, (element[, index]) -> condition)",
		Doc:      "The elements for which the condition is true. Indexes start at 0.",
		Examples: []function.Example{{SQL: "filter(array(1, 2, 3, 4), x -> x % 2 = 0)", Want: "[2, 4]"}},
	}),
	overEntries(bindFilter).define(function.Function{
		Name: "map_filter", Usage: "map_filter(map, (key, value) -> condition)",
		Doc:      "The entries for which the condition is true.",
		Examples: []function.Example{{SQL: "map_filter(map('a', 1, 'b', 5), (k, v) -> v > 2)", Want: "{b -> 5}"}},
	}),
	overEntries(bindTransformKeys).define(function.Function{
		Name: "transform_keys", Usage: "transform_keys(map, (key, value) -> new_key)",
		Doc:      "The map with each key replaced. A NULL key or a repeated key is an error.",
		Examples: []function.Example{{SQL: "transform_keys(map('a', 1), (k, v) -> upper(k))", Want: "{A -> 1}"}},
	}),
	overEntries(bindTransformValues).define(function.Function{
		Name: "transform_values", Usage: "transform_values(map, (key, value) -> new_value)",
		Doc:      "The map with each value replaced.",
		Examples: []function.Example{{SQL: "transform_values(map('a', 1), (k, v) -> v * 10)", Want: "{a -> 10}"}},
	}),
	higherOrder{
		collections: twoArrays, values: 2, least: 1, most: 1, bind: bindZipWith,
		params: func(v []types.Type, _ int) []types.Type { return []types.Type{v[0].Elem(), v[1].Elem()} },
	}.define(function.Function{
		Name: "zip_with", Usage: "zip_with(a, b, (x, y) -> value)",
		Doc:      "An array of what the lambda gives for the two elements at each position. The shorter array is made up with NULLs.",
		Examples: []function.Example{{SQL: "zip_with(array(1, 2), array(10), (x, y) -> x + y)", Want: "[11, null]"}},
	}),
	higherOrder{
		collections: twoMaps, values: 2, least: 1, most: 1, coerce: shareKeyType, bind: bindMapZipWith,
		params: func(v []types.Type, _ int) []types.Type { return []types.Type{v[0].Key(), v[0].Value(), v[1].Value()} },
	}.define(function.Function{
		Name: "map_zip_with", Usage: "map_zip_with(a, b, (key, x, y) -> value)",
		Doc: "A map from each key of either map to what the lambda gives for its two values. A map that lacks the key gives NULL.",
		Examples: []function.Example{
			{SQL: "map_zip_with(map('a', 1), map('a', 2, 'b', 5), (k, x, y) -> coalesce(x, 0) + y)", Want: "{a -> 3, b -> 5}"},
		},
	}),
}

func overElements(bind func(*function.Call, []types.Type) (*function.Scalar, error)) higherOrder {
	return higherOrder{
		collections: anArray, values: 1, least: 1, most: 1, indexed: true, bind: bind,
		params: func(v []types.Type, _ int) []types.Type { return []types.Type{v[0].Elem(), types.Int} },
	}
}

func overEntries(bind func(*function.Call, []types.Type) (*function.Scalar, error)) higherOrder {
	return higherOrder{
		collections: aMap, values: 1, least: 1, most: 1, bind: bind,
		params: func(v []types.Type, _ int) []types.Type { return []types.Type{v[0].Key(), v[0].Value()} },
	}
}

// applying makes a kernel that applies its lambda, and then has set arrange the results.
func applying(set func(out *vector.Vector, packed lists, results *vector.Vector)) func() function.Kernel {
	return withScratch(func(f *function.Frame, a *applier) error {
		packed, results, err := a.apply(f)
		if err == nil {
			set(f.Out, packed, results)
		}
		return err
	})
}

func bindTransform(_ *function.Call, args []types.Type) (*function.Scalar, error) {
	kernel := applying(func(out *vector.Vector, packed lists, results *vector.Vector) { lists{packed.spans, results}.set(out) })
	return scalar(types.Array(args[1]), total, kernel, args...), nil
}

func bindTransformKeys(c *function.Call, args []types.Type) (*function.Scalar, error) {
	kernel := applying(func(out *vector.Vector, entries lists, keys *vector.Vector) {
		entries.setStructs(out, keys, entries.elements.Fields()[1])
	})
	return mapMaker(c, types.Map(args[1], args[0].Value()), mayFail, kernel, args...)
}

func bindTransformValues(_ *function.Call, args []types.Type) (*function.Scalar, error) {
	kernel := applying(func(out *vector.Vector, entries lists, values *vector.Vector) {
		entries.setStructs(out, entries.elements.Fields()[0], values)
	})
	return scalar(types.Map(args[0].Key(), args[1]), total, kernel, args...), nil
}

// withCondition binds a call of a collection and a lambda that gives a boolean.
func withCondition(c *function.Call, result types.Type, kernel func() function.Kernel, args []types.Type) (*function.Scalar, error) {
	if args[1] != types.Boolean && args[1] != types.Null {
		return nil, c.Mismatch("the lambda must give a boolean")
	}
	return scalar(result, total, kernel, args[0], types.Boolean), nil
}

func bindFilter(c *function.Call, args []types.Type) (*function.Scalar, error) {
	return withCondition(c, args[0], newFilter, args)
}

func newFilter() function.Kernel {
	var a applier
	var s sieve
	return func(f *function.Frame) error {
		packed, results, err := a.apply(f)
		if err != nil {
			return err
		}
		dropped := s.mask(packed)
		for e, passed := range vector.Values[bool](results) {
			dropped[e] = !passed
		}
		for e, null := range results.Nulls() {
			dropped[e] = dropped[e] || null
		}
		s.sift(f.Out, packed)
		return nil
	}
}

func bindZipWith(_ *function.Call, args []types.Type) (*function.Scalar, error) {
	return scalar(types.Array(args[2]), total, newZipWith, args...), nil
}

func newZipWith() function.Kernel {
	var z zipper
	var rows []int32
	return func(f *function.Frame) error {
		columns, err := z.zip(f, f.Args)
		if err != nil {
			return err
		}
		rows = owners(rows, f.Out.Spans())
		results, err := f.Lambdas[0].Call(rows, columns...)
		if err == nil {
			f.Out.BorrowElements(results)
		}
		return err
	}
}

func shareKeyType(c *function.Call, maps []types.Type) error {
	key, ok := types.CommonUnparsed(maps[0].Key(), maps[1].Key())
	if !ok {
		return c.Mismatch("the keys have no common type")
	}
	maps[0], maps[1] = types.Map(key, maps[0].Value()), types.Map(key, maps[1].Value())
	return checkOrderable(c, key)
}

func bindMapZipWith(_ *function.Call, args []types.Type) (*function.Scalar, error) {
	return scalar(types.Map(args[0].Key(), args[2]), total, withScratch(mapZipWith), args...), nil
}

type mapZipper struct {
	matcher
	keys, left, right picker
	owners            []int32
}

func mapZipWith(f *function.Frame, z *mapZipper) error {
	if err := z.match(f, keyLists(f.Args[0]), keyLists(f.Args[1])); err != nil {
		return err
	}
	z.left.reset()
	z.right.reset()
	err := z.keys.eachRow(f, f.Out.Spans(), func(i int) error {
		for e := int(z.both.spans[i].Start); e < int(z.both.spans[i].End()); e++ {
			if z.isFirst(e) {
				z.keys.add(int32(e))
				z.left.add(z.inA(i, e))
				z.right.add(z.inB[e])
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	z.owners = owners(z.owners, f.Out.Spans())
	keys := z.keys.gather(z.both.elements)
	values, err := f.Lambdas[0].Call(z.owners, keys, z.left.gather(valuesOf(f.Args[0])), z.right.gather(valuesOf(f.Args[1])))
	if err == nil {
		setFields(f.Out, keys, values)
	}
	return err
}
