package optimizer

import "github.com/glintsql/glint/plan"

// makeSemiJoins turns an inner join into a semi join where one side's columns are not read and the
// number of copies of a row does not matter.
func makeSemiJoins(o *optimizer, root plan.Node) plan.Node {
	read := setOf(root.Output()) // by the nodes above, as in pruneColumns
	var visit func(n plan.Node, copiesMatter bool) plan.Node
	visit = func(n plan.Node, copiesMatter bool) plan.Node {
		copiesMatter = copiesMatter || isVolatileNode(n)
		join, isJoin := n.(*plan.Join)
		if isJoin && join.Kind == plan.InnerJoin && !copiesMatter && join.Build == plan.NoSide {
			if !read.intersects(o.output(join.Right)) {
				join = &plan.Join{Kind: plan.SemiJoin, Left: join.Left, Right: join.Right, Condition: join.Condition}
			} else if !read.intersects(o.output(join.Left)) {
				join = &plan.Join{Kind: plan.SemiJoin, Left: join.Right, Right: join.Left, Condition: join.Condition}
			}
		}
		plan.EachExpr(n, read.addRead)
		switch n := n.(type) {
		case *plan.Join:
			rightMatters := join.Kind == plan.SingleJoin || join.Kind.KeepsRight() && copiesMatter || isVolatileNode(n)
			return withInputs(join, visit(join.Left, copiesMatter), visit(join.Right, rightMatters))
		case *plan.Aggregate:
			copiesMatter = isVolatileNode(n) ||
				!all(n.Calls, func(call plan.AggregateCall) bool { return call.Distinct || o.rebind(call).IgnoresDuplicates })
		case *plan.Union, *plan.Recursive:
			for _, input := range plan.Inputs(n) {
				for _, c := range input.Output() {
					read.add(c.ID)
				}
			}
			copiesMatter = copiesMatter || is[*plan.Recursive](n)
		case *plan.Limit, *plan.Window:
			copiesMatter = true
		}
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return visit(input, copiesMatter) })
	}
	return visit(root, true)
}
