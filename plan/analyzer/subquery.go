package analyzer

import (
	"reflect"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// listedSubquery is a subquery in a select list, with its plan.
type listedSubquery struct {
	syntax *ast.Subquery
	expr   *plan.Expr
}

// subquery resolves a subquery. One that GROUP BY repeats from the select list gets the same plan,
// so that the item is seen to be the key.
func (a *analyzer) subquery(q *ast.Subquery, s *scope) *plan.Expr {
	if s.clause == groupByClause {
		for _, listed := range s.block.subqueries {
			if sameSyntax(reflect.ValueOf(listed.syntax), reflect.ValueOf(q)) {
				return listed.expr
			}
		}
	}
	e := a.planSubquery(q, s)
	if s.clause == selectClause && !s.inAggregate {
		s.block.subqueries = append(s.block.subqueries, listedSubquery{q, e})
	}
	return e
}

func (a *analyzer) planSubquery(q *ast.Subquery, s *scope) *plan.Expr {
	if s.inLambda {
		fail(sqlerr.UnsupportedSubqueryExpressionCategory, q.Pos, "a lambda cannot contain a subquery")
	}
	r := a.query(q.Query, s)
	e := &plan.Expr{Kind: plan.ExistsSubquery, Type: types.Boolean, Pos: a.position(q.Pos)}
	columns := r.types()
	switch q.Kind {
	case ast.ExistsSubquery:
	case ast.ScalarSubquery:
		if len(columns) != 1 {
			fail(sqlerr.InvalidSubqueryExpression, q.Pos, "a subquery used as a value must have one column, not %d", len(columns))
		}
		e.Kind, e.Type = plan.ScalarSubquery, columns[0]
	case ast.InSubquery:
		e.Kind, e.Args = plan.InSubquery, a.exprs(q.Values, s)
		if len(e.Args) != len(columns) {
			fail(sqlerr.DatatypeMismatch, q.Pos, "IN has %d value(s) on its left but a subquery of %d column(s)", len(e.Args), len(columns))
		}
		for i, arg := range e.Args {
			if sameShape(arg.Type, columns[i]) {
				columns[i] = arg.Type
			}
			sides := []*plan.Expr{arg, plan.Null(columns[i])}
			columns[i] = a.unify("the sides of IN", q.Pos, sides)
			e.Args[i] = requireOrderable(sides[0], sqlerr.DatatypeMismatch, q.Pos)
		}
	}
	e.Query = a.conform(r, columns, q.Pos)
	return e
}
