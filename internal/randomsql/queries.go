package randomsql

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) statement() Query {
	g.aliases, g.defined = 0, nil
	var definitions []string
	with := "WITH "
	count := pick(g, 0, 0, 0, 0, 0, 1, 1, 2)
	for i := range count {
		r, name := g.query(nil, g.IntN(2)), fmt.Sprint("w", i)
		if count == 1 && g.chance(35) {
			r, with = g.recursive("r"), "WITH RECURSIVE "
			definitions = append(definitions, "r AS ("+r.sql+")")
			r.sql = "SELECT * FROM r"
			if !g.large { // each round may multiply the rows, and so may each join with them
				r.sql += " ORDER BY " + strings.Join(texts(r.columns), " DESC, ") + " LIMIT 40"
			}
		}
		definitions = append(definitions, name+" AS ("+r.sql+")")
		r.sql = name
		g.defined = append(g.defined, r)
	}
	if with += commas(definitions) + " "; definitions == nil {
		with = ""
	}
	r := g.unsorted(nil, pick(g, 1, 1, 2, 2, 3))
	switch {
	case g.large && g.chance(75):
		return Query{Text: with + g.digest(r)}
	case g.large && g.chance(90):
		return Query{Text: with + r.sql + g.orderByAll(r) + g.limit(), Ordered: true}
	case g.chance(30):
		return Query{Text: with + r.sql + g.orderByAll(r) + g.maybe(50, g.limit()), Ordered: true}
	default:
		return Query{Text: with + r.sql}
	}
}

// recursive returns a definition that joins its own rows with a relation, for a few rounds.
func (g *generator) recursive(name string) relation {
	b := g.block(nil, 0)
	first := []expr{{"0", integer}}
	for _, c := range sample(g, 1+g.IntN(3), b.columns) {
		first = append(first, expr{c.kind.cast(c.sql), c.kind})
	}
	anchor := b.selecting("", first...)
	previous, _ := g.as(relation{sql: name, columns: anchor.columns})
	other, _ := g.as(g.keyedSource(nil, 1))
	s, round := scope{columns: slices.Concat(previous.columns, other.columns)}, previous.columns[0].sql
	outputs := []expr{{round + " + 1", integer}}
	for _, c := range anchor.columns[1:] {
		outputs = append(outputs, expr{c.kind.cast(g.operand(s, c.kind)), c.kind})
	}
	step := fill("$1 FROM $2 $3 JOIN $4 ON $5$6", selectList("", outputs).sql, previous.sql, pick(g, "INNER", "LEFT"), other.sql,
		strings.Join(g.link(previous.columns, other), " AND "), g.where(s, fmt.Sprint(round, " < ", 1+g.IntN(2))))
	return relation{sql: anchor.sql + " UNION ALL " + step, columns: anchor.columns}
}

// digest returns a query that sums up many rows in one.
func (g *generator) digest(r relation) string {
	r, _ = g.as(r.nested())
	hash := bigint.cast("1")
	for _, c := range r.columns {
		hash = fill("($1 * 8191 + coalesce($2, 77)) % 1000000007", hash, fill(kinds[c.kind].toInteger[0], c.sql))
	}
	return fill("SELECT count(*), CAST(sum(h * h % 1000003) AS BIGINT) FROM (SELECT $1 AS h FROM $2) hashed", hash, r.sql)
}

func (g *generator) query(outer []expr, depth int) relation {
	r := g.unsorted(outer, depth)
	if g.chance(12) {
		r.sql += g.orderByAll(r) + g.limit()
	}
	return r
}

func (g *generator) unsorted(outer []expr, depth int) relation {
	switch n := g.IntN(100); {
	case n < 12:
		return g.setOperation(outer, depth)
	case n < 40:
		return g.grouped(g.block(outer, depth))
	case n < 56:
		return g.windowed(g.block(outer, depth))
	default:
		return g.projected(g.block(outer, depth))
	}
}

func (g *generator) projected(b block) relation {
	var outputs []expr
	var keys [][]int
	if b.keys != nil && g.chance(50) {
		for _, at := range pick(g, b.keys...) {
			outputs = append(outputs, b.columns[at])
		}
		keys = [][]int{firstPositions(len(outputs))}
	}
	for range 1 + g.IntN(4) {
		e := pick(g, b.columns...)
		if g.chance(30) {
			e.kind = pick(g, e.kind, e.kind, boolean)
			e.sql = g.computed(b.scope, e.kind)
		} else if g.chance(4) {
			e.sql = g.literal(e.kind)
		}
		outputs = append(outputs, e)
	}
	if g.chance(10) {
		return b.selecting("", append(outputs, expr{"explode(" + g.column(b.columns, list) + ")", integer})...)
	}
	r := b.selecting(g.maybe(15, "DISTINCT "), outputs...)
	r.keys = keys
	return r
}

func (g *generator) setOperation(outer []expr, depth int) relation {
	left := g.query(outer, max(depth-1, 0))
	operator := pick(g, "UNION ALL", "UNION ALL", "UNION ALL", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
	if operator != "UNION ALL" && len(left.columns) > 1 && g.chance(85) { // unrelated rows would seldom be equal
		same, _ := g.as(left.nested())
		right := selectList("", same.columns).sql + " FROM " + same.sql + " WHERE " + g.predicate(scope{columns: same.columns})
		return relation{sql: fill("($1) $2 ($3)", left.sql, operator, right), columns: left.columns}
	}
	b := g.block(outer, max(depth-1, 0))
	outputs := slices.Clone(left.columns)
	for i, c := range outputs {
		outputs[i].sql = g.operand(b.scope, c.kind)
	}
	return relation{sql: fill("($1) $2 ($3)", left.sql, operator, b.selecting("", outputs...).sql), columns: left.columns}
}

func (g *generator) orderBy(keys []string) string {
	var items []string
	for _, key := range keys {
		items = append(items, key+g.maybe(40, " DESC")+g.maybe(30, pick(g, " NULLS FIRST", " NULLS LAST")))
	}
	return " ORDER BY " + commas(items)
}

func (g *generator) orderByAll(r relation) string {
	return g.orderBy(sample(g, len(r.columns), texts(r.columns)))
}

func (g *generator) limit() string {
	rows := pick(g, 1, 2, 3, 5, 10, g.IntN(4))
	if g.large {
		rows = pick(g, rows, 100, 3000)
	}
	return fmt.Sprint(" LIMIT ", rows) + g.maybe(25, fmt.Sprint(" OFFSET ", g.distance()))
}
