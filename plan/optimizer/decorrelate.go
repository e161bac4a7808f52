package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// decorrelate turns subqueries into joins, innermost first, and frees the right side of every join from
// its left (see unnest.go). A scalar or EXISTS subquery that depends on no row becomes a definition.
func decorrelate(o *optimizer) {
	d := &decorrelator{o, map[plan.Node]*plan.Expr{}}
	eachNode(func(_ *optimizer, n plan.Node) plan.Node { return d.node(n) })(o)
}

type decorrelator struct {
	*optimizer
	// met has the queries seen so far, with their value if they were lifted. An alias or a BETWEEN
	// puts one query in several places.
	met map[plan.Node]*plan.Expr
}

func isSubquery(e *plan.Expr) bool  { return e.Query != nil }
func hasSubquery(e *plan.Expr) bool { return e.Any(isSubquery) }

func (d *decorrelator) node(n plan.Node) plan.Node {
	join, isJoin := n.(*plan.Join)
	if !hasExpr(n, isSubquery) {
		if isJoin && join.Lateral {
			return restore(d.unnest(join), n.Output())
		}
		return n
	}
	if isJoin {
		return restore(d.join(join), n.Output())
	}
	if f, ok := n.(*plan.Filter); ok {
		return restore(d.filter(f.Input, termsOf(f.Condition)), n.Output())
	}
	h := host{decorrelator: d, input: plan.Inputs(n)[0]}
	rewritten := plan.MapExprs(n, h.extract)
	return restore(withInputs(rewritten, h.input), n.Output())
}

// filter applies the plain terms first, so that subqueries are computed for as few rows as may be.
func (d *decorrelator) filter(input plan.Node, terms []*plan.Expr) plan.Node {
	var plain []*plan.Expr
	var r router
	for _, term := range terms {
		if !hasSubquery(term) && r.mayPassJoin(term) && (len(r.held) == 0 || !term.IsVolatile()) {
			plain = append(plain, term)
		} else {
			r.hold(term)
		}
	}
	h := host{decorrelator: d, input: filter(input, plain)}
	for _, term := range r.held {
		term = h.extract(term)
		h.input = filter(h.input, termsOf(term))
	}
	return h.input
}

// join computes each subquery of a condition on the side that it depends on. If one depends on both,
// the condition becomes a filter in a lateral right side.
func (d *decorrelator) join(n *plan.Join) plan.Node {
	terms := termsOf(n.Condition)
	if n.Kind == plan.InnerJoin {
		return d.filter(d.unnest(changed(n, func(n *plan.Join) { n.Condition = nil })), terms)
	}
	reads := func(e *plan.Expr, side plan.Node) bool {
		return freeColumns(&plan.Filter{Input: &plan.Values{}, Condition: e}).intersects(d.output(side))
	}
	if hasExpr(n, func(e *plan.Expr) bool { return isSubquery(e) && reads(e, n.Left) && reads(e, n.Right) }) {
		if n.Kind == plan.FullJoin {
			d.fail(sqlerr.UnsupportedFeature.New("a subquery in the condition of a FULL JOIN cannot refer to both sides"))
			return n
		}
		return d.unnest(changed(n, func(n *plan.Join) { n.Right, n.Condition = d.filter(n.Right, terms), nil }))
	}
	left, right := host{decorrelator: d, input: n.Left}, host{decorrelator: d, input: n.Right}
	var extract func(e *plan.Expr) *plan.Expr
	extract = func(e *plan.Expr) *plan.Expr {
		switch {
		case !isSubquery(e):
			return e.MapArgs(extract)
		case reads(e, n.Left):
			return left.extract(e)
		default:
			return right.extract(e)
		}
	}
	rewritten := plan.MapExprs(n, extract).(*plan.Join)
	return d.unnest(changed(rewritten, func(n *plan.Join) { n.Left, n.Right = left.input, right.input }))
}

// host is the input of a node with subqueries. It grows by a join for each of them.
type host struct {
	*decorrelator
	input              plan.Node
	subqueries, values []*plan.Expr
}

// extract replaces the subqueries in e by columns that it adds to the input.
func (h *host) extract(e *plan.Expr) *plan.Expr {
	return e.Rewrite(func(e *plan.Expr) *plan.Expr {
		if !isSubquery(e) {
			return e
		}
		if i := slices.IndexFunc(h.subqueries, e.Equal); i >= 0 {
			return h.values[i]
		}
		value := h.value(e)
		h.subqueries, h.values = append(h.subqueries, e), append(h.values, value)
		return value
	})
}

func (h *host) value(e *plan.Expr) *plan.Expr {
	query := e.Query
	if value, again := h.met[query]; value != nil {
		return value
	} else if again {
		query = h.clone(query)
	}
	h.met[e.Query] = nil
	query = bottomUp(query, h.node)
	switch closed := h.isClosed(query); {
	case e.Kind == plan.InSubquery:
		columns := query.Output()
		tests := make([]*plan.Expr, len(columns))
		for i, c := range columns {
			tests[i] = h.call("=", e.Args[i], c.Ref())
		}
		return h.mark(query, plan.And(tests...))
	case e.Kind == plan.ExistsSubquery && closed:
		h.met[e.Query] = h.exists(query)
	case e.Kind == plan.ExistsSubquery:
		return h.mark(anyRows(query), nil)
	case closed:
		h.met[e.Query] = h.subquery(query)
	default:
		return h.scalar(query)
	}
	return h.met[e.Query]
}

func (h *host) mark(query plan.Node, test *plan.Expr) *plan.Expr {
	mark := h.IDs.Column("mark", types.Boolean)
	h.input = h.unnest(&plan.Join{Kind: plan.MarkJoin, Left: h.input, Right: query, Mark: mark, Test: test})
	return mark.Ref()
}

func (h *host) scalar(query plan.Node) *plan.Expr {
	value := query.Output()[0].Ref()
	// What is computed from the one row stays in the expression, under any CASE that guards it.
	for isOneRow(query) && is[*plan.Project](query) && !isVolatileNode(query) {
		project := query.(*plan.Project)
		value, query = substitutionOf(project.Items).apply(value), project.Input
	}
	h.input = h.unnest(&plan.Join{Kind: plan.SingleJoin, Left: h.input, Right: query})
	return value
}

// exists returns whether a query that depends on no row has a row.
func (o *optimizer) exists(query plan.Node) *plan.Expr {
	first := &plan.Limit{Input: anyRows(query), Count: 1}
	return o.call("isnotnull", o.subquery(&plan.Project{Input: first, Items: []plan.Named{o.named("exists", plan.Bool(true))}}))
}

// anyRows strips the nodes that have no bearing on whether n has a row.
func anyRows(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project, *plan.Sort, *plan.Window:
		return anyRows(plan.Inputs(n)[0])
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return &plan.Values{Rows: 1}
		}
		return anyRows(n.Input)
	case *plan.Limit:
		if n.Offset == 0 && n.Count != 0 {
			return anyRows(n.Input)
		}
	}
	return n
}
