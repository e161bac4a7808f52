package analyzer

import (
	"slices"
	"strconv"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (a *analyzer) query(q *ast.Query, outer *scope) *relation {
	return a.with(q, outer, func(outer *scope) *relation {
		body := q.Body
		if inner, ok := body.(*ast.Query); ok {
			if inner = unwrap(inner); len(inner.With) == 0 && !hasClauses(inner) {
				body = inner.Body
			}
		}
		var r *relation
		if sel, ok := body.(*ast.Select); ok {
			r = a.selectBlock(sel, q, outer)
		} else {
			r = a.relation(body, outer)
			r.node = sorted(r.node, a.ordering(q, r.columns(), &scope{outer: outer, input: r, clause: orderByClause}))
		}
		if q.Limit != nil || q.Offset != nil {
			r.node = &plan.Limit{Input: r.node, Offset: a.rowCount("OFFSET", q.Offset, 0, outer), Count: a.rowCount("LIMIT", q.Limit, plan.NoLimit, outer)}
		}
		return r
	})
}

// hasClauses reports whether anything follows a query's body.
func hasClauses(q *ast.Query) bool {
	return len(q.OrderBy)+len(q.SortBy)+len(q.DistributeBy) > 0 || q.Limit != nil || q.Offset != nil
}

// unwrap removes the brackets around a query.
func unwrap(q *ast.Query) *ast.Query {
	if inner, ok := q.Body.(*ast.Query); ok && len(q.With) == 0 && !hasClauses(q) {
		return unwrap(inner)
	}
	return q
}

func sorted(n plan.Node, keys []plan.SortKey) plan.Node {
	if len(keys) == 0 {
		return n
	}
	return &plan.Sort{Input: n, Keys: keys}
}

// ordering returns the keys that a query's result is sorted by. The result is treated as one
// partition, so SORT BY orders all of it and DISTRIBUTE BY has nothing to move.
func (a *analyzer) ordering(q *ast.Query, outputs []plan.Column, s *scope) []plan.SortKey {
	a.exprs(q.DistributeBy, s)
	var keys []plan.SortKey
	add := func(e *plan.Expr, k ast.SortKey) {
		keys = append(keys, plan.SortKey{Expr: requireOrderable(e, sqlerr.DatatypeMismatch, k.Expr.Position()), Order: orderOf(k)})
	}
	if q.OrderByAll && schemaOf(outputs).Index("all") < 0 && len(s.input.named("all")) == 0 {
		for _, c := range outputs {
			add(c.Ref(), q.OrderBy[0])
		}
		return keys
	}
	for _, k := range slices.Concat(q.OrderBy, q.SortBy) {
		if i, ok := ordinal(k.Expr, len(outputs), sqlerr.OrderByPosOutOfRange); ok {
			add(outputs[i].Ref(), k)
		} else {
			add(a.expr(k.Expr, s), k)
		}
	}
	return keys
}

func orderOf(k ast.SortKey) vector.Order {
	return vector.Order{Descending: k.Descending, NullsLast: !k.NullsFirst}
}

// ordinal returns the index of the select item that e stands for, if e is a plain integer.
func ordinal(e ast.Expr, items int, outOfRange sqlerr.Class) (index int, ok bool) {
	l, ok := e.(*ast.Literal)
	if !ok || l.Type != types.Int {
		return 0, false
	}
	n, err := strconv.Atoi(l.Text)
	if err != nil || n < 1 || n > items {
		fail(outOfRange, l.Pos, "position %s is not in the select list, which has %d item(s)", l.Text, items)
	}
	return n - 1, true
}

func (a *analyzer) rowCount(clause string, e ast.Expr, absent int64, outer *scope) int64 {
	if e == nil {
		return absent
	}
	value := a.constantIn(e, outer)
	// A parameter may be any integer, since the drivers of Go pass all of them as bigint.
	_, isParameter := e.(*ast.Parameter)
	if value == nil || value.IsNull(0) || value.Type() != types.Int && (!isParameter || !value.Type().IsIntegral()) || value.Int64(0) < 0 {
		fail(sqlerr.InvalidLimitLikeExpression, e.Position(), "%s takes a constant int that is not negative", clause)
	}
	return value.Int64(0)
}
