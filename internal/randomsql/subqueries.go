package randomsql

import "slices"

// inner returns the clauses of a subquery of an expression.
func (g *generator) inner(s scope) block {
	var outer []expr
	if g.chance(70) {
		outer = s.columns
		if !g.large {
			outer = slices.Concat(outer, s.outer)
		}
	}
	return g.block(outer, s.depth-1)
}

func (g *generator) scalarSubquery(s scope, k kind) string {
	b := g.inner(s)
	if g.chance(20) {
		r := b.selecting("", expr{g.column(b.columns, k), k})
		return fill("($1$2 LIMIT 1$3)", r.sql, g.orderByAll(r), g.maybe(20, " OFFSET 1"))
	}
	value := g.aggregateOf(b.columns, k, "")
	if g.chance(15) {
		value = fill("coalesce($1, $2)", value, g.literal(k))
	}
	return "(" + b.selecting("", expr{value, k}).sql + g.maybe(10, " HAVING count(*) < 3") + ")"
}

func (g *generator) subqueryTest(s scope) string {
	b, not := g.inner(s), g.maybe(50, "NOT ")
	if g.chance(45) {
		grouping := g.maybe(10, " GROUP BY "+pick(g, b.columns...).sql+" HAVING count(*) > 1")
		return fill("($1EXISTS ($2$3))", not, b.selecting("", expr{"1", integer}).sql, grouping)
	}
	k := pick(g, b.columns...).kind
	list := b.selecting("", expr{g.operand(b.local(), k), k})
	return fill("($1 $2IN ($3))", g.operand(s.local(), k), not, list.sql)
}
