// Package cast converts values from one type to another, by the rules of Spark's ANSI mode.
package cast

import (
	"strings"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Family is cast, try_cast and the functions that are named after a type.
var Family = function.Family{Name: "Conversion", Functions: append([]function.Function{
	{
		Name: "cast", Usage: "cast(expr AS type)",
		Doc: "The value as another type; also written `expr::type`. A value that the type cannot hold is an error. " +
			"A number loses its fraction on the way to an integer, and is rounded half up on the way to a decimal.",
		Examples: []function.Example{{SQL: "cast(' 42 ' AS int)", Want: "42"}, {SQL: "cast(2.675 AS decimal(3, 2))", Want: "2.68"}},
		Scalar:   func(c *function.Call) (*function.Scalar, error) { return bindCall(c, c.Target, false) },
	},
	{
		Name: "try_cast", Usage: "try_cast(expr AS type)",
		Doc:      "Like `cast`, but NULL for a value, element or field that the type cannot hold.",
		Examples: []function.Example{{SQL: "try_cast('soon' AS date)", Want: "NULL"}},
		Scalar:   func(c *function.Call) (*function.Scalar, error) { return bindCall(c, c.Target, true) },
	},
	shorthand(types.Boolean, "'yes'", "true"),
	shorthand(types.TinyInt, "'-8'", "-8"),
	shorthand(types.SmallInt, "300.9", "300"),
	shorthand(types.Int, "true", "1"),
	shorthand(types.BigInt, "5e9", "5000000000"),
	shorthand(types.Decimal(10, 0), "2.5", "3"),
	shorthand(types.Float, "'inf'", "Infinity"),
	shorthand(types.Double, "12000000", "1.2E7"),
	shorthand(types.String, "1.50", "1.50"),
	shorthand(types.Binary, "'abc'", "abc"),
	shorthand(types.Date, "'2024-3'", "2024-03-01"),
	shorthand(types.Timestamp, "'2024-03-01T09:30'", "2024-03-01 09:30:00"),
}, storeFunctions...)}

func shorthand(to types.Type, arg, want string) function.Function {
	name := to.Kind().String()
	return function.Function{
		Name: name, Usage: name + "(expr)", Doc: "Short for `cast(expr AS " + to.String() + ")`.",
		Examples: []function.Example{{SQL: name + "(" + arg + ")", Want: want}},
		Scalar:   func(c *function.Call) (*function.Scalar, error) { return bindCall(c, to, false) },
	}
}

func bindCall(c *function.Call, to types.Type, lenient bool) (*function.Scalar, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	return conversion{from: c.Args[0].Type, to: to, env: c.Env, lenient: lenient, constant: c.Args[0].Const != nil}.bind()
}

// Bind returns the cast between two types, or a DATATYPE_MISMATCH error if there is none.
func Bind(from, to types.Type, env *function.Env) (*function.Scalar, error) {
	return conversion{from: from, to: to, env: env}.bind()
}

// conversion is a cast that is being bound. Its methods that return a scalar return nil if the
// types do not allow it.
type conversion struct {
	from, to types.Type
	env      *function.Env
	lenient  bool
	constant bool // of the argument
}

func (c conversion) bind() (*function.Scalar, error) {
	if s := c.scalar(); s != nil {
		return s, nil
	}
	return nil, sqlerr.DatatypeMismatch.New("cannot cast %s to %s", c.from, c.to)
}

func (c conversion) scalar() *function.Scalar {
	switch {
	case c.from == c.to:
		return c.total(view)
	case c.from == types.Null:
		return c.total(func(*function.Frame) error { return nil })
	case c.to == types.String:
		return c.toString()
	case c.from == types.String:
		return c.fromString()
	case c.from.IsNested():
		return c.nested()
	case c.from.IsDatetime() || c.to.IsDatetime():
		return c.datetime()
	case c.from.IsInterval() || c.to.IsInterval():
		return c.interval()
	default:
		return c.numeric()
	}
}

// with returns the cast whose kernels newKernel makes. It is safe if no value can fail.
func (c conversion) with(safe bool, newKernel func() function.Kernel) *function.Scalar {
	return &function.Scalar{
		Signature: function.Signature{Params: []types.Type{c.from}, Result: c.to},
		Traits:    function.Traits{Total: safe || c.lenient},
		Lenient:   c.lenient,
		New:       newKernel,
	}
}

func (c conversion) total(k function.Kernel) *function.Scalar {
	return c.with(true, function.Stateless(k))
}

func (c conversion) partial(k function.Kernel) *function.Scalar {
	return c.with(false, function.Stateless(k))
}

// view is the cast that changes no bit.
func view(f *function.Frame) error {
	f.Out.Reinterpret(f.Args[0], f.Out.Type())
	return nil
}

// checked is the kernel of a cast whose value function says which rows fail, with an error of one class.
func checked[R function.Value](c conversion, class sqlerr.Class, value func(f *function.Frame, i int) (R, bool)) function.Kernel {
	return func(f *function.Frame) error {
		return function.Fill(f, func(i int) (R, error) {
			r, ok := value(f, i)
			if !ok {
				return r, c.failure(f, i, class)
			}
			return r, nil
		})
	}
}

// checkedInteger is like checked for a result of any integer layout, which the value must also fit.
func (c conversion) checkedInteger(class sqlerr.Class, value func(f *function.Frame, i int) (int64, bool)) function.Kernel {
	return func(f *function.Frame) error {
		spare := 64 - 8*f.Out.Layout().Width()
		for i := range f.Rows {
			if f.Skip(i) {
				continue
			}
			if x, ok := value(f, i); ok && x<<spare>>spare == x {
				f.Out.SetInt64(i, x)
			} else if err := f.Fail(i, c.failure(f, i, class)); err != nil {
				return err
			}
		}
		return nil
	}
}

// longestQuote is the most bytes of a value that an error shows.
const longestQuote = 200

// failure returns the error for row i of the argument.
func (c conversion) failure(f *function.Frame, i int, class sqlerr.Class) error {
	if f.Tolerates(i) {
		return function.ErrNull
	}
	value := string(NewFormatter(c.from, c.env)(nil, f.Args[0], i))
	if len(value) > longestQuote {
		value = strings.ToValidUTF8(value[:longestQuote], "") + "..."
	}
	if c.from == types.String {
		value = "'" + value + "'"
	}
	reason := "it is out of range"
	if class == sqlerr.CastInvalidInput {
		reason = "it is not a valid " + c.to.Kind().String()
	}
	return class.New("cannot cast %s to %s: %s; try_cast gives NULL instead", value, c.to, reason)
}
