package operator

import (
	"math"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/temporal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var unaryArithmetic = []function.Function{
	{
		Name: "negative", Usage: "negative(x)", Doc: "The number or interval with the other sign; also written `-x`.",
		Examples: []function.Example{{SQL: "negative(2.50)", Want: "-2.50"}},
		Scalar:   signChange{}.bind,
	},
	{
		Name: "positive", Usage: "positive(x)", Doc: "The number or interval as it is; also written `+x`.",
		Examples: []function.Example{{SQL: "positive(-3)", Want: "-3"}},
		Scalar:   bindPositive,
	},
	{
		Name: "abs", Usage: "abs(x)", Doc: "The number or interval without its sign.",
		Examples: []function.Example{{SQL: "abs(-7)", Want: "7"}},
		Scalar:   signChange{absolute: true}.bind,
	},
}

func signedOperand(c *function.Call) (types.Type, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return types.Type{}, err
	}
	switch t := c.Args[0].Type; {
	case t == types.Null || t == types.String:
		return types.Double, nil
	case t.IsNumeric() || t.IsInterval():
		return t, nil
	default:
		return t, c.Mismatch("it takes a number or an interval")
	}
}

func bindPositive(c *function.Call) (*function.Scalar, error) {
	t, err := signedOperand(c)
	if err != nil {
		return nil, err
	}
	return total(func(f *function.Frame) error {
		f.Out.Alias(f.Args[0])
		return nil
	}, t, t), nil
}

// signChange negates every value or, if absolute is set, the negative ones.
type signChange struct{ absolute bool }

func (s signChange) bind(c *function.Call) (*function.Scalar, error) {
	t, err := signedOperand(c)
	switch {
	case err != nil:
		return nil, err
	case t == types.Double:
		return total(changeFloats[float64](s), t, t), nil
	case t == types.Float:
		return total(changeFloats[float32](s), t, t), nil
	case t.Kind() == types.DecimalKind:
		return total(s.changeDecimals, t, t), nil
	case t.IsInterval() && s.absolute:
		return temporal.Arithmetic("abs", c)
	case t.IsInterval():
		return temporal.Arithmetic("negative", c)
	}
	kernel := byWidth(t, changeIntegers[int8], changeIntegers[int16], changeIntegers[int32], changeIntegers[int64])(s)
	return &function.Scalar{Signature: function.Signature{Params: []types.Type{t}, Result: t}, New: function.Stateless(kernel)}, nil
}

func changeFloats[T float32 | float64](s signChange) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[T](f.Out)
		for i, x := range vector.Values[T](f.Args[0])[:len(out)] {
			if out[i] = -x; s.absolute {
				out[i] = T(math.Abs(float64(x)))
			}
		}
		return nil
	}
}

// changeSigns reports whether any value wrapped. Only the lowest does: it stays negative.
func changeSigns[T simd.Integer](s signChange, dst, src []T) (wrapped bool) {
	var stuck T
	always := T(bit(s.absolute)) - 1
	for i, x := range src[:len(dst)] {
		negate := always | T(int64(x)>>63)
		dst[i] = x ^ negate - negate
		stuck |= x & -x
	}
	return stuck < 0
}

func changeIntegers[T simd.Integer](s signChange) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[T](f.Out)
		if !changeSigns(s, out, vector.Values[T](f.Args[0])) {
			return nil
		}
		for i, x := range out {
			if x&-x >= 0 {
				continue
			}
			if err := f.Fail(i, sqlerr.ArithmeticOverflow.New("the lowest %s has no opposite of that type", f.Out.Type())); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s signChange) changeDecimals(f *function.Frame) error {
	in := f.Args[0]
	if in.Layout() == vector.Int64Layout && !changeSigns(s, vector.Values[int64](f.Out), vector.Values[int64](in)) {
		return nil
	}
	return function.Fill(f, func(i int) (decimal.Int128, error) {
		if s.absolute {
			return in.Decimal(i).Abs(), nil
		}
		return in.Decimal(i).Neg(), nil
	})
}
