// Package numeric implements the mathematical functions, and those that read and write numbers by a pattern.
package numeric

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The families.
var (
	Math       = function.Family{Name: "Mathematics", Functions: slices.Concat(realFunctions, roundingFunctions, countingFunctions, radixFunctions, randomFunctions)}
	Formatting = function.Family{Name: "Number formats", Functions: slices.Concat(pictureFunctions, patternFunctions)}
)

// constantAs returns argument i, which must be a constant, as a value of type t. It serves binders
// whose result type depends on the value, and so cannot wait for the analyzer's cast.
func constantAs(c *function.Call, i int, t types.Type) (*vector.Vector, error) {
	arg := c.Args[i]
	if arg.Const == nil {
		return nil, c.Mismatch("argument %d must be a constant", i+1)
	}
	s, err := cast.Bind(arg.Type, t, c.Env)
	if err != nil {
		return nil, err
	}
	return s.Instantiate(nil).Call(1, arg.Const)
}

// decimalParam returns the type that an argument is cast to where any decimal is wanted.
func decimalParam(t types.Type) types.Type {
	switch {
	case t == types.Float:
		return types.Decimal(14, 7)
	case t == types.Double:
		return types.Decimal(30, 15)
	case t.IsNumeric():
		return types.AsDecimal(t)
	default:
		return types.Decimal(types.MaxPrecision, 18)
	}
}

func newScalar(k function.Kernel, total bool, result types.Type, params ...types.Type) *function.Scalar {
	return &function.Scalar{
		Signature: function.Signature{Params: params, Result: result},
		Traits:    function.Traits{Total: total},
		New:       function.Stateless(k),
	}
}

// neverFails marks a scalar whose only error is [function.ErrNull].
func neverFails(s *function.Scalar) *function.Scalar {
	s.Total = true
	return s
}

func example(sql, want string) []function.Example { return []function.Example{{SQL: sql, Want: want}} }
