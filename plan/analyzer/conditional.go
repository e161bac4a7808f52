package analyzer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

func (a *analyzer) logical(or bool, terms []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	for i, term := range terms {
		if !types.Coercible(term.Type, types.Boolean) {
			fail(sqlerr.DatatypeMismatch, pos, "the operands of AND and OR must be boolean, not %s", term.Type)
		}
		terms[i] = a.cast(term, types.Boolean, pos)
	}
	if or {
		return a.fold(plan.Or(terms...))
	}
	return a.fold(plan.And(terms...))
}

func (a *analyzer) caseExpr(c *ast.Case, s *scope) *plan.Expr {
	var operand *plan.Expr
	if c.Operand != nil {
		operand = a.expr(c.Operand, s)
	}
	var conditions, values []*plan.Expr
	for _, when := range c.Whens {
		conditions, values = append(conditions, a.expr(when.Cond, s)), append(values, a.expr(when.Then, s))
	}
	if values = append(values, plan.Null(types.Null)); c.Else != nil {
		values[len(c.Whens)] = a.expr(c.Else, s)
	}
	if operand == nil {
		return a.choose(conditions, values, c.Pos)
	}
	return a.let(operand, c.Pos, func(operand *plan.Expr) *plan.Expr {
		for i, candidate := range conditions {
			conditions[i] = a.call("=", c.Whens[i].Cond.Position(), operand, candidate)
		}
		return a.choose(conditions, values, c.Pos)
	})
}

// choose returns the value of the first condition that holds. There is one more value, for when none does.
func (a *analyzer) choose(conditions, values []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	e := &plan.Expr{Kind: plan.CaseExpr, Type: a.unify("the branches", pos, values)}
	for i, condition := range conditions {
		e.Args = append(e.Args, requireBoolean(condition, sqlerr.DatatypeMismatch, pos), values[i])
	}
	e.Args = append(e.Args, values[len(conditions)])
	return a.fold(e)
}

func (a *analyzer) ifExpr(args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	if args[0].Type == types.Null {
		args[0] = plan.Null(types.Boolean)
	}
	return a.choose(args[:1], args[1:], pos)
}

// decode is the form of that function which is a CASE where NULL equals NULL.
func (a *analyzer) decode(args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	return a.let(args[0], pos, func(operand *plan.Expr) *plan.Expr {
		var conditions, values []*plan.Expr
		rest := args[1:]
		for ; len(rest) >= 2; rest = rest[2:] {
			conditions, values = append(conditions, a.call("<=>", pos, operand, rest[0])), append(values, rest[1])
		}
		if len(rest) == 0 {
			rest = []*plan.Expr{plan.Null(types.String)}
		}
		return a.choose(conditions, append(values, rest[0]), pos)
	})
}

func (a *analyzer) coalesce(args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	return a.fold(&plan.Expr{Kind: plan.CoalesceExpr, Type: a.unify("the arguments of `coalesce`", pos, args), Args: args})
}

func (a *analyzer) between(args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	defer a.unpadded()()
	return a.let(args[0], pos, func(value *plan.Expr) *plan.Expr {
		return a.logical(false, []*plan.Expr{a.call(">=", pos, value, args[1]), a.call("<=", pos, value, args[2])}, pos)
	})
}

// maxRepeatedSize is the most nodes of an expression that let repeats.
const maxRepeatedSize = 256

// let returns body(value), for a body that may use the value many times. Repeating a value is best
// for the optimizer, but would draw a volatile one again and make nested uses grow exponentially.
// Those are computed once instead, as transform(array(value), x -> body(x))[0].
func (a *analyzer) let(value *plan.Expr, pos sqlerr.Pos, body func(*plan.Expr) *plan.Expr) *plan.Expr {
	size := 0
	if !value.Any(func(e *plan.Expr) bool { size++; return e.Traits.Volatile || size > maxRepeatedSize }) {
		return body(value)
	}
	param := a.newColumn("value", value.Type)
	e := body(param.Ref())
	if hasSubquery(e) && !value.IsVolatile() {
		return substitute(e, map[plan.ColumnID]*plan.Expr{param.ID: value})
	}
	if e.Any(func(e *plan.Expr) bool { return e.Query != nil && columnSet{param.ID: true}.readIn(e.Query) }) {
		fail(sqlerr.UnsupportedFeature, pos, "a random value cannot be passed to a function that uses it in a subquery")
	}
	lambda := &plan.Expr{Kind: plan.LambdaExpr, Type: e.Type, Args: []*plan.Expr{e, param.Ref()}}
	return a.call("get_item", pos, a.call("transform", pos, a.call("array", pos, value), lambda), integer(types.Int, 0))
}
