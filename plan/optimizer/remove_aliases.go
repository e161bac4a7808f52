package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// removeAliases replaces each column that only renames another by that other, so that projections
// do not hide which columns are the same.
func removeAliases(_ *optimizer, root plan.Node) plan.Node {
	originals := substitution{}
	pass := func(item plan.Named) plan.Named {
		if isColumn(item.Expr) && !item.IsPassed() {
			originals[item.Column.ID] = item.Expr
			item.Column = columnOf(item.Expr)
		}
		return item
	}
	result := bottomUp(root, func(n plan.Node) plan.Node {
		switch n := plan.MapExprs(n, originals.apply).(type) {
		case *plan.Project:
			return &plan.Project{Input: n.Input, Items: mapped(n.Items, pass)}
		case *plan.Aggregate:
			return &plan.Aggregate{Input: n.Input, Keys: mapped(n.Keys, pass), Calls: n.Calls}
		default:
			return n
		}
	})
	if slices.Equal(result.Output(), root.Output()) {
		return result
	}
	return renamed(result, result.Output(), root.Output())
}
