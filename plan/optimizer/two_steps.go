package optimizer

import (
	"github.com/glintsql/glint/plan"
)

// combiners has, for the aggregates whose results over parts of a group give that of the whole, the
// aggregate that combines them.
var combiners = map[string]string{
	"sum": "sum", "count": "sum", "count_if": "sum", "min": "min", "max": "max",
	"bool_and": "bool_and", "bool_or": "bool_or", "bit_and": "bit_and", "bit_or": "bit_or", "bit_xor": "bit_xor",
}

func isSplittable(call plan.AggregateCall) bool { return !call.Distinct && combiners[call.Name] != "" }

// twoSteps collects the calls of an aggregate that is computed by one aggregate over another.
type twoSteps struct {
	*optimizer
	first   callSet
	second  []plan.AggregateCall
	results []plan.Named
}

// begin adds a call to the first step, and returns its value there.
func (t *twoSteps) begin(call plan.AggregateCall) *plan.Expr {
	call.Column = t.IDs.Column(call.Column.Name, call.Column.Type)
	return t.first.add(call)
}

// end adds to the second step the call that gives the result of an original one.
func (t *twoSteps) end(original, call plan.AggregateCall) {
	t.second = append(t.second, call)
	value := t.orEmpty(t.cast(call.Column.Ref(), original.Column.Type), original)
	t.results = append(t.results, plan.Named{Column: original.Column, Expr: value})
}

// combine ends a splittable call, given its value from the first step.
func (t *twoSteps) combine(call plan.AggregateCall, part *plan.Expr) {
	t.end(call, t.aggregate(combiners[call.Name], part))
}

// finish returns the second step, with the columns of the original aggregate.
func (t *twoSteps) finish(original *plan.Aggregate, input plan.Node, keys []plan.Named) plan.Node {
	second := &plan.Aggregate{Input: input, Keys: keys, Calls: t.second}
	return restore(extend(second, t.results...), original.Output())
}
