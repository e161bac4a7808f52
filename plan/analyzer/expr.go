package analyzer

import (
	"errors"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// expr resolves an expression. If it is constant and can be evaluated, the result is a literal.
func (a *analyzer) expr(e ast.Expr, s *scope) *plan.Expr {
	if key := a.shadowedKey(e, s); key != nil {
		return key
	}
	switch e := e.(type) {
	case *ast.Literal:
		return a.literal(e)
	case *ast.Parameter:
		return a.parameter(e)
	case *ast.Column:
		return a.column(e, s)
	case *ast.Identifier:
		return a.column(a.identifier(e), s)
	case *ast.Alias:
		return a.expr(e.Expr, s)
	case *ast.Call:
		return a.functionCall(e, s)
	case *ast.Logical:
		return a.logical(e.Or, a.exprs(e.Args, s), e.Pos)
	case *ast.Cast:
		return a.explicitCast(e, s)
	case *ast.Case:
		return a.caseExpr(e, s)
	case *ast.In:
		return a.call("in", e.Pos, append([]*plan.Expr{a.expr(e.Value, s)}, a.starredExprs(e.List, s)...)...)
	case *ast.Subquery:
		return a.subquery(e, s)
	case *ast.Subscript:
		return a.subscript(a.expr(e.Base, s), a.expr(e.Index, s), e.Pos)
	case *ast.Field:
		return a.field(a.expr(e.Base, s), e.Name, e.Pos)
	case *ast.Star:
		fail(sqlerr.InvalidUsageOfStarOrRegex, e.Pos, "* cannot stand for columns here; list them")
	case *ast.Lambda:
		fail(sqlerr.InvalidLambdaFunctionCall, e.Pos, "a lambda can only be an argument of a higher-order function")
	default:
		fail(sqlerr.NamedParametersNotSupported, e.Position(), "arguments cannot be named here")
	}
	return nil
}

func (a *analyzer) exprs(list []ast.Expr, s *scope) []*plan.Expr {
	exprs := make([]*plan.Expr, len(list))
	for i, e := range list {
		exprs[i] = a.expr(e, s)
	}
	return exprs
}

// starredExprs is exprs for a list in which * may stand for several values.
func (a *analyzer) starredExprs(list []ast.Expr, s *scope) []*plan.Expr {
	exprs := make([]*plan.Expr, 0, len(list))
	for _, e := range list {
		if star, ok := e.(*ast.Star); ok {
			exprs = append(exprs, valuesOf(a.star(star, s))...)
		} else {
			exprs = append(exprs, a.expr(e, s))
		}
	}
	return exprs
}

// call applies a scalar function of the registry.
func (a *analyzer) call(name string, pos sqlerr.Pos, args ...*plan.Expr) *plan.Expr {
	return a.bind(&function.Call{Name: name, Args: plan.FunctionArgs(args)}, args, pos)
}

func (a *analyzer) bind(call *function.Call, args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	if padded := a.padChars(call.Name, args); !slices.Equal(padded, args) {
		args, call.Args = padded, plan.FunctionArgs(padded)
	}
	e, err := a.Context.Bind(call, args)
	check(err, pos)
	e.Pos = a.position(pos)
	return a.fold(e)
}

// fold evaluates an expression over literals. One that fails stays, to fail only if a row reaches it.
func (a *analyzer) fold(e *plan.Expr) *plan.Expr {
	if e.Traits.Volatile || slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return arg.Kind != plan.LiteralExpr }) {
		return e
	}
	value, err := eval.Constant(a.Context, e)
	if err != nil {
		return e
	}
	return folded(value)
}

func folded(value *vector.Vector) *plan.Expr {
	e := plan.Literal(value)
	e.Folded = true
	return e
}

// constant returns the value of e, or nil if it depends on rows or on chance.
func (a *analyzer) constant(e *plan.Expr) *vector.Vector {
	if e.Kind == plan.LiteralExpr {
		return e.Value
	}
	if e.IsVolatile() || hasSubquery(e) || len(e.Columns()) > 0 {
		return nil
	}
	value, err := eval.Constant(a.Context, e)
	check(err, e.Pos)
	return value
}

// constantIn resolves an expression where no columns are in reach. It is nil if e is not a constant.
func (a *analyzer) constantIn(e ast.Expr, outer *scope) *vector.Vector {
	resolved, err := attempt(func() *plan.Expr { return a.expr(e, &scope{outer: outer}) })
	if errors.Is(err, sqlerr.UnresolvedColumn) {
		return nil
	}
	check(err, e.Position())
	return a.constant(resolved)
}

// cast inserts a cast that the rules of coercion ask for.
func (a *analyzer) cast(e *plan.Expr, to types.Type, pos sqlerr.Pos) *plan.Expr {
	cast, err := a.Context.Cast(e, to)
	check(err, pos)
	if cast != e {
		cast.Pos = a.position(pos)
	}
	return cast
}

func (a *analyzer) explicitCast(c *ast.Cast, s *scope) *plan.Expr {
	args := []*plan.Expr{a.expr(c.Expr, s)}
	if args[0].Type == c.Type && args[0].Kind != plan.LiteralExpr {
		return args[0]
	}
	call := &function.Call{Name: "cast", Args: plan.FunctionArgs(args), Target: c.Type}
	if c.Try {
		call.Name = "try_cast"
	}
	return a.bind(call, args, c.Pos)
}

// unify casts expressions to their common type, in place.
func (a *analyzer) unify(what string, pos sqlerr.Pos, exprs []*plan.Expr) types.Type {
	common := types.Null
	for _, e := range exprs {
		wider, ok := types.Common(common, e.Type)
		if !ok {
			fail(sqlerr.DatatypeMismatch, pos, "%s have no common type: %s and %s", what, common, e.Type)
		}
		common = wider
	}
	for i, e := range exprs {
		exprs[i] = a.cast(e, common, pos)
	}
	return common
}

// condition resolves an expression that must be boolean as it stands.
func (a *analyzer) condition(e ast.Expr, s *scope, otherwise sqlerr.Class) *plan.Expr {
	return requireBoolean(a.expr(e, s), otherwise, e.Position())
}

func requireBoolean(e *plan.Expr, otherwise sqlerr.Class, pos sqlerr.Pos) *plan.Expr {
	if e.Type != types.Boolean {
		fail(otherwise, pos, "a condition must be boolean, not %s", e.Type)
	}
	return e
}

func requireOrderable(e *plan.Expr, otherwise sqlerr.Class, pos sqlerr.Pos) *plan.Expr {
	if !e.Type.IsOrderable() {
		fail(otherwise, pos, "values of type %s cannot be compared", e.Type)
	}
	return e
}

// identifier returns the column that IDENTIFIER(...) spells.
func (a *analyzer) identifier(id *ast.Identifier) *ast.Column {
	return &ast.Column{Pos: id.Pos, Parts: a.nameFrom(id.Name)}
}

// nameFrom returns the dotted name that a constant string spells.
func (a *analyzer) nameFrom(e ast.Expr) []string {
	value := a.constantIn(e, nil)
	if value == nil || value.Type() != types.String || value.IsNull(0) {
		fail(sqlerr.NotAConstantString, e.Position(), "IDENTIFIER takes a constant string")
	}
	return expand(a, "IDENTIFIER", e.Position(), func() []string {
		parts, err := sql.ParseName(value.Text(0))
		check(err, 0)
		return parts
	})
}
