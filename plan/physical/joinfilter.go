package physical

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// maxJoinFilters bounds what one scan tests, and with it the work of planning a join of many tables.
const maxJoinFilters = 8

// pushJoinFilter hands f to the scans below n whose values reach f.Column unchanged, or are equated
// with it on the way, and reports whether it found one. The join that made f drops every row whose
// column is NULL or fails f, so it is free to drop, or to leave unmatched, whatever only leads to such rows.
func (p *planner) pushJoinFilter(n *Node, f JoinFilter) bool {
	at := position(n.Output, f.Column)
	if at < 0 {
		return false
	}
	switch op := n.Op.(type) {
	case *Scan:
		if len(op.JoinFilters) < maxJoinFilters && !slices.Contains(op.JoinFilters, f) {
			op.JoinFilters, n.Needs = append(op.JoinFilters, f), append(n.Needs, f.Stage)
		}
		return slices.Contains(op.JoinFilters, f)
	case *Filter:
		return !op.Condition.IsVolatile() && p.pushJoinFilter(n.Inputs[0], f)
	case *Generate:
		return p.pushJoinFilter(n.Inputs[0], f)
	case *Project:
		return p.pushThroughExprs(n, op.Rows, at, f)
	case *Aggregate:
		return at < len(op.Keys) && p.pushThroughExprs(n, [][]*plan.Expr{op.Keys}, at, f)
	case *Window:
		return slices.Contains(op.Partition, f.Column) && p.pushJoinFilter(n.Inputs[0], f)
	case *Read:
		sink := p.stages[op.Stage].Root
		_, shuffled := sink.Op.(*Shuffle)
		return shuffled && p.pushJoinFilter(sink.Inputs[0], f)
	case *Union:
		found := false
		for _, input := range n.Inputs {
			found = p.pushJoinFilter(input, f.on(input.Output[at].ID)) || found
		}
		return found
	case *Probe:
		return p.pushThroughJoin(n, op, f)
	default:
		return false
	}
}

func (f JoinFilter) on(column plan.ColumnID) JoinFilter {
	f.Column = column
	return f
}

// pushThroughExprs follows output column at if, in every row, it is one and the same input column or NULL.
func (p *planner) pushThroughExprs(n *Node, rows [][]*plan.Expr, at int, f JoinFilter) bool {
	var source *plan.Expr
	for _, row := range rows {
		switch e := row[at]; {
		case slices.ContainsFunc(row, (*plan.Expr).IsVolatile):
			return false
		case e.Kind == plan.LiteralExpr && e.Value.IsNull(0):
		case e.Kind == plan.ColumnExpr && (source == nil || source.ID == e.ID):
			source = e
		default:
			return false
		}
	}
	return source != nil && p.pushJoinFilter(n.Inputs[0], f.on(source.ID))
}

func (p *planner) pushThroughJoin(n *Node, op *Probe, f JoinFilter) bool {
	sink := p.stages[op.Stage].Root
	index, input, built := sink.Op.(*Index), n.Inputs[0], sink.Inputs[0]
	found := p.pushJoinFilter(input, f)
	if op.Kind == plan.SingleJoin || op.NullAware {
		return found // these depend on built rows that match nothing in the end
	}
	found = p.pushJoinFilter(built, f) || found
	for key := range op.Keys {
		switch f.Column {
		case op.Keys[key]:
			found = p.pushJoinFilter(built, f.on(index.Keys[key])) || found
		case index.Keys[key]:
			found = p.pushJoinFilter(input, f.on(op.Keys[key])) || found
		}
	}
	return found
}
