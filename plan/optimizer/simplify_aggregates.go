package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
)

// simplifyAggregates drops the keys that follow from the others, turns averages into sums and counts,
// which later rules can split, and computes equal calls once.
func simplifyAggregates(o *optimizer, n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || isVolatileNode(n) {
		return n
	}
	keys, results := independentKeys(aggregate.Keys)
	if len(aggregate.Calls) == 0 && isUnique(aggregate.Input, readBy(columnKeys(keys)...)) && len(keys) > 0 {
		return &plan.Project{Input: aggregate.Input, Items: aggregate.Keys}
	}
	var calls callSet
	for _, call := range aggregate.Calls {
		results = append(results, plan.Named{Column: call.Column, Expr: o.simplifyAggregateCall(call, &calls)})
	}
	return restore(extend(&plan.Aggregate{Input: aggregate.Input, Keys: keys, Calls: calls.list}, results...), n.Output())
}

func columnKeys(keys []plan.Named) []*plan.Expr {
	columns, _ := partition(exprsOf(keys), isColumn)
	return columns
}

// independentKeys returns the keys that tell groups apart, and the others as expressions over those.
func independentKeys(keys []plan.Named) (kept, derived []plan.Named) {
	var passed columnSet
	for _, key := range keys {
		if key.IsPassed() && !key.Column.Type.Contains(types.DoubleKind) && !key.Column.Type.Contains(types.FloatKind) {
			passed.add(key.Column.ID) // 0.0 and -0.0 are one group, but a function can tell them apart
		}
	}
	var index exprIndex
	for _, key := range keys {
		if !key.IsPassed() && passed.covers(key.Expr) {
			derived = append(derived, key)
		} else if i, isNew := index.add(key.Expr); isNew {
			kept = append(kept, key)
		} else {
			derived = append(derived, plan.Named{Column: key.Column, Expr: kept[i].Column.Ref()})
		}
	}
	if len(kept) == 0 && len(keys) > 0 { // with no key at all, there would be a group even for no rows
		return keys[:1], derived[1:]
	}
	return kept, derived
}

func (o *optimizer) simplifyAggregateCall(call plan.AggregateCall, calls *callSet) *plan.Expr {
	switch {
	case call.Distinct:
	case call.Name == "count" && all(call.Args, func(e *plan.Expr) bool { return isLiteral(e) && !isNull(e) }):
		call.Args = nil
	case call.Name == "avg" && call.Args[0].Type.IsNumeric():
		value := call.Args[0]
		if keepsOrder(value) && value.Type == types.Double { // small integers add up exactly either way
			value = value.Args[0]
		} else if value.Type == types.BigInt {
			value = o.cast(value, types.Double)
		}
		only := filteredBy(termsOf(call.Filter)...)
		return o.mean(calls.add(only(o.aggregate("sum", value))), calls.add(only(o.aggregate("count", value))), call.Column.Type)
	}
	return calls.add(call)
}

func (o *optimizer) mean(sum, count *plan.Expr, result types.Type) *plan.Expr {
	if result == types.Double {
		return o.call("/", o.cast(sum, types.Double), o.cast(count, types.Double))
	}
	return o.callFor(result, "$mean", sum, count)
}

// callSet is a list of different aggregate calls.
type callSet struct {
	list   []plan.AggregateCall
	byHash map[uint64][]int
}

// add returns the value of the call, or of an equal one that was added before.
func (s *callSet) add(call plan.AggregateCall) *plan.Expr {
	operands := plan.Expr{Args: slices.Concat(call.Args, termsOf(call.Filter))}
	hash := operands.Hash()
	for _, i := range s.byHash[hash] {
		if sameCall(s.list[i], call) && !operands.IsVolatile() {
			return s.list[i].Column.Ref()
		}
	}
	if s.byHash == nil {
		s.byHash = map[uint64][]int{}
	}
	s.byHash[hash] = append(s.byHash[hash], len(s.list))
	s.list = append(s.list, call)
	return call.Column.Ref()
}

func sameCall(a, b plan.AggregateCall) bool {
	return a.Name == b.Name && a.Distinct == b.Distinct && a.IgnoreNulls == b.IgnoreNulls && a.Column.Type == b.Column.Type &&
		slices.Equal(a.WithinGroup, b.WithinGroup) && sameExprs(a.Args, b.Args) && sameExprs(termsOf(a.Filter), termsOf(b.Filter))
}

func sameExprs(a, b []*plan.Expr) bool { return slices.EqualFunc(a, b, (*plan.Expr).Equal) }
