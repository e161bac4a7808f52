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

// ring is addition, subtraction or multiplication. Integers and decimals alike first run in wrapping
// machine arithmetic. Only if the sizes of a batch's operands leave room for overflow is it computed
// again, exactly and row by row.
type ring byte

const (
	addition       ring = '+'
	subtraction    ring = '-'
	multiplication ring = '*'
)

func (op ring) bind(c *function.Call) (*function.Scalar, error) {
	a, b, err := numericOperands(c, types.Double)
	switch {
	case err != nil:
		return nil, err
	case a == types.Double:
		return total(floatRing[float64](op), a, a, b), nil
	case a == types.Float:
		return total(floatRing[float32](op), a, a, b), nil
	}
	s := &function.Scalar{Signature: function.Signature{Params: []types.Type{a, b}, Result: a}}
	k := exactRing{op: op, args: omitConstant(c, s), scale: max(a.Scale(), b.Scale())}
	if a.Kind() == types.DecimalKind {
		whole := max(wholeDigits(a), wholeDigits(b)) + 1
		if op == multiplication {
			whole, k.scale = wholeDigits(a)+wholeDigits(b)+1, a.Scale()+b.Scale()
		}
		s.Result = types.BoundedDecimal(whole+k.scale, k.scale)
		s.Total = wholeDigits(s.Result) >= whole
	}
	k.wrapping = byWidth(a, wrap[int8], wrap[int16], wrap[int32], wrap[int64])
	s.New = function.Stateless(k.run)
	return s, nil
}

func wholeDigits(t types.Type) int { return t.Precision() - t.Scale() }

func floatRing[T float32 | float64](op ring) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[T](f.Out)
		xs, ys := vector.Values[T](f.Args[0])[:len(out)], vector.Values[T](f.Args[1])[:len(out)]
		switch op {
		case addition:
			for i := range out {
				out[i] = xs[i] + ys[i]
			}
		case subtraction:
			for i := range out {
				out[i] = xs[i] - ys[i]
			}
		case multiplication:
			for i := range out {
				out[i] = xs[i] * ys[i]
			}
		}
		return nil
	}
}

// exactRing is the kernel for integers and decimals.
type exactRing struct {
	op    ring
	args  operands
	scale int // of the result before it is rounded
	// wrapping computes all rows at that scale, and returns a bound on the true results.
	wrapping func(op ring, out *vector.Vector, a, b side) simd.Bound
}

// margin allows for the rounding of bounds, which are floats.
const margin = 1 + 1e-9

func (k exactRing) run(f *function.Frame) error {
	a, b := k.args.of(f)
	t := f.Out.Type()
	dropped := k.scale - t.Scale()
	if !a.isWide() && !b.isWide() && dropped <= decimal.MaxDigits64 &&
		k.wrapping(k.op, f.Out, a, b)*margin < float64(largestInteger(t)) {
		if dropped > 0 {
			out := vector.Values[int64](f.Out)
			decimal.RoundAll(out, out, dropped, decimal.HalfUp)
		}
		return nil
	}
	if t.IsIntegral() {
		return byWidth(t, checkIntegers[int8], checkIntegers[int16], checkIntegers[int32], checkIntegers[int64])(k.op, f, a, b)
	}
	return fillDecimals(f, string(k.op), a, b, func(x, y decimal.Scaled) (decimal.Int128, bool) {
		switch k.op {
		case multiplication:
			return x.Value.MulShift(y.Value, -dropped)
		case subtraction:
			y.Value = y.Value.Neg()
		}
		return x.Add(y, t.Scale())
	})
}

func wrap[T simd.Integer](op ring, out *vector.Vector, a, b side) simd.Bound {
	dst, xs, ys := vector.Values[T](out), vector.Values[T](a.Vector), vector.Values[T](b.Vector)
	if op == multiplication {
		return wrapProduct(dst, xs, ys, a.isConstant(), b.isConstant())
	}
	gap := b.Type().Scale() - a.Type().Scale()
	if max(gap, -gap) > decimal.MaxDigits64 {
		return math.Inf(1)
	}
	factorX, factorY := T(decimal.Pow10Int64(max(gap, 0))), T(decimal.Pow10Int64(max(-gap, 0)))
	if op == subtraction {
		factorY = -factorY
	}
	var boundX, boundY simd.Bound
	switch {
	case a.isConstant():
		boundX, boundY = size(xs[0]), simd.Linear(dst, ys, factorY, xs[0]*factorX)
	case b.isConstant():
		boundX, boundY = simd.Linear(dst, xs, factorX, ys[0]*factorY), size(ys[0])
	case factorX == 1:
		boundX, boundY = simd.AddScaled(dst, xs, ys, factorY)
	default:
		boundX = simd.Linear(dst, xs, factorX, 0)
		_, boundY = simd.AddScaled(dst, dst, ys, factorY)
	}
	return boundX*size(factorX) + boundY*size(factorY)
}

func wrapProduct[T simd.Integer](dst, xs, ys []T, constantX, constantY bool) simd.Bound {
	switch {
	case constantX:
		return size(xs[0]) * simd.Linear(dst, ys, xs[0], 0)
	case constantY:
		return size(ys[0]) * simd.Linear(dst, xs, ys[0], 0)
	default:
		boundX, boundY := simd.Multiply(dst, xs, ys)
		return boundX * boundY
	}
}

func size[T simd.Integer](x T) simd.Bound { return math.Abs(float64(x)) }

// checkIntegers reports the rows of f.Out whose values have wrapped.
func checkIntegers[T simd.Integer](op ring, f *function.Frame, a, b side) error {
	xs, ys := vector.Values[T](a.Vector), vector.Values[T](b.Vector)
	for i, result := range vector.Values[T](f.Out) {
		var wrapped bool
		switch x, y := xs[i*a.step], ys[i*b.step]; op {
		case addition:
			wrapped = (result^x)&(result^y) < 0
		case subtraction:
			wrapped = (x^y)&(result^x) < 0
		case multiplication:
			wrapped = decimal.Mul64(int64(x), int64(y)) != decimal.FromInt64(int64(result))
		}
		if wrapped {
			if err := f.Fail(i, overflow(f, i, string(op), a, b)); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillDecimals sets each row to the exact result of an operator, which must fit the result type.
func fillDecimals(f *function.Frame, symbol string, a, b side, apply func(x, y decimal.Scaled) (decimal.Int128, bool)) error {
	precision := f.Out.Type().Precision()
	return function.Fill(f, func(i int) (decimal.Int128, error) {
		result, ok := apply(a.exact(i), b.exact(i))
		if !ok || !result.Fits(precision) {
			return result, overflow(f, i, symbol, a, b)
		}
		return result, nil
	})
}

// overflow returns the error for row i, whose result does not fit.
func overflow(f *function.Frame, i int, symbol string, a, b side) error {
	if f.Tolerates(i) {
		return function.ErrNull
	}
	class := sqlerr.ArithmeticOverflow
	switch f.Out.Type().Kind() {
	case types.TinyIntKind, types.SmallIntKind:
		class = sqlerr.BinaryArithmeticOverflow
	case types.DecimalKind:
		class = sqlerr.NumericValueOutOfRange
	}
	x, y := a.exact(i), b.exact(i)
	return class.New("%s %s %s does not fit %s", x.Value.Text(x.Scale), symbol, y.Value.Text(y.Scale), f.Out.Type())
}
