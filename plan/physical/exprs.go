package physical

import "github.com/glintsql/glint/plan"

// MapExprs returns a copy of op with f applied to each of its expressions, or op if it can have none.
func MapExprs(op Operator, f func(*plan.Expr) *plan.Expr) Operator {
	m := exprMapper(f)
	switch op := op.(type) {
	case *Scan:
		changed := *op
		changed.Condition = m.one(op.Condition)
		return &changed
	case *Filter:
		return &Filter{m.one(op.Condition)}
	case *Project:
		return &Project{mapSlice(op.Rows, m.all)}
	case *Probe:
		changed := *op
		changed.Residual, changed.Test = m.one(op.Residual), m.one(op.Test)
		return &changed
	case *Aggregate:
		return &Aggregate{op.Final, op.BySplit, m.all(op.Keys), mapSlice(op.Calls, m.call)}
	case *Window:
		return &Window{op.Partition, op.Order, mapSlice(op.Calls, m.windowCall)}
	default:
		return op
	}
}

type exprMapper func(*plan.Expr) *plan.Expr

func (m exprMapper) one(e *plan.Expr) *plan.Expr {
	if e == nil {
		return nil
	}
	return m(e)
}

func (m exprMapper) all(exprs []*plan.Expr) []*plan.Expr { return mapSlice(exprs, m) }

func (m exprMapper) call(call plan.AggregateCall) plan.AggregateCall {
	call.Args, call.Filter = m.all(call.Args), m.one(call.Filter)
	return call
}

func (m exprMapper) windowCall(call plan.WindowCall) plan.WindowCall {
	call.AggregateCall = m.call(call.AggregateCall)
	for _, bound := range []*plan.Bound{&call.Frame.Start, &call.Frame.End} {
		bound.Key, bound.Value = m.one(bound.Key), m.one(bound.Value)
	}
	return call
}

func mapSlice[From, To any](items []From, f func(From) To) []To {
	mapped := make([]To, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
