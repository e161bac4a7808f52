package optimizer

import (
	"github.com/glintsql/glint/plan"
)

// unwrapKeys moves a cast between integer types from the key of a join's larger side to that of the
// smaller, so that the join's filter can reach the larger one's scan. A key that does not fit becomes
// NULL, and still matches nothing.
func unwrapKeys(o *optimizer, root plan.Node) plan.Node {
	e := o.estimator()
	return bottomUp(root, func(n plan.Node) plan.Node {
		join, ok := n.(*plan.Join)
		if !ok || !hasExpr(n, keepsOrder) {
			return n
		}
		larger := join.Left
		if isSymmetric(join) && e.Rows(join.Left) < e.Rows(join.Right) {
			larger = join.Right
		}
		terms := mapped(termsOf(join.Condition), func(term *plan.Expr) *plan.Expr {
			key, other, ok := sides(term, o.output(larger))
			if !ok || !term.IsCall("=") || !keepsOrder(key) || !key.Type.IsIntegral() {
				return term
			}
			return o.call("=", key.Args[0], o.callFor(key.Args[0].Type, "try_cast", other))
		})
		return changed(join, func(n *plan.Join) { n.Condition = conjunction(terms) })
	})
}
