package optimizer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
)

// A side is reduced if it takes this many times the rows of the other, and at most this share of it matches.
const (
	leastImbalance = 10
	mostMatched    = 0.25
)

// reduceBuilds spares a join's build side the rows that the other side has no use for. Filters flow
// only from the build side, so the small other side must be built first.
func reduceBuilds(o *optimizer, root plan.Node) plan.Node {
	e := o.estimator()
	return bottomUp(root, func(n plan.Node) plan.Node {
		join, ok := n.(*plan.Join)
		if !ok || join.Build != plan.NoSide || join.Kind == plan.FullJoin || e.Rows(join.Right) > e.Rows(join.Left) && isSymmetric(join) {
			return n
		}
		rows := rowsTaken(e, join.Right)
		if rows < fewestRowsToSave || rows < leastImbalance*e.Rows(join.Left) {
			return n
		}
		keys, _ := partition(termsOf(join.Condition), func(term *plan.Expr) bool {
			_, _, ok := sides(term, o.output(join.Right))
			return ok && isMovable(term)
		})
		semi := &plan.Join{Kind: plan.SemiJoin, Left: join.Right, Right: join.Left, Condition: conjunction(keys)}
		switch {
		case e.Rows(semi) > mostMatched*e.Rows(join.Right) || len(keys) == 0:
			return n
		case isSymmetric(join):
			return changed(join, func(n *plan.Join) { n.Build = plan.LeftSide })
		case !o.isClosed(join.Left):
			return n
		}
		d, left := o.share("outer", join.Left)
		e.Define(d.id, d.plan)
		c := o.newCloner()
		semi = &plan.Join{Kind: plan.SemiJoin, Left: join.Right, Right: c.node(left), Condition: c.expr(semi.Condition)}
		return restore(withInputs(n, left, semi), n.Output())
	})
}

// isSymmetric reports whether either side of a join can be the one that is built.
func isSymmetric(n *plan.Join) bool { return n.Kind != plan.MarkJoin && n.Kind != plan.SingleJoin }

// rowsTaken estimates the rows that go into n if it is an aggregate, and otherwise those that it gives.
func rowsTaken(e *stats.Estimator, n plan.Node) float64 {
	for below := n; ; below = plan.Inputs(below)[0] {
		if aggregate, ok := below.(*plan.Aggregate); ok {
			return e.Rows(aggregate.Input)
		}
		if !is[*plan.Project](below) && !is[*plan.Filter](below) {
			return e.Rows(n)
		}
	}
}
