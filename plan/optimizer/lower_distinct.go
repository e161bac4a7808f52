package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// lowerDistinct computes DISTINCT calls in two steps: the first groups by their arguments as well, and
// so leaves each value once for the second.
func lowerDistinct(o *optimizer, n plan.Node) plan.Node {
	original, ok := n.(*plan.Aggregate)
	if !ok || !slices.ContainsFunc(original.Calls, func(call plan.AggregateCall) bool { return call.Distinct }) {
		return n
	}
	l := &distinctLowering{twoSteps: twoSteps{optimizer: o}, original: original}
	for _, call := range original.Calls {
		if call.Distinct = call.Distinct && !o.rebind(call).IgnoresDuplicates; call.Distinct {
			l.addDistinct(call)
		} else {
			l.plain = append(l.plain, call)
		}
	}
	switch {
	case len(l.sets) == 0:
		return &plan.Aggregate{Input: original.Input, Keys: original.Keys, Calls: l.plain}
	case len(l.sets) == 1 && all(l.plain, isSplittable):
		return l.oneSet()
	default:
		return l.severalSets()
	}
}

type distinctLowering struct {
	twoSteps
	original *plan.Aggregate
	plain    []plan.AggregateCall
	sets     []*distinctSet
	index    exprIndex
	values   []plan.Named // what the sets group by, in the order of index
}

// distinctSet is the calls that need the distinct values of the same columns.
type distinctSet struct {
	columns []plan.ColumnID
	calls   []plan.AggregateCall // over those columns
}

// addDistinct groups a call by its arguments, and by whether the row passes its FILTER. Literals stay
// arguments, as a function may require.
func (l *distinctLowering) addDistinct(call plan.AggregateCall) {
	column := func(e *plan.Expr) *plan.Expr {
		i, isNew := l.index.add(e)
		if isNew {
			l.values = append(l.values, l.named(nameOf(e), e))
		}
		return l.values[i].Column.Ref()
	}
	if call.Filter != nil {
		call.Filter = coalesce(call.Filter, plan.Bool(false))
	}
	call.Args = mapped(call.Args, func(arg *plan.Expr) *plan.Expr {
		if isLiteral(arg) {
			return arg
		}
		return column(onlyIf(call.Filter, arg))
	})
	if call.Distinct = false; call.Filter != nil {
		call.Filter = column(call.Filter)
	}
	columns := plan.And(append(termsOf(call.Filter), call.Args...)...).Columns()
	i := slices.IndexFunc(l.sets, func(s *distinctSet) bool { return slices.Equal(s.columns, columns) })
	if i < 0 {
		i, l.sets = len(l.sets), append(l.sets, &distinctSet{columns: columns})
	}
	l.sets[i].calls = append(l.sets[i].calls, call)
}

func (l *distinctLowering) oneSet() plan.Node {
	for _, call := range l.plain {
		l.combine(call, l.begin(call))
	}
	l.second = append(l.second, l.sets[0].calls...)
	keys := l.someKeys(slices.Concat(l.original.Keys, l.values))
	first := &plan.Aggregate{Input: l.original.Input, Keys: keys, Calls: l.first.list}
	return l.finish(l.original, first, plan.Pass(columnsOf(l.original.Keys)))
}

// severalSets repeats each row once for each set, with NULLs in the columns of the others, and once for
// the plain calls. A number tells the copies apart.
func (l *distinctLowering) severalSets() plan.Node {
	keys := mapped(l.original.Keys, func(key plan.Named) plan.Named { return l.named(key.Column.Name, key.Expr) })
	plainInputs := readByNode(&plan.Aggregate{Calls: l.plain}).pick(l.original.Input.Output())
	sources := slices.Concat(columnsOf(keys), columnsOf(l.values), plainInputs)
	number := l.IDs.Column("set", types.Int)
	// The second step defines the keys, so the input must no longer define those that were passed through.
	input := l.clone(restore(extend(l.original.Input, slices.Concat(keys, l.values)...), sources))
	expand := &plan.Expand{Input: input, Columns: append([]plan.Column{number}, l.fresh(sources)...)}
	copies := pairing(sources, refsOf(expand.Columns[1:]))
	// addCopy returns the calls over the new copy, and the test for its rows.
	addCopy := func(columns []plan.ColumnID, calls []plan.AggregateCall) ([]plan.AggregateCall, *plan.Expr) {
		row := []*plan.Expr{constant(vector.Of(types.Int, int32(len(expand.Rows))))}
		for i, c := range input.Output() {
			if i < len(keys) || slices.Contains(columns, sources[i].ID) {
				row = append(row, c.Ref())
			} else {
				row = append(row, plan.Null(c.Type))
			}
		}
		expand.Rows = append(expand.Rows, row)
		isCopy := l.call("=", number.Ref(), row[0])
		return mapped(plan.MapExprs(&plan.Aggregate{Calls: calls}, copies.apply).(*plan.Aggregate).Calls, filteredBy(isCopy)), isCopy
	}
	for _, set := range l.sets {
		calls, _ := addCopy(set.columns, set.calls)
		l.second = append(l.second, calls...)
	}
	if len(l.plain) > 0 {
		calls, isCopy := addCopy(idsOf(plainInputs), l.plain)
		for _, call := range calls {
			carrier := "max" // of one value
			if call.Column.Type.IsNested() || !call.Column.Type.IsOrderable() {
				carrier = "first"
			}
			l.end(call, filteredBy(isCopy)(l.aggregate(carrier, l.begin(call))))
		}
	}
	first := &plan.Aggregate{Input: expand, Keys: plan.Pass(expand.Columns[:1+len(keys)+len(l.values)]), Calls: l.first.list}
	return l.finish(l.original, first, renamed(first, expand.Columns[1:], columnsOf(l.original.Keys)).Items)
}

// filteredBy returns a function that confines a call to the rows that meet the terms.
func filteredBy(terms ...*plan.Expr) func(plan.AggregateCall) plan.AggregateCall {
	return func(call plan.AggregateCall) plan.AggregateCall {
		call.Filter = conjunction(terms, termsOf(call.Filter))
		return call
	}
}
