package randomsql

import "slices"

// expr is the text of an expression that needs no more parentheses.
type expr struct {
	sql  string
	kind kind
}

func texts(exprs []expr) []string {
	var list []string
	for _, e := range exprs {
		list = append(list, e.sql)
	}
	return list
}

// scope is what an expression may use.
type scope struct {
	columns []expr
	// outer is the columns of the enclosing queries.
	outer []expr
	// depth is how many levels of queries may yet be nested.
	depth int
}

// local allows only the query's own columns, and no subquery.
func (s scope) local() scope { return scope{columns: s.columns} }

// column returns one of the columns, converted if none is of the kind.
func (g *generator) column(columns []expr, k kind) string {
	fitting := slices.DeleteFunc(slices.Clone(columns), func(c expr) bool { return c.kind != k })
	if len(fitting) > 0 {
		return pick(g, fitting...).sql
	}
	return g.convert(pick(g, columns...), k)
}

func (g *generator) convert(e expr, to kind) string {
	number := fill(pick(g, kinds[e.kind].toInteger...), e.sql)
	if to == integer {
		return number
	}
	return fill(pick(g, kinds[to].ofInteger...), "("+number+" % 100000)")
}

// operand returns a column, or at times something computed.
func (g *generator) operand(s scope, k kind) string {
	switch {
	case g.chance(22):
		return g.computed(s, k)
	case s.outer != nil && !g.large && g.chance(12):
		return g.column(s.outer, k)
	default:
		return g.column(s.columns, k)
	}
}

// argument returns an operand or a constant.
func (g *generator) argument(s scope, k kind) string {
	switch {
	case g.chance(3):
		return k.cast("NULL")
	case g.chance(40):
		return g.literal(k)
	default:
		return g.operand(s, k)
	}
}

func (g *generator) computed(s scope, k kind) string {
	switch n := g.IntN(100); {
	case n < 25 && s.depth > 0:
		return g.scalarSubquery(s, k)
	case k == boolean && n < 70:
		return g.predicate(s)
	case n < 50:
		return fill(pick(g, kinds[k].operators...), g.operand(s, k), g.argument(s, k))
	case n < 65:
		template := pick(g, "coalesce($1, $2)", "coalesce($1, $2)", "nullif($1, $2)", "greatest($1, $2)", "least($1, $2)")
		return fill(template, g.operand(s, k), g.argument(s, k))
	case n < 88:
		return g.conditional(s, k)
	default:
		return g.convert(pick(g, s.columns...), k)
	}
}

func (g *generator) conditional(s scope, k kind) string {
	head, test := "CASE", func() string { return g.predicate(s) }
	if c := pick(g, s.columns...); g.chance(25) {
		head, test = "CASE "+c.sql, func() string { return g.literal(c.kind) }
	}
	for range pick(g, 1, 1, 2) {
		head += " WHEN " + test() + " THEN " + g.argument(s, k)
	}
	return head + g.maybe(65, " ELSE "+g.argument(s, k)) + " END"
}

func (g *generator) comparison() string {
	return pick(g, "=", "<", "<=", "<=", ">", ">=", ">=", "<>", "<>", "IS DISTINCT FROM", "IS NOT DISTINCT FROM")
}

// families are sets of kinds that compare with each other exactly.
var families = [][]kind{
	{tinyint, smallint, integer, bigint, decimal, wide}, {smallint, integer, double}, {float, double}, {date, timestamp},
}

// comparable returns a kind that compares with k exactly.
func (g *generator) comparable(k kind) kind {
	if g.chance(20) {
		for _, family := range sample(g, len(families), families) {
			if slices.Contains(family, k) {
				return pick(g, family...)
			}
		}
	}
	return k
}

func (g *generator) predicate(s scope) string {
	if s.depth > 0 && g.chance(25) {
		return g.subqueryTest(s)
	}
	k := pick(g, s.columns...).kind
	left, not := g.operand(s, k), g.maybe(60, "NOT ")
	switch n := g.IntN(100); {
	case n < 10 && k == text:
		return fill("($1 $2LIKE '$3')", left, not, pick(g, "a%", "%1", "%b%", "_", "a%2", "%1_3%"))
	case n < 25 && k == boolean:
		return fill(pick(g, "$1", "($1 IS $2TRUE)", "($1 IS $2FALSE)"), left, not)
	case n < 45:
		right := g.argument(s, g.comparable(k))
		if right == left && g.chance(90) {
			right = g.literal(k)
		}
		return fill("($1 $2 $3)", left, g.comparison(), right)
	case n < 55:
		return fill("($1 IS $2NULL)", left, not)
	case n < 63 && k < list:
		return fill("($1 $2BETWEEN $3 AND $4)", left, not, g.literal(k), g.argument(s, k))
	case n < 73:
		list := []string{g.argument(s, k)}
		for range pick(g, 0, 1, 2, 3, 12) {
			list = append(list, g.literal(k))
		}
		return fill("($1 $2IN ($3$4))", left, not, commas(list), g.maybe(8, ", NULL"))
	case n < 78:
		return "(NOT " + g.predicate(s) + ")"
	case n < 81:
		return fill("($1 AND $2 OR $3 AND $1)", g.predicate(s.local()), g.predicate(s), g.predicate(s))
	default:
		return fill("($1 $2 $3)", g.predicate(s), pick(g, "OR", "OR", "OR", "AND"), g.predicate(s))
	}
}
