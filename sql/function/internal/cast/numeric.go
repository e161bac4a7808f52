package cast

import (
	"math"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

type primitive interface {
	simd.Integer | float32 | float64
}

// numeric casts among the numbers and booleans.
func (c conversion) numeric() *function.Scalar {
	if !c.to.IsNumeric() && c.to != types.Boolean {
		return nil
	}
	switch c.from.Kind() {
	case types.BooleanKind, types.TinyIntKind: // a boolean is stored as a byte that is 0 or 1
		return fromPrimitive[int8](c)
	case types.SmallIntKind:
		return fromPrimitive[int16](c)
	case types.IntKind:
		return fromPrimitive[int32](c)
	case types.BigIntKind:
		return fromPrimitive[int64](c)
	case types.FloatKind:
		return fromPrimitive[float32](c)
	case types.DoubleKind:
		return fromPrimitive[float64](c)
	case types.DecimalKind:
		return c.fromDecimal()
	default:
		return nil
	}
}

func fromPrimitive[A primitive](c conversion) *function.Scalar {
	switch c.to.Kind() {
	case types.BooleanKind:
		return c.total(isNonZero[A])
	case types.TinyIntKind:
		return toInteger[A, int8](c)
	case types.SmallIntKind:
		return toInteger[A, int16](c)
	case types.IntKind:
		return toInteger[A, int32](c)
	case types.BigIntKind:
		return toInteger[A, int64](c)
	case types.FloatKind:
		return c.total(convert[A, float32])
	case types.DoubleKind:
		return c.total(convert[A, float64])
	}
	if c.from.IsFloating() {
		return floatToDecimal[A](c)
	}
	return integerToDecimal[A](c)
}

func isNonZero[A primitive](f *function.Frame) error {
	out := vector.Values[bool](f.Out)
	for i, x := range vector.Values[A](f.Args[0])[:len(out)] {
		out[i] = x != 0
	}
	return nil
}

func convert[A, R primitive](f *function.Frame) error {
	convertAll(vector.Values[R](f.Out), vector.Values[A](f.Args[0]))
	return nil
}

func convertAll[A, R primitive](dst []R, src []A) {
	for i, x := range src[:len(dst)] {
		dst[i] = R(x)
	}
}

func toInteger[A primitive, R simd.Integer](c conversion) *function.Scalar {
	if c.from.Kind() < c.to.Kind() {
		return c.total(convert[A, R])
	}
	exact := c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
		x := vector.Values[A](f.Args[0])[i]
		if c.from.IsFloating() {
			return truncate(float64(x))
		}
		return int64(x), true
	})
	limit := math.Ldexp(1, 8*vector.LayoutOf(c.to).Width()-1)
	return c.partial(func(f *function.Frame) error {
		out := vector.Values[R](f.Out)
		for i, x := range vector.Values[A](f.Args[0])[:len(out)] {
			if inside := math.Abs(float64(x)) < limit; !inside && !f.Skip(i) {
				return exact(f)
			}
			out[i] = R(x)
		}
		return nil
	})
}

// truncate drops the fraction of x. The largest bigint rounds to 2^63 as a double, so that counts as it.
func truncate(x float64) (whole int64, ok bool) {
	if x == 1<<63 {
		return math.MaxInt64, true
	}
	return int64(x), math.Abs(x) <= 1<<63
}
