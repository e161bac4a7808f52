package optimizer

import "github.com/glintsql/glint/plan"

// flattenUnions makes one union of a union of unions.
func flattenUnions(_ *optimizer, n plan.Node) plan.Node {
	var branches func(list []plan.Node, n plan.Node) []plan.Node
	var flatten func(plan.Node) plan.Node
	branches = func(list []plan.Node, n plan.Node) []plan.Node {
		union, ok := n.(*plan.Union)
		if !ok {
			return append(list, flatten(n))
		}
		for _, input := range union.Inputs {
			list = branches(list, input)
		}
		return list
	}
	flatten = func(n plan.Node) plan.Node {
		if union, ok := n.(*plan.Union); ok {
			return &plan.Union{Inputs: branches(nil, n), Columns: union.Columns}
		}
		return plan.MapInputs(n, flatten)
	}
	return flatten(n)
}
