package collection

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

var mapFunctions = []function.Function{
	{
		Name: "map", Usage: "map(key, value, ...)", Scalar: bindMap,
		Doc:      "A map of the pairs, in their order. A NULL key or a repeated key is an error.",
		Examples: []function.Example{{SQL: "map('b', 2, 'a', 1)", Want: "{b -> 2, a -> 1}"}},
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
			setFields(f.Out, keys.of(everyNth(f.Args, 0, 2), width), values.of(everyNth(f.Args, 1, 2), width))
		}
		return nil
	}
}
