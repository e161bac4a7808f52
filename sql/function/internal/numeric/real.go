package numeric

import (
	"cmp"
	"math"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var realFunctions = []function.Function{
	constant("e", "The base of natural logarithms.", math.E, "2.718281828459045"),
	constant("pi", "The ratio of a circle's circumference to its diameter.", math.Pi, "3.141592653589793"),

	unary("sqrt", "The square root, or NaN if x is negative.", math.Sqrt, "6.25", "2.5"),
	unary("cbrt", "The cube root.", math.Cbrt, "-27", "-3.0"),
	unary("exp", "e to the power of x.", math.Exp, "0", "1.0"),
	unary("expm1", "`exp(x) - 1`, accurate even for x near zero.", math.Expm1, "1e-20", "1.0E-20"),
	unary("rint", "The nearest whole number, as a double. A tie goes to the even one.", math.RoundToEven, "2.5", "2.0"),
	unary("degrees", "An angle in radians, in degrees.", func(x float64) float64 { return x * (180 / math.Pi) }, "pi()", "180.0"),
	unary("radians", "An angle in degrees, in radians.", func(x float64) float64 { return x * (math.Pi / 180) }, "180", "3.141592653589793"),

	unary("sin", "The sine of an angle in radians.", math.Sin, "pi() / 2", "1.0"),
	unary("cos", "The cosine of an angle in radians.", math.Cos, "pi()", "-1.0"),
	unary("tan", "The tangent of an angle in radians.", math.Tan, "0", "0.0"),
	unary("cot", "The cotangent: `1 / tan(x)`.", reciprocal(math.Tan), "0", "Infinity"),
	unary("sec", "The secant: `1 / cos(x)`.", reciprocal(math.Cos), "0", "1.0"),
	unary("csc", "The cosecant: `1 / sin(x)`.", reciprocal(math.Sin), "pi() / 2", "1.0"),
	unary("asin", "The angle from -π/2 to π/2 whose sine is x, or NaN.", math.Asin, "2", "NaN"),
	unary("acos", "The angle from 0 to π whose cosine is x, or NaN.", math.Acos, "1", "0.0"),
	unary("atan", "The angle from -π/2 to π/2 whose tangent is x.", math.Atan, "0", "0.0"),
	unary("sinh", "The hyperbolic sine.", sinh, "0", "0.0"),
	unary("cosh", "The hyperbolic cosine.", cosh, "0", "1.0"),
	unary("tanh", "The hyperbolic tangent.", math.Tanh, "100", "1.0"),
	unary("asinh", "The inverse of `sinh`.", math.Asinh, "0", "0.0"),
	unary("acosh", "The inverse of `cosh`, or NaN if x is below 1.", math.Acosh, "1", "0.0"),
	unary("atanh", "The inverse of `tanh`, or NaN if x is outside -1 to 1.", math.Atanh, "1", "Infinity"),

	{
		Name: "ln", Usage: "ln(x)", Doc: "The natural logarithm, or NULL unless x is positive.",
		Examples: example("ln(e())", "1.0"), Scalar: function.Overloads(logarithm(0, math.Log)),
	},
	{
		Name: "log", Usage: "log([base, ]x)", Doc: "The logarithm to a base, which is e unless given. NULL unless both are positive.",
		Examples: example("log(4, 2)", "0.5"),
		Scalar:   function.Overloads(logarithm(0, math.Log), neverFails(function.BinaryErr(types.Double, types.Double, types.Double, logToBase))),
	},
	{
		Name: "log2", Usage: "log2(x)", Doc: "The logarithm to base 2, or NULL unless x is positive.",
		Examples: example("log2(8)", "3.0"), Scalar: function.Overloads(logarithm(0, func(x float64) float64 { return math.Log(x) / math.Ln2 })),
	},
	{
		Name: "log10", Usage: "log10(x)", Doc: "The logarithm to base 10, or NULL unless x is positive.",
		Examples: example("log10(1000)", "3.0"), Scalar: function.Overloads(logarithm(0, log10)),
	},
	{
		Name: "log1p", Usage: "log1p(x)", Doc: "`ln(1 + x)`, accurate even for x near zero.",
		Examples: example("log1p(-1)", "NULL"), Scalar: function.Overloads(logarithm(-1, math.Log1p)),
	},
	{
		Name: "pow", Aliases: []string{"power"}, Usage: "pow(x, y)", Doc: "x to the power of y, as a double.",
		Examples: example("pow(2, 10)", "1024.0"), Scalar: binary(pow),
	},
	{
		Name: "hypot", Usage: "hypot(x, y)", Doc: "The distance from the origin to the point (x, y).",
		Examples: example("hypot(3, 4)", "5.0"), Scalar: binary(math.Hypot),
	},
	{
		Name: "atan2", Usage: "atan2(y, x)", Doc: "The angle from -π to π between the x axis and the point (x, y).",
		Examples: example("atan2(0, -1)", "3.141592653589793"),
		Scalar:   binary(func(y, x float64) float64 { return math.Atan2(y+0, x+0) }), // adding zero turns -0.0 into 0.0
	},
	{
		Name: "sign", Aliases: []string{"signum"}, Usage: "sign(x)", Doc: "-1.0, 0.0 or 1.0 as a number or an interval is negative, zero or positive.",
		Examples: example("sign(-40)", "-1.0"), Scalar: bindSign,
	},
}

func constant(name, doc string, value float64, want string) function.Function {
	return function.Function{
		Name: name, Usage: name + "()", Doc: doc, Examples: example(name+"()", want),
		Scalar: function.Overloads(newScalar(func(f *function.Frame) error {
			return function.Fill(f, func(int) (float64, error) { return value, nil })
		}, true, types.Double)),
	}
}

func unary(name, doc string, fn func(float64) float64, arg, want string) function.Function {
	return function.Function{
		Name: name, Usage: name + "(x)", Doc: doc, Examples: example(name+"("+arg+")", want),
		Scalar: function.Overloads(newScalar(mapReals(fn), true, types.Double, types.Double)),
	}
}

func mapReals[A, R vector.Fixed](fn func(A) R) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[R](f.Out)
		for i, x := range vector.Values[A](f.Args[0])[:len(out)] {
			out[i] = fn(x)
		}
		return nil
	}
}

func binary(fn func(x, y float64) float64) function.Binder[function.Scalar] {
	return function.Overloads(function.Binary(types.Double, types.Double, types.Double, fn))
}

func reciprocal(fn func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return 1 / fn(x) }
}

// logarithm is fn above its asymptote, and NULL from there down.
func logarithm(asymptote float64, fn func(float64) float64) *function.Scalar {
	return newScalar(func(f *function.Frame) error {
		out := vector.Values[float64](f.Out)
		for i, x := range vector.Values[float64](f.Args[0])[:len(out)] {
			if out[i] = fn(x); x <= asymptote {
				f.Out.SetNull(i)
			}
		}
		return nil
	}, true, types.Double, types.Double)
}

func logToBase(base, x float64) (float64, error) {
	if base <= 0 || x <= 0 {
		return 0, function.ErrNull
	}
	return math.Log(x) / math.Log(base), nil
}

func bindSign(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) == 1 && isUnitInterval(c.Args[0].Type) {
		return newScalar(func(f *function.Frame) error {
			return function.Fill(f, func(i int) (float64, error) { return float64(cmp.Compare(f.Args[0].Int64(i), 0)), nil })
		}, true, types.Double, c.Args[0].Type), nil
	}
	return function.Overloads(newScalar(mapReals(sign), true, types.Double, types.Double))(c)
}

func isUnitInterval(t types.Type) bool { return t.IsInterval() && t != types.Calendar }

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}
