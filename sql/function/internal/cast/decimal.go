package cast

import (
	"math"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func wholeDigits(t types.Type) int { return t.Precision() - t.Scale() }

// integerDigits is the most digits in a value of each type.
var integerDigits = [...]int{types.BooleanKind: 1, types.TinyIntKind: 3, types.SmallIntKind: 5, types.IntKind: 10, types.BigIntKind: 19}

func integerToDecimal[A primitive](c conversion) *function.Scalar {
	safe := integerDigits[c.from.Kind()] <= wholeDigits(c.to)
	if safe && c.from == types.BigInt && c.to.Scale() == 0 {
		return c.total(view)
	}
	exact := c.toDecimal(0, func(v *vector.Vector, i int) decimal.Int128 {
		return decimal.FromInt64(int64(vector.Values[A](v)[i]))
	})
	return c.with(safe, function.Stateless(func(f *function.Frame) error {
		out := vector.Values[int64](f.Out)
		convertAll(out, vector.Values[A](f.Args[0]))
		if safe && c.to.Scale() == 0 || rescale(out, out, c.to.Scale(), c.to.Precision()) {
			return nil
		}
		return exact(f)
	}))
}

// toDecimal is the kernel that takes values of the given scale to the target, one at a time.
func (c conversion) toDecimal(scale int, value func(v *vector.Vector, i int) decimal.Int128) function.Kernel {
	return checked(c, sqlerr.NumericValueOutOfRange, func(f *function.Frame, i int) (decimal.Int128, bool) {
		x, ok := value(f.Args[0], i).Rescale(scale, c.to.Scale())
		return x, ok && x.Fits(c.to.Precision())
	})
}

// rescale adds digits to each value, or rounds them off. It reports whether all results are sure to
// be right and to fit the precision.
func rescale(dst, src []int64, digits, precision int) bool {
	if max(digits, -digits) > decimal.MaxDigits64 {
		return false
	}
	if digits < 0 {
		decimal.RoundAll(dst, src, -digits, decimal.HalfUp)
		src, digits = dst, 0
	}
	factor := decimal.Pow10Int64(digits)
	return simd.Linear(dst, src, factor, 0)*float64(factor) < min(math.Pow10(precision), 1<<62)
}

func floatToDecimal[A primitive](c conversion) *function.Scalar {
	return c.partial(func(f *function.Frame) error {
		values := vector.Values[A](f.Args[0])
		return function.Fill(f, func(i int) (decimal.Int128, error) {
			x := float64(values[i])
			switch d, ok := decimal.FromFloat64(x, c.to.Scale()); {
			case ok && d.Fits(c.to.Precision()):
				return d, nil
			case math.IsNaN(x) || math.IsInf(x, 0):
				return d, function.ErrNull
			default:
				return d, c.failure(f, i, sqlerr.NumericValueOutOfRange)
			}
		})
	})
}

func (c conversion) fromDecimal() *function.Scalar {
	scale := c.from.Scale()
	switch c.to.Kind() {
	case types.DecimalKind:
		return c.betweenDecimals()
	case types.DoubleKind:
		return c.total(decimalToDouble)
	case types.FloatKind:
		return function.Unary(c.from, c.to, func(x decimal.Int128) float32 { return x.Float32(scale) })
	case types.BooleanKind:
		return function.Unary(c.from, c.to, func(x decimal.Int128) bool { return !x.IsZero() })
	case types.TinyIntKind:
		return decimalToInteger[int8](c)
	case types.SmallIntKind:
		return decimalToInteger[int16](c)
	case types.IntKind:
		return decimalToInteger[int32](c)
	default:
		return decimalToInteger[int64](c)
	}
}

func decimalToInteger[R simd.Integer](c conversion) *function.Scalar {
	scale := c.from.Scale()
	exact := c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
		whole, _ := f.Args[0].Decimal(i).Shift(-scale, decimal.Down)
		return whole.Int64()
	})
	return c.with(wholeDigits(c.from) < integerDigits[c.to.Kind()], function.Stateless(func(f *function.Frame) error {
		if f.Args[0].Layout() != vector.Int64Layout || scale > decimal.MaxDigits64 {
			return exact(f)
		}
		unit, out := decimal.NewDivisor(decimal.Pow10Int64(scale)), vector.Values[R](f.Out)
		for i, x := range vector.Values[int64](f.Args[0])[:len(out)] {
			whole := unit.Quo(x)
			if out[i] = R(whole); int64(R(whole)) != whole && !f.Skip(i) {
				return exact(f)
			}
		}
		return nil
	}))
}

func (c conversion) betweenDecimals() *function.Scalar {
	digits, needed := c.to.Scale()-c.from.Scale(), wholeDigits(c.from)
	if digits < 0 {
		needed++ // rounding may carry
	}
	safe := needed <= wholeDigits(c.to)
	if safe && digits == 0 {
		return c.total(view)
	}
	exact := c.toDecimal(c.from.Scale(), (*vector.Vector).Decimal)
	return c.with(safe, function.Stateless(func(f *function.Frame) error {
		if in := f.Args[0]; in.Layout() == vector.Int64Layout &&
			rescale(vector.Values[int64](f.Out), vector.Values[int64](in), digits, c.to.Precision()) {
			return nil
		}
		return exact(f)
	}))
}

func decimalToDouble(f *function.Frame) error {
	in, out := f.Args[0], vector.Values[float64](f.Out)
	scale := in.Type().Scale()
	if in.Layout() == vector.Int64Layout && scale <= decimal.MaxExactScale {
		var sizes uint64
		unit := math.Pow10(scale)
		for i, x := range vector.Values[int64](in)[:len(out)] {
			sizes |= uint64(x + decimal.MaxExactInteger)
			out[i] = float64(x) / unit
		}
		if sizes < 2*decimal.MaxExactInteger {
			return nil
		}
	}
	for i := range out {
		if !f.Skip(i) {
			out[i] = in.Decimal(i).Float64(scale)
		}
	}
	return nil
}
