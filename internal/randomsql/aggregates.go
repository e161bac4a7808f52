package randomsql

import "slices"

// aggregate returns a call of an aggregate function, of any kind.
func (g *generator) aggregate(columns []expr) expr {
	k := pick(g, integer, pick(g, columns...).kind)
	return expr{g.aggregateOf(columns, k, ""), k}
}

// aggregateOf returns an aggregate of a kind, which is a window function if over is not empty.
func (g *generator) aggregateOf(columns []expr, k kind, over string) string {
	s := scope{columns: columns}
	call := func(name string, of kind) string {
		argument := g.operand(s, of)
		if over != "" {
			return name + "(" + argument + ")" + over
		}
		return name + "(" + g.maybe(20, "DISTINCT ") + argument + ")" + g.maybe(15, " FILTER (WHERE "+g.predicate(s)+")")
	}
	switch n := g.IntN(100); {
	case n < 20 && k <= bigint:
		return k.cast("count(*)" + over)
	case n < 40 && k <= bigint:
		return k.cast(call("count", pick(g, columns...).kind))
	case n < 70 && k == integer:
		return k.cast(call("sum", k) + " % 1000003")
	case n < 70 && k == bigint:
		return k.cast(call("sum", integer))
	case n < 25 && k == double:
		return "(CAST(floor(" + call("avg", integer) + " * 4) AS DOUBLE) / 4)"
	case n < 60 && k.addsUp():
		return k.cast(call("sum", k))
	case n < 50 && k == boolean:
		return call(pick(g, "bool_and", "bool_or"), k)
	default:
		return call(pick(g, "min", "max"), k)
	}
}

func (g *generator) aggregates(columns []expr) (list []expr) {
	for range 1 + g.IntN(3) {
		list = append(list, g.aggregate(columns))
	}
	return list
}

func (g *generator) having(columns []expr) string {
	a := g.aggregate(columns)
	return fill("$1 $2 $3", a.sql, g.comparison(), g.literal(a.kind))
}

func (g *generator) grouped(b block) relation {
	keys := sample(g, pick(g, 0, 1, 1, 1, 2, 2, 3), b.columns)
	if len(keys) > 0 && b.outer == nil && g.chance(25) {
		return g.groupingSets(b, keys)
	}
	if len(keys) > 0 && g.chance(25) {
		k := g.kind()
		keys[0] = expr{g.convert(keys[0], k), k}
	}
	r := b.selecting("", append(keys, g.aggregates(b.columns)...)...)
	if len(keys) > 0 {
		r.sql += " GROUP BY " + commas(texts(keys))
		r.keys = [][]int{firstPositions(len(keys))}
	}
	r.sql += g.maybe(20, " HAVING "+g.having(b.columns))
	return r
}

func (g *generator) groupingSets(b block, keys []expr) relation {
	names := texts(keys)
	sets := []string{"(" + commas(names) + ")"}
	for range 1 + g.IntN(3) {
		sets = append(sets, "("+commas(sample(g, g.IntN(len(names)+1), names))+")")
	}
	outputs := slices.Concat(keys, g.aggregates(b.columns))
	if g.chance(50) {
		outputs = append(outputs, expr{integer.cast("grouping(" + pick(g, names...) + ")"), integer})
	}
	r := b.selecting("", outputs...)
	// Over no rows, DuckDB has a row for the empty set and Spark has none.
	r.sql += fill(" GROUP BY "+pick(g, "ROLLUP ($1)", "CUBE ($1)", "GROUPING SETS ($2)")+" HAVING count(*) > 0", commas(names), commas(sets))
	return r
}
