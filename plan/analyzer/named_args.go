package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

func isNamed(arg ast.Expr) bool {
	_, ok := arg.(*ast.NamedArg)
	return ok
}

// builtinParams returns the parameters of the few built-in functions that take named arguments.
func builtinParams(f *function.Function) []ast.FunctionParam {
	optional := func(name, value string) ast.FunctionParam {
		return ast.FunctionParam{Name: name, Default: &ast.Literal{Type: types.String, Text: value}}
	}
	switch strings.TrimSuffix(f.Name, "_outer") {
	case "explode", "posexplode":
		return []ast.FunctionParam{{Name: "collection"}}
	case "inline":
		return []ast.FunctionParam{{Name: "input"}}
	case "mask":
		return []ast.FunctionParam{
			{Name: "str"}, optional("upperChar", "X"), optional("lowerChar", "x"), optional("digitChar", "n"),
			{Name: "otherChar", Default: &ast.Literal{Type: types.Null}},
		}
	default:
		return nil
	}
}

// arrange returns one argument for each parameter: the positional one, the named one or the default.
func arrange(c *ast.Call, params []ast.FunctionParam) []ast.Expr {
	if len(params) == 0 && slices.ContainsFunc(c.Args, isNamed) {
		fail(sqlerr.NamedParametersNotSupported, c.Pos, "%s does not take named arguments", quote(c.Name))
	}
	required := slices.IndexFunc(params, func(p ast.FunctionParam) bool { return p.Default != nil })
	if required < 0 {
		required = len(params)
	}
	positional := slices.IndexFunc(c.Args, isNamed)
	if positional < 0 || positional > len(params) {
		positional = len(c.Args)
		checkArity(c, positional, required, len(params))
	}
	args := make([]ast.Expr, len(params))
	copy(args, c.Args[:positional])
	for _, arg := range c.Args[positional:] {
		named, ok := arg.(*ast.NamedArg)
		if !ok {
			fail(sqlerr.UnexpectedPositionalArgument, arg.Position(), "an argument without a name cannot follow one that has a name")
		}
		i := slices.IndexFunc(params, func(p ast.FunctionParam) bool { return strings.EqualFold(p.Name, named.Name) })
		if i < 0 {
			fail(sqlerr.UnrecognizedParameterName, named.Pos, "%s has no parameter %s", quote(c.Name), quote(named.Name))
		}
		if args[i] != nil {
			fail(sqlerr.DuplicateRoutineParameterAssignment, named.Pos, "parameter %s is given twice", quote(named.Name))
		}
		args[i] = named.Value
	}
	for i, p := range params {
		if args[i] = cmp.Or(args[i], p.Default); args[i] == nil {
			fail(sqlerr.RequiredParameterNotFound, c.Pos, "%s needs a value for %s", quote(c.Name), quote(p.Name))
		}
	}
	return args
}
