package operator

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/temporal"
	"github.com/glintsql/glint/sql/types"
)

var (
	bindAdd       = orTemporal("+", addition.bind)
	bindSubtract  = orTemporal("-", subtraction.bind)
	bindMultiply  = orTemporal("*", multiplication.bind)
	bindDivide    = orTemporal("/", bindQuotient)
	bindRemainder = remainder{}.bind
)

var binaryArithmetic = []function.Function{
	{
		Name: "+", Usage: "a + b",
		Doc:      "The sum of two numbers or intervals, or a date or timestamp moved later. An integer or decimal result that its type cannot hold is an error.",
		Examples: []function.Example{{SQL: "0.1 + 0.25", Want: "0.35"}},
		Scalar:   bindAdd,
	},
	{
		Name: "-", Usage: "a - b",
		Doc:      "The difference of two numbers, intervals, dates or timestamps, or a date or timestamp moved earlier.",
		Examples: []function.Example{{SQL: "3 - 10", Want: "-7"}},
		Scalar:   bindSubtract,
	},
	{
		Name: "*", Usage: "a * b",
		Doc:      "The product of two numbers, or of an interval and a number. A decimal result that would need more than 38 digits gives up those after the point, down to six.",
		Examples: []function.Example{{SQL: "1.10 * 1.5", Want: "1.650"}},
		Scalar:   bindMultiply,
	},
	{
		Name: "/", Usage: "a / b",
		Doc:      "The quotient: a decimal with at least six digits after the point if decimals are divided, an interval if one is, and otherwise a double. A divisor of zero is an error.",
		Examples: []function.Example{{SQL: "7 / 2", Want: "3.5"}, {SQL: "2.0 / 3", Want: "0.666667"}},
		Scalar:   bindDivide,
	},
	{
		Name: "div", Usage: "a div b", Doc: "The quotient of two integers, decimals or intervals without its fraction, as a bigint.",
		Examples: []function.Example{{SQL: "-7 div 2", Want: "-3"}},
		Scalar:   orTemporal("div", bindWholeQuotient),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Usage: "a % b", Doc: "The remainder of a division, with the sign of a.",
		Examples: []function.Example{{SQL: "-7 % 3", Want: "-1"}, {SQL: "mod(5.5, 2)", Want: "1.5"}},
		Scalar:   bindRemainder,
	},
	{
		Name: "pmod", Usage: "pmod(a, b)", Doc: "The remainder of a division, which is never negative if b is positive.",
		Examples: []function.Example{{SQL: "pmod(-7, 3)", Want: "2"}},
		Scalar:   remainder{positive: true}.bind,
	},
	lenient("try_add", "+", bindAdd, "2147483647, 1"),
	lenient("try_subtract", "-", bindSubtract, "-2147483648, 1"),
	lenient("try_multiply", "*", bindMultiply, "100000, 100000"),
	lenient("try_divide", "/", bindDivide, "1, 0"),
	lenient("try_mod", "%", bindRemainder, "1, 0"),
}

// orTemporal hands a call with a date, a timestamp or an interval to the package that knows them.
func orTemporal(symbol string, numbers function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if len(c.Args) == 2 && slices.ContainsFunc(c.Types(), func(t types.Type) bool { return t.IsDatetime() || t.IsInterval() }) {
			return temporal.Arithmetic(symbol, c)
		}
		return numbers(c)
	}
}
