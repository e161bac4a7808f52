package optimizer

import (
	"math"

	"github.com/glintsql/glint/plan"
)

// pushLimits moves a limit, and the sort under it, below projections, merges it with another limit, and
// copies it into the inputs that need give no more rows than it takes.
func pushLimits(_ *optimizer, n plan.Node) plan.Node {
	if limit, ok := n.(*plan.Limit); ok {
		return limited(limit.Input, limit.Offset, limit.Count)
	}
	return n
}

func limited(n plan.Node, offset, count int64) plan.Node {
	const huge = math.MaxInt64 / 2 // sums of smaller numbers cannot overflow
	if offset > huge || count > huge {
		return &plan.Limit{Input: n, Offset: offset, Count: count}
	}
	switch input := n.(type) {
	case *plan.Project:
		if offset == 0 || !isVolatileNode(n) {
			return withInputs(n, limited(input.Input, offset, count))
		}
	case *plan.Sort:
		project, ok := input.Input.(*plan.Project)
		if ok && !isVolatileNode(project) && !readByNode(n).intersects(setOf(plan.Defines(project))) {
			return withInputs(project, limited(withInputs(n, project.Input), offset, count))
		}
	case *plan.Limit:
		if input.Offset <= huge {
			if left := max(input.Count-offset, 0); input.Count != plan.NoLimit && (count == plan.NoLimit || left < count) {
				count = left
			}
			return &plan.Limit{Input: input.Input, Offset: input.Offset + offset, Count: count}
		}
	case *plan.Union:
		if count != plan.NoLimit {
			n = plan.MapInputs(n, func(branch plan.Node) plan.Node { return limited(branch, 0, offset+count) })
		}
	case *plan.Join:
		if input.Kind == plan.LeftJoin && count != plan.NoLimit {
			n = withInputs(n, limited(input.Left, 0, offset+count), input.Right)
		}
	}
	return &plan.Limit{Input: n, Offset: offset, Count: count}
}
