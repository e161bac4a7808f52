package operator

import (
	"math"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// minQuotientScale is the fewest digits after the point that a quotient of decimals asks for.
const minQuotientScale = 6

// division is a call of an operator that fails for a divisor of zero.
type division struct {
	*function.Scalar
	args   operands
	byZero sqlerr.Class
}

// newDivision returns a division that is total if its divisor is a constant other than zero.
func newDivision(c *function.Call, byZero sqlerr.Class, a, b, result types.Type) division {
	d := division{Scalar: &function.Scalar{Signature: function.Signature{Params: []types.Type{a, b}, Result: result}}, byZero: byZero}
	if !a.IsFloating() {
		d.args = omitConstant(c, d.Scalar)
	}
	if divisor := c.Constant(1, b); divisor != nil {
		zero := vector.New(b, 1)
		clear(zero.Raw())
		d.Total = vector.Compare(divisor, 0, zero, 0) != 0
	}
	return d
}

func (d division) with(k func(f *function.Frame, a, b side) error) *function.Scalar {
	d.New = function.Stateless(func(f *function.Frame) error {
		a, b := d.args.of(f)
		if err := d.checkDivisors(f, b); err != nil {
			return err
		}
		return k(f, a, b)
	})
	return d.Scalar
}

// checkDivisors reports the rows that divide by zero. If that is no error they are NULL, and kernels
// may give them any value.
func (d division) checkDivisors(f *function.Frame, b side) error {
	switch b.Layout() {
	case vector.Int128Layout:
		return failZeros[decimal.Int128](d, f, b)
	case vector.Float32Layout:
		return failZeros[float32](d, f, b)
	case vector.Float64Layout:
		return failZeros[float64](d, f, b)
	default:
		return byWidth(b.Type(), failZeros[int8], failZeros[int16], failZeros[int32], failZeros[int64])(d, f, b)
	}
}

func failZeros[T vector.Fixed](d division, f *function.Frame, b side) error {
	var zero T
	divisors := vector.Values[T](b.Vector)
	if b.isConstant() && divisors[0] != zero {
		return nil
	}
	for i := range f.Rows {
		if divisors[i*b.step] != zero {
			continue
		}
		if !f.Tolerates(i) {
			return d.byZero.New("division by zero; try_divide and try_mod give NULL instead")
		}
		f.Out.SetNull(i)
	}
	return nil
}

// fillDivided is fillDecimals for an operator that must be given no divisor of zero.
func fillDivided(f *function.Frame, symbol string, a, b side, apply func(x, y decimal.Scaled) (decimal.Int128, bool)) error {
	return fillDecimals(f, symbol, a, b, func(x, y decimal.Scaled) (decimal.Int128, bool) {
		if y.Value.IsZero() {
			return decimal.Int128{}, true
		}
		return apply(x, y)
	})
}

func bindQuotient(c *function.Call) (*function.Scalar, error) {
	a, b, err := numericOperands(c, types.Double)
	if err != nil {
		return nil, err
	}
	if a.Kind() != types.DecimalKind || c.Args[0].Type == types.Null {
		return newDivision(c, sqlerr.DivideByZero, types.Double, types.Double, types.Double).with(divideDoubles), nil
	}
	whole, scale := wholeDigits(a)+b.Scale(), max(minQuotientScale, a.Scale()+b.Precision()+1)
	d := newDivision(c, sqlerr.DivideByZero, a, b, types.BoundedDecimal(whole+scale, scale))
	d.Total = d.Total && wholeDigits(d.Result) >= whole && d.Result.Scale() >= a.Scale()
	return d.with(divideDecimals), nil
}

func divideDecimals(f *function.Frame, a, b side) error {
	shift := f.Out.Type().Scale() - a.Type().Scale() + b.Type().Scale()
	if !a.isWide() && !b.isWide() {
		return divideNarrow(f, a, b, shift)
	}
	return fillDivided(f, "/", a, b, func(x, y decimal.Scaled) (decimal.Int128, bool) { return x.Value.Div(y.Value, shift) })
}

// divideNarrow fills a vector of 128 bits, since quotients have a large scale, and then narrows it if it can.
func divideNarrow(f *function.Frame, a, b side, shift int) error {
	f.Out.Widen()
	xs, ys, precision := vector.Values[int64](a.Vector), vector.Values[int64](b.Vector), f.Out.Type().Precision()
	out := vector.Values[decimal.Int128](f.Out)
	for i := range out {
		y := ys[i*b.step]
		if y == 0 || f.Skip(i) {
			out[i] = decimal.Int128{}
			continue
		}
		quotient, ok := decimal.Div64(xs[i*a.step], y, shift)
		if out[i] = quotient; !ok || !quotient.Fits(precision) {
			if err := f.Fail(i, overflow(f, i, "/", a, b)); err != nil {
				return err
			}
		}
	}
	f.Out.Narrow()
	return nil
}

func divideDoubles(f *function.Frame, a, b side) error {
	out := vector.Values[float64](f.Out)
	xs, ys := vector.Values[float64](a.Vector)[:len(out)], vector.Values[float64](b.Vector)[:len(out)]
	for i := range out {
		out[i] = xs[i] / ys[i]
	}
	return nil
}

func bindWholeQuotient(c *function.Call) (*function.Scalar, error) {
	a, b, err := numericOperands(c, types.BigInt)
	switch {
	case err != nil:
		return nil, err
	case a.IsFloating():
		return nil, c.Mismatch("it takes integers, decimals or intervals")
	case a.IsIntegral():
		d := newDivision(c, sqlerr.DivideByZero, types.BigInt, types.BigInt, types.BigInt)
		d.Total = d.Total && c.Args[1].Const.Int64(0) != -1
		return d.with(divideIntegers), nil
	}
	d := newDivision(c, sqlerr.DivideByZero, a, b, types.BigInt)
	d.Total = d.Total && wholeDigits(a)+b.Scale() <= decimal.MaxDigits64
	return d.with(divideWholeDecimals), nil
}

// positiveConstant prepares to divide by b, if it is a constant above zero.
func positiveConstant(b side) (divisor decimal.Divisor, ok bool) {
	if !b.isConstant() || b.Int64(0) <= 0 {
		return divisor, false
	}
	return decimal.NewDivisor(b.Int64(0)), true
}

func divideIntegers(f *function.Frame, a, b side) error {
	out, xs, ys := vector.Values[int64](f.Out), vector.Values[int64](a.Vector), vector.Values[int64](b.Vector)
	if divisor, ok := positiveConstant(b); ok {
		for i, x := range xs[:len(out)] {
			out[i] = divisor.Quo(x)
		}
		return nil
	}
	for i := range out {
		switch x, y := xs[i*a.step], ys[i*b.step]; {
		case x == math.MinInt64 && y == -1:
			if err := f.Fail(i, overflow(f, i, "div", a, b)); err != nil {
				return err
			}
		case y != 0:
			out[i] = x / y
		}
	}
	return nil
}

func divideWholeDecimals(f *function.Frame, a, b side) error {
	return function.Fill(f, func(i int) (int64, error) {
		x, y := a.exact(i), b.exact(i)
		if y.Value.IsZero() {
			return 0, nil
		}
		quotient, ok := x.Value.Quo(y.Value, y.Scale-x.Scale)
		if narrow, fits := quotient.Int64(); ok && fits {
			return narrow, nil
		}
		return 0, overflow(f, i, "div", a, b)
	})
}

// remainder is % or, if positive is set, pmod.
type remainder struct{ positive bool }

func (r remainder) bind(c *function.Call) (*function.Scalar, error) {
	a, b, err := numericOperands(c, types.Double)
	if err != nil {
		return nil, err
	}
	d := newDivision(c, sqlerr.RemainderByZero, a, b, a)
	switch a.Kind() {
	case types.DoubleKind:
		return d.with(floatRemainders[float64](r)), nil
	case types.FloatKind:
		return d.with(floatRemainders[float32](r)), nil
	case types.DecimalKind:
		scale := max(a.Scale(), b.Scale())
		d.Result = types.Decimal(min(wholeDigits(a), wholeDigits(b))+scale, scale)
		d.Total = d.Total && (!r.positive || wholeDigits(a) >= wholeDigits(b))
		return d.with(r.decimals), nil
	default:
		return d.with(byWidth(a, remainders[int8], remainders[int16], remainders[int32], remainders[int64])(r)), nil
	}
}

func remainders[T simd.Integer](r remainder) func(f *function.Frame, a, b side) error {
	return func(f *function.Frame, a, b side) error {
		out, xs, ys := vector.Values[T](f.Out), vector.Values[T](a.Vector), vector.Values[T](b.Vector)
		if divisor, ok := positiveConstant(b); ok {
			y := ys[0]
			for i, x := range xs[:len(out)] {
				out[i] = x - T(divisor.Quo(int64(x)))*y
			}
		} else {
			for i := range out {
				if y := ys[i*b.step]; y != 0 {
					out[i] = xs[i*a.step] % y
				}
			}
		}
		if r.positive {
			for i, rest := range out {
				out[i] += max(ys[i*b.step], 0) & T(int64(rest)>>63)
			}
		}
		return nil
	}
}

func floatRemainders[T float32 | float64](r remainder) func(f *function.Frame, a, b side) error {
	return func(f *function.Frame, a, b side) error {
		out, xs, ys := vector.Values[T](f.Out), vector.Values[T](a.Vector), vector.Values[T](b.Vector)
		for i := range out {
			if out[i] = T(mod(float64(xs[i]), float64(ys[i]))); r.positive && out[i] < 0 {
				out[i] = T(mod(float64(out[i]+ys[i]), float64(ys[i])))
			}
		}
		return nil
	}
}

// mod is math.Mod without its loop: if the rounded quotient has the right whole part, one fused
// operation gives the remainder exactly, and otherwise its result is out of range.
func mod(x, y float64) float64 {
	dividend, divisor := math.Abs(x), math.Abs(y)
	if rest := math.FMA(-math.Trunc(dividend/divisor), divisor, dividend); 0 <= rest && rest < divisor {
		return math.Copysign(rest, x)
	}
	return math.Mod(x, y)
}

func (r remainder) decimals(f *function.Frame, a, b side) error {
	x, y := a.Type(), b.Type()
	if !a.isWide() && !b.isWide() && x.Scale() == y.Scale() && (!r.positive || x.Precision() >= y.Precision()) {
		return remainders[int64](r)(f, a, b)
	}
	return fillDivided(f, "%", a, b, r.ofDecimals)
}

func (r remainder) ofDecimals(x, y decimal.Scaled) (decimal.Int128, bool) {
	rest := decimal.Scaled{Value: x.Rem(y), Scale: max(x.Scale, y.Scale)}
	if r.positive && rest.Value.Sign() < 0 && y.Value.Sign() > 0 {
		return rest.Add(y, rest.Scale)
	}
	return rest.Value, true
}
