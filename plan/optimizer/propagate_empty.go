package optimizer

import "github.com/glintsql/glint/plan"

// propagateEmpty removes the work that is known to give no rows.
func propagateEmpty(_ *optimizer, n plan.Node) plan.Node {
	empty := false
	switch n := n.(type) {
	case *plan.Filter:
		empty = isEmpty(n.Input) || isBool(n.Condition, false)
	case *plan.Limit:
		empty = isEmpty(n.Input) || n.Count == 0
	case *plan.Aggregate:
		empty = isEmpty(n.Input) && len(n.Keys) > 0
	case *plan.Project, *plan.Sort, *plan.Window, *plan.Expand, *plan.Generate, *plan.Recursive:
		empty = isEmpty(plan.Inputs(n)[0])
	case *plan.Join:
		return joinWithEmpty(n)
	case *plan.Union:
		dropped, inputs := partition(n.Inputs, isEmpty)
		if len(inputs) == 1 {
			return renamed(inputs[0], inputs[0].Output(), n.Columns)
		} else if empty = len(inputs) == 0; !empty && len(dropped) > 0 {
			return &plan.Union{Inputs: inputs, Columns: n.Columns}
		}
	}
	if empty {
		return noRows(n.Output())
	}
	return n
}

func isEmpty(n plan.Node) bool {
	if project, ok := n.(*plan.Project); ok {
		n = project.Input
	}
	values, ok := n.(*plan.Values)
	return ok && values.Rows == 0
}

func joinWithEmpty(n *plan.Join) plan.Node {
	unmatched := isEmpty(n.Right) || n.Condition != nil && isBool(n.Condition, false)
	switch {
	case n.Kind == plan.FullJoin:
		return n
	case isEmpty(n.Left), unmatched && (n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin):
		return noRows(n.Output())
	case !unmatched:
		return n
	case n.Kind == plan.AntiJoin:
		return n.Left
	case n.Kind == plan.MarkJoin:
		return extend(n.Left, plan.Named{Column: n.Mark, Expr: plan.Bool(false)})
	default:
		return restore(extend(n.Left, nulls(n.Right.Output())...), n.Output())
	}
}
