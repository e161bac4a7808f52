package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
)

// definition is a plan that runs once for the whole query, and that [plan.Shared] nodes read. Holding
// these apart means that rules meet no With node and need not look inside expressions for plans.
type definition struct {
	id   plan.SharedID
	name string
	plan plan.Node
	// subquery is set for a scalar subquery, whose Query is a Shared node until the plan is assembled.
	subquery bool
	// pinned is set if all readers must see the very same rows, which two runs might not give.
	pinned bool
}

func (o *optimizer) define(name string, n plan.Node) *definition {
	d := &definition{id: o.IDs.Shared(), name: name, plan: n}
	o.definitions[d.id] = d
	return d
}

// read returns a reader of some of d's columns, under the given ones.
func (d *definition) read(sources, as []plan.Column) *plan.Shared {
	return &plan.Shared{ID: d.id, Name: d.name, Columns: as, Sources: idsOf(sources)}
}

// share makes n a definition, and returns a reader with n's columns to take its place.
func (o *optimizer) share(name string, n plan.Node) (*definition, plan.Node) {
	d := o.define(name, o.clone(n))
	return d, d.read(unique(d.plan.Output()), unique(n.Output()))
}

// subquery returns the value of a query that depends on no row.
func (o *optimizer) subquery(query plan.Node) *plan.Expr {
	d := o.define("subquery", query)
	d.subquery = true
	columns := query.Output()
	return &plan.Expr{Kind: plan.ScalarSubquery, Type: columns[0].Type, Query: d.read(columns, o.fresh(columns))}
}

// definitionOf returns the definition that n reads, or nil if it is no reader of one.
func (o *optimizer) definitionOf(n plan.Node) *definition {
	if shared, ok := n.(*plan.Shared); ok {
		return o.definitions[shared.ID]
	}
	return nil
}

// isLifted reports whether the Query of an expression stands for a definition.
func (o *optimizer) isLifted(query plan.Node) bool {
	d := o.definitionOf(query)
	return d != nil && d.subquery
}

// ordered returns the definitions that are in use, each after those that it reads.
func (o *optimizer) ordered() []*definition {
	if len(o.definitions) == 0 {
		return nil
	}
	var order []*definition
	seen := map[*definition]bool{}
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		if d := o.definitionOf(n); d != nil && !seen[d] {
			seen[d] = true
			plan.Walk(d.plan, visit)
			order = append(order, d)
		}
	}
	plan.Walk(o.body, visit)
	return order
}

// walk calls f with every node of the body and of the definitions in use.
func (o *optimizer) walk(f func(plan.Node)) {
	for _, d := range o.ordered() {
		plan.Walk(d.plan, f)
	}
	plan.Walk(o.body, f)
}

// assemble puts the query together as one plan.
func (o *optimizer) assemble() plan.Node {
	order := o.ordered()
	if len(order) == 0 {
		return o.body
	}
	whole := map[*definition]plan.Node{}
	fill := func(n plan.Node) plan.Node {
		return plan.MapSubqueries(n, func(query plan.Node) plan.Node {
			if o.isLifted(query) {
				return whole[o.definitionOf(query)]
			}
			return query
		})
	}
	for _, d := range order {
		whole[d] = bottomUp(d.plan, fill)
	}
	n := bottomUp(o.body, fill)
	for _, d := range slices.Backward(order) {
		if !d.subquery {
			n = &plan.With{ID: d.id, Name: d.name, Definition: whole[d], Body: n}
		}
	}
	return n
}

// estimator returns an estimator that knows the definitions as they are now.
func (o *optimizer) estimator() *stats.Estimator {
	e := stats.NewEstimator()
	for id, d := range o.definitions {
		e.Define(id, d.plan)
	}
	return e
}
