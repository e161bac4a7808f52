package randomsql

import (
	"fmt"
	"slices"
	"strings"
)

// relation is a query, a name or a FROM clause.
type relation struct {
	sql     string
	columns []expr
	// keys are sets of positions in columns on which hardly any rows agree.
	keys [][]int
}

// as gives a name or a query in parentheses a new alias.
func (g *generator) as(r relation) (_ relation, alias string) {
	g.aliases++
	alias = fmt.Sprint("x", g.aliases)
	r.sql, r.columns = r.sql+" "+alias, slices.Clone(r.columns)
	for i := range r.columns {
		r.columns[i].sql = alias + "." + r.columns[i].sql
	}
	return r, alias
}

func (r relation) nested() relation {
	r.sql = "(" + r.sql + ")"
	return r
}

func (g *generator) table() relation {
	r := relation{sql: tableName(g.IntN(tableCount)), columns: tableColumns}
	for i := range keyColumns {
		r.keys = append(r.keys, []int{i})
	}
	return r
}

// source returns a table, a common table expression or a derived table.
func (g *generator) source(outer []expr, depth int) relation {
	switch {
	case g.defined != nil && g.chance(60):
		return pick(g, g.defined...)
	case depth > 0 && g.chance(40):
		if g.large || g.chance(60) {
			outer = nil
		}
		return g.query(outer, depth-1).nested()
	default:
		return g.table()
	}
}

// keyedSource returns a source that is cheap to join with.
func (g *generator) keyedSource(outer []expr, depth int) relation {
	r := g.source(outer, depth)
	if g.large && (r.keys == nil || g.chance(25)) {
		from, _ := g.as(r)
		keys := sample(g, pick(g, 1, 2, 2, 3), from.columns)
		r = selectList("", append(keys, g.aggregate(from.columns)))
		r.sql += " FROM " + from.sql + " GROUP BY " + commas(texts(keys))
		r.keys = [][]int{firstPositions(len(keys))}
		return r.nested()
	}
	return r
}

func firstPositions(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// from returns a FROM clause, and a hint for its query.
func (g *generator) from(outer []expr, depth int) (_ relation, hint string) {
	left, alias := g.as(g.source(outer, depth))
	aliases, joins := []string{alias}, pick(g, 0, 0, 0, 1, 1, 1, 2, 3)
	if outer != nil || depth == 0 {
		joins /= 2
	}
	for range joins {
		left, alias = g.join(left, outer, depth)
		aliases = append(aliases, alias)
	}
	if joins > 0 && g.chance(40) {
		hint = fill("/*+ $1($2) */ ", pick(g, "BROADCAST", "SHUFFLE_HASH"), pick(g, aliases...))
	}
	return left, hint
}

func (g *generator) join(left relation, outer []expr, depth int) (_ relation, alias string) {
	how := pick(g, "INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
	var right relation
	var on string
	switch {
	case !g.large && depth > 0 && g.chance(12):
		right, alias = g.as(g.query(slices.Concat(left.columns, outer), depth-1).nested())
		how, on, right.sql = pick(g, "INNER", "LEFT"), " ON true", "LATERAL "+right.sql
	case !g.large && g.chance(4):
		right, alias = g.as(g.source(nil, depth))
		how = "CROSS"
	default:
		right, alias = g.as(g.keyedSource(nil, depth))
		terms := g.link(left.columns, right)
		if g.chance(25) {
			s := scope{columns: slices.Concat(left.columns, right.columns)}
			if how == "INNER" {
				s.outer, s.depth = outer, depth
			}
			terms = append(terms, g.predicate(s))
		}
		on = " ON " + strings.Join(terms, " AND ")
	}
	joined := relation{sql: left.sql + " " + how + " JOIN " + right.sql + on, columns: left.columns, keys: left.keys}
	if how != "SEMI" && how != "ANTI" {
		joined.columns, joined.keys = slices.Concat(left.columns, right.columns), nil
	}
	return joined, alias
}

// link returns the terms of a condition between some columns and a relation.
// In a large database they equate one of the relation's keys.
func (g *generator) link(left []expr, right relation) (terms []string) {
	equal := func() string { return pick(g, "=", "=", "=", "=", "IS NOT DISTINCT FROM") }
	if g.large {
		for _, at := range pick(g, right.keys...) {
			c := right.columns[at]
			terms = append(terms, fill("($1 $2 $3)", g.column(left, c.kind), equal(), c.sql))
		}
	}
	for len(terms) == 0 || g.chance(15) {
		operator, k := equal(), pick(g, right.columns...).kind
		if g.chance(20) || g.large && g.chance(70) {
			operator = g.comparison()
		}
		a, b := g.operand(scope{columns: left}, g.comparable(k)), g.column(right.columns, k)
		if g.chance(50) {
			a, b = b, a
		}
		terms = append(terms, fill("($1 $2 $3)", a, operator, b))
	}
	return terms
}

// where returns a WHERE clause, or nothing, with the given terms among its own.
func (g *generator) where(s scope, terms ...string) string {
	for range pick(g, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2) {
		terms = append(terms, g.predicate(s))
	}
	if terms == nil {
		return ""
	}
	return " WHERE " + strings.Join(sample(g, len(terms), terms), " AND ")
}

// block is the FROM and WHERE clauses of a query.
type block struct {
	scope
	hint, clauses string
	keys          [][]int
}

// block returns clauses that are mostly correlated, if there are outer columns.
func (g *generator) block(outer []expr, depth int) block {
	var from relation
	var hint string
	if g.large && outer != nil {
		from, _ = g.as(g.keyedSource(nil, depth))
	} else {
		from, hint = g.from(outer, depth)
	}
	var terms []string
	if outer != nil && g.chance(85) {
		terms = g.link(outer, from)
	}
	s := scope{from.columns, outer, depth}
	return block{s, hint, " FROM " + from.sql + g.where(s, terms...), from.keys}
}

// selecting returns the query that computes the outputs from the block.
func (b block) selecting(quantifier string, outputs ...expr) relation {
	r := selectList(b.hint+quantifier, outputs)
	r.sql += b.clauses
	return r
}

func selectList(prefix string, outputs []expr) (r relation) {
	var items []string
	for i, e := range outputs {
		name := fmt.Sprint("c", i)
		items, r.columns = append(items, e.sql+" AS "+name), append(r.columns, expr{name, e.kind})
	}
	r.sql = "SELECT " + prefix + commas(items)
	return r
}
