package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// removeSorts drops the sorts whose order nothing observes, and the keys that decide nothing.
func removeSorts(o *optimizer, n plan.Node) plan.Node { return o.keepSorts(n, true) }

func (o *optimizer) keepSorts(n plan.Node, observed bool) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		_, keys := partition(n.Keys, func(key plan.SortKey) bool { return isLiteral(key.Expr) })
		if !observed || len(keys) == 0 || isUnique(n.Input, nil) {
			return o.keepSorts(n.Input, observed)
		}
		return &plan.Sort{Input: o.keepSorts(n.Input, isVolatileNode(n)), Keys: keys}
	case *plan.Aggregate:
		observed = slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return o.rebind(call).Ordered })
	case *plan.Join:
		observed = false
	case *plan.Limit, *plan.Window:
		observed = true
	}
	observed = observed || isVolatileNode(n)
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return o.keepSorts(input, observed) })
}
