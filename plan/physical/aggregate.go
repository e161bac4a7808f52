package physical

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// aggregate plans a partial step, a shuffle by the keys unless buckets have done that, and a final step.
func (p *planner) aggregate(n *plan.Aggregate) *Node {
	reads := exprsOf(n.Keys)
	for _, call := range n.Calls {
		reads = append(append(reads, call.Args...), call.Filter)
	}
	input := p.lower(n.Input, need{}.with(reads...))
	calls := mapSlice(n.Calls, guardArgs)
	final, shuffle := &Aggregate{Final: true, Calls: calls}, &Shuffle{}
	var states []plan.Column
	for _, key := range n.Keys {
		// A key may be listed twice, so between the steps each has a column of its own.
		column := p.context.IDs.Column(key.Column.Name, key.Column.Type)
		states = append(states, column)
		final.Keys, shuffle.Keys = append(final.Keys, column.Ref()), append(shuffle.Keys, column.ID)
	}
	for _, call := range n.Calls {
		bound, err := p.context.RebindAggregate(call)
		if call.Distinct && err == nil && !bound.IgnoresDuplicates {
			err = sqlerr.UnsupportedFeature.New("DISTINCT cannot be used with `%s` here", call.Name)
		}
		if err != nil {
			p.fail(err)
			break
		}
		states = append(states, p.context.IDs.Column("state", bound.State))
	}
	together := readByBucket(input, exprsOf(n.Keys))
	partial := p.node(&Aggregate{BySplit: together, Keys: exprsOf(n.Keys), Calls: calls}, states, input)
	if together {
		return p.node(final, n.Output(), partial)
	}
	return p.node(final, n.Output(), p.exchange(shuffle, partial, needOf(states)))
}

// guardArgs makes a call's FILTER guard those of its arguments that can fail.
func guardArgs(call plan.AggregateCall) plan.AggregateCall {
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		if call.Filter != nil && arg.CanFail() {
			call.Args[i] = &plan.Expr{Kind: plan.CaseExpr, Type: arg.Type, Args: []*plan.Expr{call.Filter, arg, plan.Null(arg.Type)}}
		}
	}
	return call
}

// window plans a shuffle by the partition keys, after which each split is sorted and computed alone.
func (p *planner) window(n *plan.Window, needed need) *Node {
	var reads []*plan.Expr
	for _, call := range n.Calls {
		start, end := call.Frame.Start, call.Frame.End
		reads = append(append(reads, call.Args...), call.Filter, start.Key, start.Value, end.Key, end.Value)
	}
	stored := needed.with(reads...)
	input, ids, order := p.sortKeys(n.Input, stored, n.Partition, n.Order)
	op := &Window{Partition: ids[:len(n.Partition)], Order: order}
	if !readByBucket(input, n.Partition) {
		input = p.exchange(&Shuffle{op.Partition}, input, stored.withIDs(ids))
	}
	output := needed.keep(input.Output)
	for _, call := range n.Calls {
		call.AggregateCall = guardArgs(call.AggregateCall)
		op.Calls, output = append(op.Calls, call), append(output, call.Column)
	}
	return p.node(op, output, input)
}
