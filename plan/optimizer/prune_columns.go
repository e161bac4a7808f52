package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// pruneColumns drops the columns that nothing reads, the nodes that only made them, and the projections
// that compute nothing.
func pruneColumns(o *optimizer) {
	p := &pruner{optimizer: o}
	order := o.ordered()
	o.body = p.exactly(o.body, o.body.Output())
	for _, d := range slices.Backward(order) {
		columns := d.plan.Output()
		if !d.subquery {
			columns = p.needed.pick(columns)
		}
		d.plan = p.exactly(d.plan, columns)
	}
}

// pruner goes from the top down. IDs are unique, so one growing set holds the needs of all nodes.
type pruner struct {
	*optimizer
	needed columnSet
}

func (p *pruner) exactly(n plan.Node, columns []plan.Column) plan.Node {
	for _, c := range columns {
		p.needed.add(c.ID)
	}
	return restore(p.prune(n), columns)
}

// prune returns a node that has the needed columns of n, and perhaps others.
func (p *pruner) prune(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Union:
		keep := p.positions(n.Columns)
		inputs := mapped(n.Inputs, func(input plan.Node) plan.Node { return p.exactly(input, at(input.Output(), keep)) })
		return &plan.Union{Inputs: inputs, Columns: at(n.Columns, keep)}
	case *plan.Recursive:
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return p.exactly(input, input.Output()) })
	}
	n, skipped := p.trim(n)
	if skipped {
		return p.prune(n)
	}
	plan.EachExpr(n, p.needed.addRead)
	return plan.MapInputs(n, p.prune)
}

// trim drops the columns that n itself makes in vain. If nothing is left of n, it skips to its input.
func (p *pruner) trim(n plan.Node) (_ plan.Node, skipped bool) {
	switch n := n.(type) {
	case *plan.Scan:
		keep := p.positions(n.Columns)
		return &plan.Scan{Name: n.Name, Table: n.Table, Columns: at(n.Columns, keep), Ordinals: at(n.Ordinals, keep)}, false
	case *plan.Values:
		keep := p.positions(n.Columns)
		return &plan.Values{Columns: at(n.Columns, keep), Rows: n.Rows, Data: at(n.Data, keep)}, false
	case *plan.Shared:
		keep := p.positions(n.Columns)
		for _, i := range keep {
			p.needed.add(n.Sources[i])
		}
		return &plan.Shared{ID: n.ID, Name: n.Name, Columns: at(n.Columns, keep), Sources: at(n.Sources, keep)}, false
	case *plan.Expand:
		keep := p.positions(n.Columns)
		rows := mapped(n.Rows, func(row []*plan.Expr) []*plan.Expr { return at(row, keep) })
		return &plan.Expand{Input: n.Input, Columns: at(n.Columns, keep), Rows: rows}, false
	case *plan.Project:
		if items := at(n.Items, p.positions(n.Output())); !all(items, plan.Named.IsPassed) {
			return &plan.Project{Input: n.Input, Items: items}, false
		}
		return n.Input, true
	case *plan.Aggregate:
		calls := at(n.Calls, p.positions(n.Output()[len(n.Keys):]))
		if len(calls)+len(n.Keys) == 0 {
			return &plan.Values{Rows: 1}, false
		}
		return &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}, false
	case *plan.Window:
		if calls := at(n.Calls, p.positions(plan.Defines(n))); len(calls) > 0 {
			return changed(n, func(n *plan.Window) { n.Calls = calls }), false
		}
		return n.Input, true
	case *plan.Join:
		if n.Kind == plan.MarkJoin && !p.needed.has(n.Mark.ID) ||
			n.Kind == plan.LeftJoin && !p.needed.intersects(p.output(n.Right)) && p.matchesOnce(n) {
			return n.Left, true
		}
	}
	return n, false
}

// positions returns where the needed columns are, each once.
func (p *pruner) positions(columns []plan.Column) []int {
	var keep []int
	var seen columnSet
	for i, c := range columns {
		if p.needed.has(c.ID) && !seen.has(c.ID) {
			seen.add(c.ID)
			keep = append(keep, i)
		}
	}
	return keep
}

func at[T any](list []T, positions []int) []T {
	return mapped(positions, func(i int) T { return list[i] })
}
