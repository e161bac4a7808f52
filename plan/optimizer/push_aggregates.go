package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
	"github.com/glintsql/glint/sql/types"
)

// An early aggregate must have this many rows to work on, and shrink them by this factor.
const (
	fewestEarlyRows = 10_000
	leastReduction  = 4
)

// pushAggregates aggregates in two steps where the first can go below a join, or below the copying of
// rows for grouping sets, and shrink what that has to handle.
func pushAggregates(o *optimizer, root plan.Node) plan.Node {
	estimator := o.estimator()
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node {
		if aggregate, ok := n.(*plan.Aggregate); ok && all(aggregate.Calls, isSplittable) && !isVolatileNode(n) {
			switch input := aggregate.Input.(type) {
			case *plan.Join:
				if split, ok := o.aggregateBelowJoin(estimator, aggregate, input, visit); ok {
					return split
				}
			case *plan.Expand:
				if split, ok := o.aggregateBelowExpand(aggregate, input, visit); ok {
					return split
				}
			}
		}
		return plan.MapInputs(n, visit)
	}
	return visit(root)
}

func (o *optimizer) aggregateBelowJoin(e *stats.Estimator, n *plan.Aggregate, join *plan.Join, visit func(plan.Node) plan.Node) (plan.Node, bool) {
	if join.Kind != plan.InnerJoin && join.Kind != plan.LeftJoin || isVolatileNode(join) {
		return nil, false
	}
	inputs := plan.Inputs(join)
	for i, side := range inputs {
		padded, filtered := join.Kind == plan.LeftJoin && i == 1, join.Kind == plan.InnerJoin || i == 1
		if !all(n.Calls, func(call plan.AggregateCall) bool { return canRunEarly(call, o.output(side), padded, filtered) }) {
			continue
		}
		keys := readByNode(join).union(readBy(exprsOf(n.Keys)...)).pick(side.Output())
		rows, groups, joined := e.Rows(side), e.Groups(side, refsOf(keys)), e.Rows(join)
		// If the other side is the smaller, its filter spares the early aggregate the rows with no match.
		wasteful := joined < rows/2 && e.Rows(inputs[1-i]) > groups
		if len(keys) == 0 || joined < fewestEarlyRows || groups*leastReduction > rows || wasteful {
			continue
		}
		t := twoSteps{optimizer: o}
		for _, call := range n.Calls {
			t.combine(call, t.begin(call))
		}
		inputs[i] = &plan.Aggregate{Input: side, Keys: plan.Pass(keys), Calls: t.first}
		return t.finish(n, withInputs(join, mapped(inputs, visit)...), n.Keys), true
	}
	return nil, false
}

// canRunEarly reports whether a call can be begun on one side of a join. It must ignore the NULLs that
// pad that side, and must not fail on the rows that the join filters out.
func canRunEarly(call plan.AggregateCall, side columnSet, padded, filtered bool) bool {
	var strict columnSet
	for _, arg := range call.Args {
		strict.nullsWith(arg)
	}
	operands := slices.Concat(call.Args, termsOf(call.Filter))
	return all(operands, side.covers) && (!padded || !strict.isEmpty()) && (!filtered || all(operands, isMovable) && !mayOverflow(call))
}

// mayOverflow reports whether a sum has no digits to spare beyond those of its argument.
func mayOverflow(call plan.AggregateCall) bool {
	if call.Name != "sum" {
		return false
	}
	arg := call.Args[0]
	if keepsOrder(arg) {
		arg = arg.Args[0]
	}
	return arg.Type == types.BigInt && !isLiteral(arg) || arg.Type.IsInterval() || arg.Type.Kind() == types.DecimalKind && arg.Type.Precision() > 35
}

// aggregateBelowExpand computes the finest grouping once, and the grouping sets from its results.
func (o *optimizer) aggregateBelowExpand(n *plan.Aggregate, expand *plan.Expand, visit func(plan.Node) plan.Node) (plan.Node, bool) {
	unvarying, values := o.opening(expand)
	calls := &plan.Aggregate{Calls: n.Calls}
	if isVolatileNode(expand) || hasExpr(calls, func(e *plan.Expr) bool { return isColumn(e) && !unvarying(e) }) {
		return nil, false
	}
	keep := (&pruner{needed: readBy(exprsOf(n.Keys)...)}).positions(expand.Columns)
	sets := &plan.Expand{Columns: at(expand.Columns, keep), Rows: mapped(expand.Rows, func(row []*plan.Expr) []*plan.Expr { return at(row, keep) })}
	keys := readByNode(sets).pick(expand.Input.Output())
	if len(keys) == 0 {
		return nil, false
	}
	t := twoSteps{optimizer: o}
	for _, call := range plan.MapExprs(calls, values.apply).(*plan.Aggregate).Calls {
		part := t.begin(call)
		copied := o.IDs.Column(part.Name, part.Type)
		sets.Columns = append(sets.Columns, copied)
		sets.Rows = mapped(sets.Rows, func(row []*plan.Expr) []*plan.Expr { return append(row, part) })
		t.combine(call, copied.Ref())
	}
	sets.Input = visit(mergeProjections(o, &plan.Aggregate{Input: expand.Input, Keys: plan.Pass(keys), Calls: t.first}))
	return t.finish(n, sets, n.Keys), true
}
