package randomsql

import (
	"fmt"
	"slices"
)

// windowed returns some columns beside window functions of them. At most one of the functions tells
// peers apart, and it sorts by all of the columns, so the rows that tie for it are interchangeable.
func (g *generator) windowed(b block) relation {
	columns := sample(g, 2+g.IntN(3), b.columns)
	outputs := slices.Clone(columns)
	if g.chance(65) {
		outputs = append(outputs, g.positional(columns))
	}
	for len(outputs) == len(columns) || g.chance(30) {
		outputs = append(outputs, g.overPeers(columns))
	}
	return b.selecting("", outputs...)
}

func (g *generator) over(columns, order []expr, frame string) string {
	var clauses string
	if partition := sample(g, pick(g, 0, 1, 1, 2), columns); len(partition) > 0 {
		clauses = "PARTITION BY " + commas(texts(partition))
	}
	if len(order) > 0 {
		clauses += g.orderBy(texts(order))
	}
	return " OVER (" + clauses + frame + ")"
}

// positional returns a function that depends on the position of each row.
func (g *generator) positional(columns []expr) expr {
	order, c := sample(g, len(columns), columns), pick(g, columns...)
	switch n := g.IntN(100); {
	case n < 20:
		return expr{integer.cast(pick(g, "row_number()", "row_number()", "ntile(3)", "ntile(7)") + g.over(columns, order, "")), integer}
	case n < 35:
		call := fill("$1($2, $3$4)", pick(g, "lag", "lead"), c.sql, g.distance(), g.maybe(40, ", "+g.literal(c.kind)))
		return expr{call + g.over(columns, order, ""), c.kind}
	case n < 55:
		call := fill(pick(g, "first_value($1)", "last_value($1)", "nth_value($1, 2)"), c.sql)
		return expr{call + g.over(columns, order, g.frame("ROWS", true)), c.kind}
	default:
		return expr{g.aggregateOf(columns, c.kind, g.over(columns, order, g.frame("ROWS", true))), c.kind}
	}
}

// overPeers returns a function that gives the same value to rows that tie.
func (g *generator) overPeers(columns []expr) expr {
	order, frame := sample(g, pick(g, 1, 1, 2), columns), ""
	switch n := g.IntN(100); {
	case n < 20:
		return expr{integer.cast(pick(g, "rank()", "dense_rank()") + g.over(columns, order, "")), integer}
	case n < 28:
		return expr{integer.cast("floor(64 * " + pick(g, "percent_rank()", "cume_dist()") + g.over(columns, order, "") + ")"), integer}
	case n < 42:
		order = nil
	case n < 65:
		k := pick(g, integer, integer, decimal)
		order, frame = []expr{{g.column(columns, k), k}}, g.frame("RANGE", true)
	case n < 85:
		frame = g.frame("RANGE", false)
	}
	k := pick(g, columns...).kind
	return expr{g.aggregateOf(columns, k, g.over(columns, order, frame)), k}
}

func (g *generator) distance() int {
	if g.large && g.chance(50) {
		return pick(g, 17, 300, 5000, 70000)
	}
	return pick(g, 0, 1, 1, 2, 3, 8)
}

// frame returns a frame that does not end before it starts.
func (g *generator) frame(unit string, offsets bool) string {
	var bounds [2]int
	if offsets {
		bounds = [2]int{g.distance() * pick(g, -1, -1, 1), g.distance() * pick(g, -1, 1, 1)}
	}
	bound := func(offset int, unbounded string) string {
		switch {
		case g.chance(25):
			return "UNBOUNDED " + unbounded
		case offset < 0:
			return fmt.Sprint(-offset, " PRECEDING")
		case offset > 0:
			return fmt.Sprint(offset, " FOLLOWING")
		default:
			return "CURRENT ROW"
		}
	}
	return fill(" $1 BETWEEN $2 AND $3", unit, bound(slices.Min(bounds[:]), "PRECEDING"), bound(slices.Max(bounds[:]), "FOLLOWING"))
}
