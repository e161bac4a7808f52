package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// fewestRowsToSave is the size below which another step would cost more than it could save.
const fewestRowsToSave = 10_000

// pushAggregates aggregates in two steps where the first can go below a join and shrink its input.
func pushAggregates(o *optimizer, root plan.Node) plan.Node {
	estimator := o.estimator()
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok || isVolatileNode(n) {
			return plan.MapInputs(n, visit)
		}
		join, ok := aggregate.Input.(*plan.Join)
		if !ok || join.Kind != plan.InnerJoin && join.Kind != plan.LeftJoin || isVolatileNode(join) {
			return plan.MapInputs(n, visit)
		}
		inputs := plan.Inputs(join)
		for i, side := range inputs {
			keys := readByNode(join).union(readBy(exprsOf(aggregate.Keys)...)).pick(side.Output())
			early := earlyAggregate{twoSteps{optimizer: o}, o.output(side), join.Kind == plan.LeftJoin && i == 1, join.Kind == plan.InnerJoin || i == 1}
			if len(keys) > 0 && paysToAggregate(estimator, aggregate, side, inputs[1-i], refsOf(keys)) && all(aggregate.Calls, early.add) {
				inputs[i] = &plan.Aggregate{Input: side, Keys: plan.Pass(keys), Calls: early.first.list}
				return early.finish(aggregate, withInputs(join, mapped(inputs, visit)...), aggregate.Keys)
			}
		}
		return plan.MapInputs(n, visit)
	}
	return visit(root)
}

// paysToAggregate compares the work of n and its join with and without an aggregate over one side.
func paysToAggregate(e *stats.Estimator, n *plan.Aggregate, side, other plan.Node, keys []*plan.Expr) bool {
	const probe, newGroup, margin = 2, 4, 0.8
	rows, groups, joined := e.Rows(side), e.Groups(side, keys), e.Rows(n.Input)
	if joined < rows && e.Rows(other) < groups { // the other side's filter spares it the rows with no match
		rows, groups = joined, groups*joined/rows
	}
	late := joined * (probe + groupingCost(exprsOf(n.Keys)))
	return joined >= fewestRowsToSave && (rows+newGroup*groups)*groupingCost(keys)+late*groups/rows < margin*late
}

// groupingCost is the work of finding one row's group.
func groupingCost(keys []*plan.Expr) float64 {
	cost := 1.0
	for _, key := range keys {
		if cost += 0.5; vector.LayoutOf(key.Type) >= vector.BytesLayout {
			cost += 1.5
		}
	}
	return cost
}

// earlyAggregate splits calls into a step over one side of a join and a step over the join.
type earlyAggregate struct {
	twoSteps
	side     columnSet
	padded   bool // whether the join adds rows in which the side is NULL
	filtered bool // whether it drops rows of the side
}

// add reports whether the call can be split. What it tests on the other side is left to the second step,
// as the condition in sum(CASE WHEN other.kind = 1 THEN side.amount END).
func (a *earlyAggregate) add(call plan.AggregateCall) bool {
	elsewhere := func(e *plan.Expr) bool { return !a.side.touches(e) }
	own, later := partition(termsOf(call.Filter), a.side.covers)
	if !isSplittable(call) || !all(later, elsewhere) || len(later) > 0 && !all(termsOf(call.Filter), isMovable) {
		return false
	}
	combiner := combiners[call.Name]
	if len(own) == 0 && all(call.Args, elsewhere) && a.rebind(call).IgnoresDuplicates {
		a.second = append(a.second, call)
		return true
	}
	begun := call
	begun.Filter = conjunction(own)
	part, ok := a.part(begun)
	if ok {
		a.end(call, filteredBy(later...)(a.aggregate(combiner, part)))
	}
	return ok
}

// part returns the value that a row of the join contributes to the second step.
func (a *earlyAggregate) part(call plan.AggregateCall) (*plan.Expr, bool) {
	if all(call.Args, a.side.covers) {
		return a.begin(call), a.canRunEarly(call)
	}
	if len(call.Args) != 1 || call.Args[0].Kind != plan.CaseExpr {
		return nil, false
	}
	branches := slices.Clone(call.Args[0].Args)
	for i, branch := range branches {
		var ok bool
		switch call.Args = []*plan.Expr{branch}; {
		case i%2 == 0 && i+1 < len(branches):
			ok = !a.side.touches(branch) && (call.Filter == nil || !branch.CanFail())
		case isNull(branch):
			branches[i], ok = plan.Null(call.Column.Type), true
		case isMovable(branch) && !mayOverflow(call):
			branches[i], ok = a.part(call)
		}
		if !ok {
			return nil, false
		}
	}
	return &plan.Expr{Kind: plan.CaseExpr, Type: call.Column.Type, Args: branches}, true
}

// canRunEarly reports whether a call ignores the rows that the join pads, and cannot fail on those that it drops.
func (a *earlyAggregate) canRunEarly(call plan.AggregateCall) bool {
	var strict columnSet
	for _, arg := range call.Args {
		strict.nullsWith(arg)
	}
	safe := all(call.Args, isMovable) && all(termsOf(call.Filter), isMovable) && !mayOverflow(call)
	return (!a.padded || !strict.isEmpty()) && (!a.filtered || safe)
}

// mayOverflow reports whether a sum has no digits to spare beyond those of its argument.
func mayOverflow(call plan.AggregateCall) bool {
	const spareDigits = 6
	if call.Name != "sum" || isLiteral(call.Args[0]) {
		return false
	}
	arg := call.Args[0]
	if keepsOrder(arg) {
		arg = arg.Args[0]
	}
	return arg.Type == types.BigInt || arg.Type.IsInterval() ||
		arg.Type.Kind() == types.DecimalKind && arg.Type.Precision() > types.MaxPrecision-spareDigits
}
