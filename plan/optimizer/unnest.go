package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
)

// unnest rewrites a join whose right side may read the left's columns as joins whose sides are
// independent. The result has at least the join's columns.
func (o *optimizer) unnest(n *plan.Join) plan.Node {
	if n.Kind == plan.InnerJoin || n.Kind.KeepsRight() && n.Kind != plan.FullJoin && n.Condition == nil && isOneRow(n.Right) {
		return filter(o.apply(n.Left, n.Right, n.Build), termsOf(n.Condition))
	}
	return o.detach(n)
}

// apply pairs each row of left with the rows that right gives for it. The operators at the top of
// right that work row by row simply move above the join.
func (o *optimizer) apply(left, right plan.Node, build plan.Side) plan.Node {
	if values, ok := right.(*plan.Values); ok && values.Rows == 1 && len(values.Columns) == 0 {
		return left
	}
	if freeColumns(right).intersects(o.output(left)) {
		switch n := right.(type) {
		case *plan.Project:
			return extend(o.apply(left, n.Input, build), n.Items...)
		case *plan.Filter, *plan.Generate:
			return withInputs(n, o.apply(left, plan.Inputs(n)[0], build))
		case *plan.Aggregate:
			if len(n.Keys) == 0 {
				return o.applyTotals(n, func(grouped plan.Node) plan.Node {
					return o.detach(&plan.Join{Kind: plan.LeftJoin, Left: left, Right: grouped})
				})
			}
		}
	}
	return o.detach(&plan.Join{Left: left, Right: right, Build: build})
}

// applyTotals serves an aggregate with no keys, which has a row even where its input has none. It gives
// leftJoin one that has not, and fills in the results that the join leaves NULL.
func (o *optimizer) applyTotals(n *plan.Aggregate, leftJoin func(grouped plan.Node) plan.Node) plan.Node {
	grouped := &plan.Aggregate{Input: n.Input, Keys: o.someKeys(nil), Calls: slices.Clone(n.Calls)}
	results := make([]plan.Named, len(n.Calls))
	for i, call := range n.Calls {
		grouped.Calls[i].Column = o.IDs.Column(call.Column.Name, call.Column.Type)
		results[i] = plan.Named{Column: call.Column, Expr: o.orEmpty(grouped.Calls[i].Column.Ref(), call)}
	}
	return extend(leftJoin(grouped), results...)
}

// detach moves the dependence of a join's right side into its condition: by pulling up the filters that
// read the left side if that can be done, and otherwise by way of a domain.
func (o *optimizer) detach(n *plan.Join) plan.Node {
	left := n.Left
	right, terms, ok := puller{o, o.output(left)}.pull(n.Right)
	if !ok {
		left, right, terms = o.joinDomain(left, n.Right)
	}
	return changed(n, func(n *plan.Join) {
		n.Left, n.Right, n.Lateral, n.Condition = left, right, false, conjunction(terms, termsOf(n.Condition))
	})
}

// puller pulls the terms that read outer columns up out of a plan.
type puller struct {
	*optimizer
	outer columnSet
}

// pull returns a plan that reads no outer column and, filtered by the terms, has the rows of n.
func (p puller) pull(n plan.Node) (_ plan.Node, terms []*plan.Expr, ok bool) {
	if !freeColumns(n).intersects(p.outer) {
		return n, nil, true
	}
	switch n := n.(type) {
	case *plan.Filter:
		input, terms, ok := p.pull(n.Input)
		terms, rest := p.split(terms, termsOf(n.Condition))
		return filter(input, rest), terms, ok
	case *plan.Join:
		return p.pullJoin(n)
	case *plan.Union, *plan.Expand, *plan.Recursive:
		return n, nil, false
	}
	input, terms, ok := p.pull(plan.Inputs(n)[0])
	if !ok || readByNode(n).intersects(p.outer) {
		return n, nil, false
	}
	switch n.(type) {
	case *plan.Project, *plan.Sort, *plan.Generate:
		return carrying(n, input, readBy(terms...).pick(input.Output())), terms, true
	default:
		return p.pullPastGroups(n, input, terms)
	}
}

// split adds to the pulled terms those of more that must go with them, and returns the rest.
func (p puller) split(pulled, more []*plan.Expr) (_, rest []*plan.Expr) {
	var r router
	r.hold(pulled...)
	for _, term := range more {
		if p.outer.touches(term) || !r.mayPassJoin(term) {
			r.hold(term)
		} else {
			rest = append(rest, term)
		}
	}
	return r.held, rest
}

func (p puller) pullJoin(n *plan.Join) (plan.Node, []*plan.Expr, bool) {
	left, terms, leftOK := p.pull(n.Left)
	right, rightTerms, rightOK := p.pull(n.Right)
	if !leftOK || !rightOK || n.Kind == plan.FullJoin {
		return n, nil, false
	}
	if n.Kind != plan.InnerJoin {
		return withInputs(n, left, right), terms, len(rightTerms) == 0 && !readByNode(n).intersects(p.outer)
	}
	terms, rest := p.split(slices.Concat(terms, rightTerms), termsOf(n.Condition))
	return &plan.Join{Left: left, Right: right, Condition: conjunction(rest), Build: n.Build}, terms, true
}

// pullPastGroups serves the nodes that look at many rows at once. If the terms only equate inner with
// outer values, each outer row sees one group of the rows, and the node can work on all groups together.
func (p puller) pullPastGroups(n, input plan.Node, terms []*plan.Expr) (plan.Node, []*plan.Expr, bool) {
	var keys []plan.Named
	terms = slices.Clone(terms)
	inner := p.output(input)
	for i, term := range terms {
		if !inner.touches(term) {
			continue
		}
		key, value, ok := sides(term, inner)
		if !ok || term.IsVolatile() {
			return n, nil, false
		}
		keys = append(keys, p.named(nameOf(key), key))
		terms[i] = p.call(term.Name, value, keys[len(keys)-1].Column.Ref())
	}
	if aggregate, ok := n.(*plan.Aggregate); ok && len(aggregate.Keys) == 0 {
		return n, nil, false
	}
	return p.perGroup(n, extend(input, keys...), columnsOf(keys)), terms, true
}

// perGroup returns an Aggregate, Window or Limit over another input, for each value of the keys apart.
func (o *optimizer) perGroup(n, input plan.Node, keys []plan.Column) plan.Node {
	switch n := n.(type) {
	case *plan.Window:
		return changed(n, func(n *plan.Window) { n.Input, n.Partition = input, append(refsOf(keys), n.Partition...) })
	case *plan.Limit:
		return o.limitPerGroup(n, input, keys)
	default:
		return carrying(n, input, keys)
	}
}

func (o *optimizer) limitPerGroup(n *plan.Limit, input plan.Node, keys []plan.Column) plan.Node {
	input, order := withoutSort(input)
	number := plan.WindowCall{
		AggregateCall: plan.AggregateCall{Name: "row_number", Column: o.IDs.Column("row_number", types.Int)},
		Frame:         plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}},
	}
	position := o.cast(number.Column.Ref(), types.BigInt)
	var terms []*plan.Expr
	if n.Offset > 0 {
		terms = append(terms, o.call(">", position, bigint(n.Offset)))
	}
	if n.Count != plan.NoLimit {
		terms = append(terms, o.call("<=", position, bigint(n.Offset+n.Count)))
	}
	return filter(&plan.Window{Input: input, Partition: refsOf(keys), Order: order, Calls: []plan.WindowCall{number}}, terms)
}

// withoutSort takes out the Sort that orders n, and returns its keys over the columns of the result.
func withoutSort(n plan.Node) (plan.Node, []plan.SortKey) {
	switch n := n.(type) {
	case *plan.Sort:
		return n.Input, n.Keys
	case *plan.Project, *plan.Filter, *plan.Generate:
		input, keys := withoutSort(plan.Inputs(n)[0])
		return carrying(n, input, readByNode(&plan.Sort{Keys: keys}).pick(input.Output())), keys
	default:
		return n, nil
	}
}

// nameOf returns a name for a column that holds e.
func nameOf(e *plan.Expr) string {
	if e.Name == "" {
		return "value"
	}
	return e.Name
}
