package analyzer

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// functionCall resolves a call of any kind of function, in a place where it must give one value.
func (a *analyzer) functionCall(c *ast.Call, s *scope) *plan.Expr {
	c = a.withName(c)
	if defined := a.Functions[c.Name]; defined != nil && defined.Definition.Body != nil {
		refuseClauses(c)
		return a.callDefined(defined, c, s)
	}
	f := a.lookupFunction(c)
	switch {
	case c.Over != nil:
		return a.windowCall(f, c, s)
	case f.Aggregate != nil:
		return a.aggregateCall(f, c, s)
	case f.Window != nil:
		fail(sqlerr.WindowFunctionWithoutOverClause, c.Pos, "%s needs an OVER clause", quote(c.Name))
	case f.Generator != function.NoGenerator:
		fail(sqlerr.UnsupportedGenerator, c.Pos, "%s makes rows, so it must be a whole select item or stand in FROM", quote(c.Name))
	}
	refuseClauses(c)
	switch {
	case isTimeWindow(f.Name):
		return a.timeWindowCall(c, s)
	case f.Scalar != nil && (f.Name != "decode" || len(c.Args) <= 2):
		return a.scalarCall(f, c, s)
	case f.Macro != nil:
		return a.callMacro(f.Macro, c, s)
	default:
		return a.syntaxCall(f, c, s)
	}
}

// withName returns c with the name that its IDENTIFIER clause spells, if it has one.
func (a *analyzer) withName(c *ast.Call) *ast.Call {
	if c.NameExpr == nil {
		return c
	}
	named := *c
	named.Name, named.NameExpr = strings.ToLower(strings.Join(a.nameFrom(c.NameExpr), ".")), nil
	return &named
}

func (a *analyzer) lookupFunction(c *ast.Call) *function.Function {
	f, err := a.Context.Functions.Lookup(c.Name)
	if err != nil {
		names := slices.AppendSeq(a.Context.Functions.Names(), maps.Keys(a.Functions))
		names = slices.DeleteFunc(names, func(name string) bool { return name == c.Name })
		fail(sqlerr.UnresolvedRoutine, c.Pos, "no function named %s%s", quote(c.Name), sqlerr.Suggest(c.Name, names))
	}
	return f
}

// refuseClauses fails if a call has a clause that only aggregate and window functions take.
func refuseClauses(c *ast.Call) {
	switch {
	case c.Over != nil:
		fail(sqlerr.UnsupportedExprForWindow, c.Pos, "%s is neither an aggregate nor a window function", quote(c.Name))
	case c.Distinct:
		refuseClause(c, "DISTINCT")
	case c.Filter != nil:
		refuseClause(c, "FILTER")
	case c.WithinGroup != nil:
		refuseClause(c, "WITHIN GROUP")
	case c.Nulls == ast.IgnoreNulls:
		refuseClause(c, "IGNORE NULLS")
	}
}

func refuseClause(c *ast.Call, clause string) {
	fail(sqlerr.InvalidSQLSyntax, c.Pos, "%s does not take %s", quote(c.Name), clause)
}

func (a *analyzer) scalarCall(f *function.Function, c *ast.Call, s *scope) *plan.Expr {
	members := a.arguments(f, c, s)
	return a.bind(&function.Call{Name: c.Name, Args: describe(members)}, valuesOf(members), c.Pos)
}

// arguments resolves a call's arguments, with its stars expanded and its named ones put in order.
func (a *analyzer) arguments(f *function.Function, c *ast.Call, s *scope) []member {
	args := c.Args
	if slices.ContainsFunc(args, isNamed) {
		args = arrange(c, builtinParams(f))
	}
	members := make([]member, 0, len(args))
	for _, arg := range args {
		if star, ok := arg.(*ast.Star); ok && takesStar(c, star) {
			members = append(members, a.star(star, s)...)
		} else if lambda, ok := arg.(*ast.Lambda); ok && f.LambdaParams != nil {
			members = append(members, member{value: a.lambda(f, lambda, members, s)})
		} else {
			members = append(members, member{name: a.ownName(arg), value: a.expr(arg, s)})
		}
	}
	return members
}

// takesStar reports whether a call's argument may stand for several columns. Those of operators may
// not, nor may that of count(t.*), which looks like count(*) but would skip the rows with a NULL.
func takesStar(c *ast.Call, star *ast.Star) bool {
	operator := isOperator(c.Name) || slices.Contains([]string{"between", "isnotnull", "isnull", "negative", "not", "positive"}, c.Name)
	return !operator && (c.Name != "count" || len(star.Qualifier) == 0)
}

func describe(members []member) []function.Arg {
	args := plan.FunctionArgs(valuesOf(members))
	for i, m := range members {
		args[i].Name = m.name
	}
	return args
}

func (a *analyzer) lambda(f *function.Function, l *ast.Lambda, before []member, s *scope) *plan.Expr {
	paramTypes, err := f.LambdaParams(describe(before), len(l.Params))
	check(err, l.Pos)
	if len(paramTypes) < len(l.Params) {
		fail(sqlerr.InvalidLambdaFunctionCall, l.Pos, "the lambda of %s takes %d parameter(s), not %d", quote(f.Name), len(paramTypes), len(l.Params))
	}
	inner := s.with(func(s *scope) { s.inLambda, s.variables = true, slices.Clip(s.variables) })
	var params []plan.Column
	for i, name := range l.Params {
		if schemaOf(params).Index(name) >= 0 {
			fail(sqlerr.InvalidLambdaFunctionCall, l.Pos, "the lambda has two parameters named %s", quote(name))
		}
		params = append(params, a.newColumn(name, paramTypes[i]))
		inner.variables = append(inner.variables, variable{name: name, value: params[i].Ref()})
	}
	body := a.expr(l.Body, inner)
	return &plan.Expr{Kind: plan.LambdaExpr, Type: body.Type, Args: append([]*plan.Expr{body}, refs(params)...), Pos: a.position(l.Pos)}
}

// syntaxCall resolves the functions that have no kernel, because they are forms of the language.
func (a *analyzer) syntaxCall(f *function.Function, c *ast.Call, s *scope) *plan.Expr {
	members := a.arguments(f, c, s)
	args := func(least, most int) []*plan.Expr {
		checkArity(c, len(members), least, most)
		return valuesOf(members)
	}
	switch f.Name {
	case "struct":
		return a.structOf(members, c.Pos)
	case "coalesce":
		return a.coalesce(args(1, function.Variadic), c.Pos)
	case "if":
		return a.ifExpr(args(3, 3), c.Pos)
	case "decode":
		return a.decode(args(3, function.Variadic), c.Pos)
	case "typeof":
		return text(args(1, 1)[0].Type.String())
	case "between":
		return a.between(args(3, 3), c.Pos)
	case "and", "or":
		return a.logical(f.Name == "or", args(2, 2), c.Pos)
	case "grouping":
		return s.groupingCall(f.Name, types.TinyInt, args(1, 1), c.Pos)
	case "grouping_id":
		return s.groupingCall(f.Name, types.BigInt, valuesOf(members), c.Pos)
	}
	fail(sqlerr.UnresolvedRoutine, c.Pos, "%s cannot be called here; it is written %s", quote(c.Name), f.Usage)
	return nil
}

func checkArity(c *ast.Call, have, least, most int) {
	check((&function.Call{Name: c.Name, Args: make([]function.Arg, have)}).CheckArity(least, most), c.Pos)
}

func (a *analyzer) callMacro(m *function.Macro, c *ast.Call, s *scope) *plan.Expr {
	args := valuesOf(a.arguments(&function.Function{Name: c.Name}, c, s))
	checkArity(c, len(args), len(m.Params), len(m.Params))
	params := make([]variable, len(args))
	for i, arg := range args {
		params[i] = variable{name: m.Params[i], value: arg}
	}
	defer a.unpadded()()
	return expand(a, quote(c.Name), c.Pos, func() *plan.Expr {
		if a.macros[m] == nil {
			body, err := sql.ParseExpr(m.Body)
			check(err, 0)
			a.macros[m] = body
		}
		return a.inline(a.macros[m], params, 0)
	})
}

// inline resolves the body of a function, in which the parameters before next are settled.
func (a *analyzer) inline(body ast.Expr, params []variable, next int) *plan.Expr {
	if next == len(params) {
		return a.expr(body, &scope{variables: params})
	}
	if !mayRepeat(body, params[next].name) {
		return a.inline(body, params, next+1)
	}
	return a.let(params[next].value, a.site, func(value *plan.Expr) *plan.Expr {
		params[next].value = value
		return a.inline(body, params, next+1)
	})
}

// mayRepeat reports whether body may evaluate the parameter more than once.
func mayRepeat(body ast.Expr, param string) bool {
	uses := 0
	ast.Walk(body, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.Subquery, *ast.Lambda:
			uses += 2
		case *ast.Column:
			if slices.ContainsFunc(e.Parts, func(part string) bool { return strings.EqualFold(part, param) }) {
				uses++
			}
		}
		return true
	})
	return uses > 1
}
