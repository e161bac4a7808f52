package operator

import (
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func lenient(name, symbol string, bind function.Binder[function.Scalar], failingArgs string) function.Function {
	return function.Function{
		Name: name, Usage: name + "(a, b)", Doc: "Like `a " + symbol + " b`, but NULL where that fails.",
		Examples: []function.Example{{SQL: name + "(" + failingArgs + ")", Want: "NULL"}},
		Scalar:   function.Try(parsingStrings(bind)),
	}
}

// parsingStrings makes an operator read a string operand as a number itself, and give NULL if it is
// none. A cast that the analyzer put around the operand would fail the query.
func parsingStrings(bind function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		s, err := bind(c)
		at := slices.Index(c.Types(), types.String)
		if err != nil || at < 0 || !s.Params[at].IsNumeric() {
			return s, err
		}
		parse, err := cast.Bind(types.String, s.Params[at], c.Env)
		if err != nil {
			return nil, err
		}
		apply, err := function.Try(bind)(&function.Call{Name: c.Name, Env: c.Env, Args: []function.Arg{{Type: s.Params[0]}, {Type: s.Params[1]}}})
		if err != nil {
			return nil, err
		}
		params := slices.Clone(s.Params)
		params[at], parse.Lenient = types.String, true
		return &function.Scalar{Signature: function.Signature{Params: params, Result: s.Result}, New: func() function.Kernel {
			parser, operator := parse.Instantiate(nil), apply.Instantiate(nil)
			return func(f *function.Frame) (err error) {
				args := [2]*vector.Vector(f.Args)
				if args[at], err = parser.Call(f.Rows, args[at]); err != nil {
					return err
				}
				result, err := operator.Call(f.Rows, args[:]...)
				if err == nil {
					f.Out.Alias(result)
				}
				return err
			}
		}}, nil
	}
}
