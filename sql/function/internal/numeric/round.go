package numeric

import (
	"bytes"
	"math"
	"strconv"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var roundingFunctions = []function.Function{
	{
		Name: "round", Usage: "round(x[, digits])",
		Doc:      "x rounded to a constant number of digits after the point, 0 unless given; a negative number rounds to tens, hundreds and so on. A tie goes away from zero.",
		Examples: []function.Example{{SQL: "round(2.5)", Want: "3"}, {SQL: "round(1250, -2)", Want: "1300"}},
		Scalar:   bindRound(decimal.HalfUp),
	},
	{
		Name: "bround", Usage: "bround(x[, digits])", Doc: "Like `round`, but a tie goes to the even neighbour.",
		Examples: example("bround(2.5)", "2"), Scalar: bindRound(decimal.HalfEven),
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Usage: "ceil(x[, digits])",
		Doc:      "x rounded up. The result is a decimal if x is one or digits is given, and otherwise a bigint.",
		Examples: []function.Example{{SQL: "ceil(-1.5)", Want: "-1"}, {SQL: "ceil(3.141, 2)", Want: "3.15"}},
		Scalar:   bindDirected(decimal.Ceiling),
	},
	{
		Name: "floor", Usage: "floor(x[, digits])", Doc: "Like `ceil`, but rounds down.",
		Examples: example("floor(-1.5)", "-2"), Scalar: bindDirected(decimal.Floor),
	},
}

// farthestDigit is past the digits of any number, on either side of the point.
const farthestDigit = 400

// rounding is how to round, and to how many digits after the point.
type rounding struct {
	mode   decimal.Rounding
	digits int
}

// roundingOf reads the second argument, if there is one. If that is NULL, so is every result.
func roundingOf(c *function.Call, mode decimal.Rounding) (rounding, error) {
	if len(c.Args) < 2 {
		return rounding{mode: mode}, nil
	}
	digits, err := constantAs(c, 1, types.Int)
	if err != nil || digits.IsNull(0) {
		return rounding{mode: mode}, err
	}
	return rounding{mode, int(max(-farthestDigit, min(digits.Int64(0), farthestDigit)))}, nil
}

func bindRound(mode decimal.Rounding) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		t := types.Double
		if len(c.Args) > 0 && c.Args[0].Type.IsNumeric() {
			t = c.Args[0].Type
		}
		params, err := c.Expect(1, t, types.Int)
		if err != nil {
			return nil, err
		}
		switch r, err := roundingOf(c, mode); {
		case err != nil:
			return nil, err
		case t == types.Double:
			return newScalar(mapReals(r.double), true, t, params...), nil
		case t == types.Float:
			return newScalar(mapReals(func(x float32) float32 { return float32(r.double(float64(x))) }), true, t, params...), nil
		case t.IsIntegral():
			return newScalar(r.integers, r.digits >= 0, t, params...), nil
		default:
			return r.ofDecimals(params), nil
		}
	}
}

func bindDirected(mode decimal.Rounding) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(1, 2); err != nil {
			return nil, err
		}
		t := c.Args[0].Type
		switch {
		case len(c.Args) == 2:
			return bindDirectedDigits(c, mode)
		case t.IsIntegral():
			return newScalar(unchanged, true, types.BigInt, types.BigInt), nil
		case t.Kind() != types.DecimalKind:
			return function.Overloads(newScalar(rounding{mode: mode}.toBigInts, true, types.BigInt, types.Double))(c)
		case t.Scale() == 0:
			return newScalar(unchanged, true, t, t), nil
		default:
			return rounding{mode: mode}.ofDecimals(c.Types()), nil
		}
	}
}

func bindDirectedDigits(c *function.Call, mode decimal.Rounding) (*function.Scalar, error) {
	if c.Constant(1, types.Int) == nil {
		return nil, sqlerr.NonFoldableArgument.New("the digits of `%s` must be a constant int", c.Name)
	}
	params, err := c.Expect(2, decimalParam(c.Args[0].Type), types.Int)
	if err != nil {
		return nil, err
	}
	r, err := roundingOf(c, mode)
	return r.ofDecimals(params), err
}

func (r rounding) toBigInts(f *function.Frame) error {
	direction := 1.0
	if r.mode == decimal.Ceiling {
		direction = -1
	}
	out := vector.Values[int64](f.Out)
	for i, x := range vector.Values[float64](f.Args[0])[:len(out)] {
		out[i] = saturate(direction * math.Floor(direction*x))
	}
	return nil
}

func unchanged(f *function.Frame) error {
	f.Out.Reinterpret(f.Args[0], f.Out.Type())
	return nil
}

// exact rounds x, of the given scale. The result's scale is r.digits, but from zero to x's own.
func (r rounding) exact(x decimal.Int128, scale int) (rounded decimal.Int128, ok bool) {
	x, _ = x.Shift(min(r.digits-scale, 0), r.mode)
	return x.Shift(max(-r.digits, 0), r.mode)
}

func (r rounding) integers(f *function.Frame) error {
	if r.digits >= 0 {
		return unchanged(f)
	}
	for i := range f.Rows {
		x := f.Args[0].Int64(i)
		rounded, ok := r.exact(decimal.FromInt64(x), 0)
		if f.Out.SetInt64(i, int64(rounded.Lo)); ok && decimal.FromInt64(f.Out.Int64(i)) == rounded {
			continue
		}
		if err := f.Fail(i, sqlerr.ArithmeticOverflow.New("%d does not fit %s once it is rounded", x, f.Out.Type())); err != nil {
			return err
		}
	}
	return nil
}

func (r rounding) ofDecimals(params []types.Type) *function.Scalar {
	t := params[0]
	scale := max(0, min(r.digits, t.Scale()))
	precision := max(t.Precision()-t.Scale(), -r.digits) + 1 + scale // one digit is for a carry
	result := types.Decimal(min(precision, types.MaxPrecision), scale)
	if r.digits >= t.Scale() {
		return newScalar(unchanged, true, result, params...)
	}
	return newScalar(r.decimals, precision <= types.MaxPrecision, result, params...)
}

func (r rounding) decimals(f *function.Frame) error {
	in := f.Args[0]
	scale, precision := in.Type().Scale(), f.Out.Type().Precision()
	if in.Layout() == vector.Int64Layout && r.digits >= 0 && scale-r.digits <= decimal.MaxDigits64 {
		decimal.RoundAll(vector.Values[int64](f.Out), vector.Values[int64](in), scale-r.digits, r.mode)
		return nil
	}
	return function.Fill(f, func(i int) (decimal.Int128, error) {
		rounded, ok := r.exact(in.Decimal(i), scale)
		if !ok || !rounded.Fits(precision) {
			return rounded, sqlerr.NumericValueOutOfRange.New("%s does not fit %s once it is rounded", in.Decimal(i).Text(scale), f.Out.Type())
		}
		return rounded, nil
	})
}

// double rounds to the nearest. What it rounds is the shortest decimal that reads back as x, so 2.675
// is a tie, though the double is a little less.
func (r rounding) double(x float64) float64 {
	const fewDigits = 1e14 // so few that two such decimals are never one double
	unit, size := math.Pow10(r.digits), math.Abs(x)
	below := math.Floor(size * unit)
	if small := below < fewDigits; !small || r.digits < 0 || r.digits > decimal.MaxExactScale {
		return r.doubleByDigits(x)
	}
	tie := (below + 0.5) / unit
	if size == tie && (r.mode == decimal.HalfUp || int64(below)%2 == 1) {
		tie = 0
	}
	var up int64
	if size > tie {
		up = 1
	}
	return math.Copysign((below+float64(up))/unit, x) + 0 // adding zero turns -0.0 into 0.0
}

func (r rounding) doubleByDigits(x float64) float64 {
	const mantissaScale = 16
	if !isFinite(x) {
		return x
	}
	var buf [48]byte
	digits, power, _ := bytes.Cut(strconv.AppendFloat(buf[:0], x, 'e', -1, 64), []byte("e"))
	mantissa, _ := decimal.Parse(string(digits), mantissaScale)
	exponent, _ := strconv.Atoi(string(power))
	dropped := mantissaScale - exponent - r.digits
	if dropped <= 0 {
		return x + 0
	}
	mantissa, _ = mantissa.Shift(-dropped, r.mode)
	text := strconv.AppendInt(append(mantissa.Append(buf[:0], 0), 'e'), int64(-r.digits), 10)
	rounded, _ := strconv.ParseFloat(string(text), 64) // out of range, it is the infinity that we want
	return rounded
}
