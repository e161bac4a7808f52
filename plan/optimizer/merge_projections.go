package optimizer

import "github.com/glintsql/glint/plan"

// mergeProjections folds a projection into the projection or the aggregate above it, unless that would
// copy a computation.
func mergeProjections(_ *optimizer, n plan.Node) plan.Node {
	if !is[*plan.Project](n) && !is[*plan.Aggregate](n) {
		return n
	}
	lower, ok := plan.Inputs(n)[0].(*plan.Project)
	if !ok || isVolatileNode(lower) {
		return n
	}
	values := substitutionOf(lower.Items)
	var used columnSet
	copies := hasExpr(n, func(e *plan.Expr) bool {
		if value := values[e.ID]; !isColumn(e) || value == nil || len(value.Args) == 0 {
			return false
		}
		again := used.has(e.ID)
		used.add(e.ID)
		return again
	})
	if output := n.Output(); copies || len(unique(output)) < len(output) {
		return n
	}
	return withInputs(plan.MapExprs(n, values.apply), lower.Input)
}
