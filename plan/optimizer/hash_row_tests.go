package optimizer

import "github.com/glintsql/glint/plan"

// hashRowTests serves an uncorrelated IN of several columns whose unknown result matters, as in NOT IN.
// One join would compare all pairs of rows. Only a row with a NULL needs that, so three joins share the work.
func hashRowTests(o *optimizer, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Condition != nil || len(termsOf(join.Test)) < 2 || isVolatileNode(n) || !o.isClosed(join.Right) {
		return n
	}
	var leftNulls, rightNulls []*plan.Expr
	for _, term := range termsOf(join.Test) {
		key, value, ok := sides(term, o.output(join.Right))
		if !ok {
			return n
		}
		leftNulls, rightNulls = append(leftNulls, o.call("isnull", value)), append(rightNulls, o.call("isnull", key))
	}
	_, right := o.share("rows", join.Right)
	left := join.Left
	var marks []*plan.Expr
	mark := func(right plan.Node, condition, test *plan.Expr) {
		c := o.newCloner()
		column := o.IDs.Column("mark", join.Mark.Type)
		added := &plan.Join{Kind: plan.MarkJoin, Left: left, Right: c.node(right), Condition: condition, Test: test, Mark: column}
		left, marks = plan.MapExprs(added, c.expr), append(marks, column.Ref())
	}
	mark(right, join.Test, nil)
	mark(filter(right, termsOf(plan.Or(rightNulls...))), nil, join.Test)
	// With a constant for a key, the left rows that have a NULL match all right rows, and the others none.
	always := o.named("always", plan.Bool(true))
	mark(extend(right, always), o.call("=", plan.Or(leftNulls...), always.Column.Ref()), join.Test)
	return restore(extend(left, plan.Named{Column: join.Mark, Expr: plan.Or(marks...)}), n.Output())
}
