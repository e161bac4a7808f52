package optimizer

import "github.com/glintsql/glint/plan"

// simplifyJoins makes an outer join inner where the NULLs that it pads with are rejected further up,
// and a single join a left join where no row can have two matches.
func simplifyJoins(o *optimizer, n plan.Node) plan.Node { return o.rejectNulls(n, nil) }

// rejectNulls rewrites n, given that its rows with a NULL in any of the columns have no effect.
func (o *optimizer) rejectNulls(n plan.Node, rejected columnSet) plan.Node {
	var below columnSet
	through := func(items []plan.Named) {
		for _, item := range items {
			if rejected.has(item.Column.ID) {
				below.nullsWith(item.Expr)
			}
		}
	}
	switch n := n.(type) {
	case *plan.Join:
		return o.rejectNullsInJoin(n, rejected)
	case *plan.Filter:
		below = rejected.union(nullsRejected(n.Condition))
	case *plan.Project:
		through(n.Items)
	case *plan.Aggregate:
		through(n.Keys)
	case *plan.Sort, *plan.Generate:
		below = rejected
	}
	if !below.isEmpty() && isVolatileNode(n) {
		below = nil
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return o.rejectNulls(input, below) })
}

func (o *optimizer) rejectNullsInJoin(n *plan.Join, rejected columnSet) plan.Node {
	join := *n
	if join.Kind == plan.SingleJoin && o.matchesOnce(n) {
		join.Kind = plan.LeftJoin
	}
	if join.Kind == plan.FullJoin && rejected.intersects(o.output(n.Left)) {
		join.Kind = plan.LeftJoin
	} else if join.Kind == plan.FullJoin && rejected.intersects(o.output(n.Right)) {
		join.Kind, join.Left, join.Right, join.Build = plan.LeftJoin, n.Right, n.Left, opposite(n.Build)
	}
	if join.Kind == plan.LeftJoin && rejected.intersects(o.output(join.Right)) {
		join.Kind = plan.InnerJoin
	}
	left, right := rejected, nullsRejected(n.Condition)
	switch join.Kind {
	case plan.InnerJoin, plan.SemiJoin:
		left = left.union(right)
		right = left
	case plan.FullJoin:
		left, right = nil, nil
	}
	join.Left, join.Right = o.rejectNulls(join.Left, left), o.rejectNulls(join.Right, right)
	return restore(&join, n.Output())
}

func opposite(side plan.Side) plan.Side {
	return [...]plan.Side{plan.LeftSide: plan.RightSide, plan.RightSide: plan.LeftSide}[side]
}
