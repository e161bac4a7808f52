package operator

import (
	"math"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
)

// numericOperands returns the types that the two arguments of an arithmetic operator are cast to.
// They are one type, except that decimals keep their own. Two untyped NULLs take the fallback.
func numericOperands(c *function.Call, fallback types.Type) (a, b types.Type, err error) {
	if err := c.CheckArity(2, 2); err != nil {
		return a, b, err
	}
	a, b = c.Args[0].Type, c.Args[1].Type
	common, ok := types.Common(a, b)
	switch {
	case ok && common == types.Null:
		return fallback, fallback, nil
	case !ok || !common.IsNumeric():
		return a, b, c.Mismatch("it takes numbers")
	case common.Kind() == types.DecimalKind && a != types.Null && b != types.Null:
		return decimalOperand(c.Args[0]), decimalOperand(c.Args[1]), nil
	default:
		return common, common, nil
	}
}

// decimalOperand returns the type of an argument that meets a decimal. A literal integer, unless it
// is a tinyint, has just the digits that were written.
func decimalOperand(arg function.Arg) types.Type {
	if arg.Literal && arg.Type.IsIntegral() && arg.Type != types.TinyInt && !arg.Const.IsNull(0) {
		return types.Decimal(decimal.FromInt64(arg.Const.Int64(0)).Digits(), 0)
	}
	return types.AsDecimal(arg.Type)
}

// comparisonType returns the one type that both sides of a comparison are cast to.
func comparisonType(c *function.Call) (types.Type, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return types.Type{}, err
	}
	left, right := c.Args[0], c.Args[1]
	switch {
	case holds(left.Type, right):
		return left.Type, nil
	case holds(right.Type, left):
		return right.Type, nil
	case left.Type.Kind() == types.DecimalKind || right.Type.Kind() == types.DecimalKind:
		left.Type, right.Type = decimalOperand(left), decimalOperand(right)
	}
	t, ok := types.Comparable(left.Type, right.Type)
	return t, checkOrderable(c, t, ok)
}

func checkOrderable(c *function.Call, common types.Type, found bool) error {
	switch {
	case !found:
		return c.Mismatch("the arguments have no common type")
	case !common.IsOrderable():
		return c.Mismatch("values of %s cannot be compared", common)
	default:
		return nil
	}
}

// holds reports whether arg is a constant that the integer or decimal type t holds exactly. A column
// of that type is then compared with it uncast, which is faster and lets a scan use the comparison.
func holds(t types.Type, arg function.Arg) bool {
	if arg.Const == nil || !isExact(t) || !isExact(arg.Type) || arg.Const.IsNull(0) {
		return false
	}
	x := side{Vector: arg.Const}.exact(0)
	value, ok := x.Value.Rescale(x.Scale, t.Scale())
	if !ok || x.Cmp(decimal.Scaled{Value: value, Scale: t.Scale()}) != 0 {
		return false
	}
	if t.IsIntegral() {
		return fitsInteger(value, t)
	}
	return value.Fits(t.Precision())
}

func largestInteger(t types.Type) int64 {
	return byWidth[int64](t, math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxInt64)
}

func fitsInteger(x decimal.Int128, t types.Type) bool {
	narrow, ok := x.Int64()
	return ok && narrow^narrow>>63 <= largestInteger(t)
}
