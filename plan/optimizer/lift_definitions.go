package optimizer

import "github.com/glintsql/glint/plan"

// liftDefinitions takes every With out of the plan. A definition that depends on an outer row, or on a
// round of a recursion, has no one result, so its readers each get a copy instead.
func liftDefinitions(o *optimizer) {
	copied := map[plan.SharedID]plan.Node{}
	queries := map[plan.Node]plan.Node{}
	var lift func(plan.Node) plan.Node
	liftQuery := func(query plan.Node) plan.Node {
		if queries[query] == nil {
			queries[query] = lift(query)
		}
		return queries[query]
	}
	lift = func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.With:
			if lifted := lift(n.Definition); o.isClosed(lifted) {
				o.definitions[n.ID] = &definition{id: n.ID, name: n.Name, plan: lifted}
			} else {
				copied[n.ID] = lifted
			}
			return lift(n.Body)
		case *plan.Shared:
			if source, ok := copied[n.ID]; ok {
				return o.copyFor(n, source)
			}
		}
		return plan.MapSubqueries(plan.MapInputs(n, lift), liftQuery)
	}
	o.body = lift(o.body)
}

// isClosed reports whether n reads neither an outer column nor the previous round of an outer recursion.
func (o *optimizer) isClosed(n plan.Node) bool {
	closed := true
	recursions := map[plan.SharedID]bool{}
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Recursive:
			recursions[n.ID] = true
		case *plan.Shared:
			closed = closed && (recursions[n.ID] || o.definitions[n.ID] != nil)
		}
	})
	return closed && freeColumns(n).isEmpty()
}
