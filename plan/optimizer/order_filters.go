package optimizer

import (
	"cmp"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/types"
)

// orderFilters puts first the terms that reject the most rows for the least work. A term that can fail
// or is volatile stays after all that were before it, and none overtakes a volatile one.
func orderFilters(o *optimizer, root plan.Node) plan.Node {
	estimator := o.estimator()
	return bottomUp(root, func(n plan.Node) plan.Node {
		f, ok := n.(*plan.Filter)
		if !ok || f.Condition.Kind != plan.AndExpr || isVolatileNode(n) {
			return n
		}
		// The terms on one column, such as the two ends of a range, are tested together.
		movable, rest := partition(termsOf(f.Condition), isMovable)
		steps := eval.Terms(plan.And(movable...))
		gain := map[*plan.Expr]float64{}
		for _, step := range steps {
			gain[step] = (1 - estimator.Selectivity(step, f.Input)) / effort(step)
		}
		slices.SortStableFunc(steps, func(a, b *plan.Expr) int { return cmp.Compare(gain[b], gain[a]) })
		return filter(f.Input, append(termsOf(plan.And(steps...)), rest...))
	})
}

// effort guesses the work of reading the columns of a term and testing it, against that for one number.
func effort(term *plan.Expr) float64 {
	total := float64(max(len(term.Columns()), 1))
	if term.Any(func(e *plan.Expr) bool { return isColumn(e) && e.Type == types.String }) {
		total *= 1.5
	}
	if term.Any(func(e *plan.Expr) bool {
		return e.Kind == plan.CallExpr && !isComparison(e) && !e.IsCall("in") && len(e.Args) > 1
	}) {
		total *= 4
	}
	return total
}
