package optimizer

import (
	"reflect"
	"slices"

	"github.com/glintsql/glint/plan"
)

// merger builds one plan that has the rows and the columns of several.
type merger struct {
	*optimizer
	same substitution // what the columns of the plans are in the merged one
	// own has, for each plan, the terms that pick its rows out of the merged plan's.
	own [][]*plan.Expr
}

func (o *optimizer) newMerger(plans int) *merger {
	return &merger{o, substitution{}, make([][]*plan.Expr, plans)}
}

// allOf returns the nodes as the type T, if all have it and none is volatile.
func allOf[T plan.Node](nodes []plan.Node) ([]T, bool) {
	if len(nodes) == 0 || !all(nodes, is[T]) || slices.ContainsFunc(nodes, isVolatileNode) {
		return nil, false
	}
	return mapped(nodes, func(n plan.Node) T { return n.(T) }), true
}

func inputsAt(nodes []plan.Node, i int) []plan.Node {
	return mapped(nodes, func(n plan.Node) plan.Node { return plan.Inputs(n)[i] })
}

// merge merges plans. Their filters may differ only if loose is set.
func (m *merger) merge(nodes []plan.Node, loose bool) (plan.Node, bool) {
	if slices.ContainsFunc(nodes, is[*plan.Filter]) {
		return m.filters(nodes, loose)
	}
	switch nodes[0].(type) {
	case *plan.Scan:
		return m.scans(nodes)
	case *plan.Shared:
		return m.readers(nodes)
	case *plan.Join:
		return m.joins(nodes, loose)
	case *plan.Project:
		return m.projections(nodes)
	default:
		return m.aggregates(nodes, false)
	}
}

// unite gives the columns that come from the same source one column of the merged plan.
func unite[S comparable](m *merger, united *[]plan.Column, unitedSources *[]S, columns []plan.Column, sources []S) {
	for i, source := range sources {
		if at := slices.Index(*unitedSources, source); at >= 0 {
			m.same[columns[i].ID] = (*united)[at].Ref()
		} else {
			*united, *unitedSources = append(*united, columns[i]), append(*unitedSources, source)
		}
	}
}

func (m *merger) scans(nodes []plan.Node) (plan.Node, bool) {
	scans, ok := allOf[*plan.Scan](nodes)
	if !ok || !reflect.ValueOf(scans[0].Table).Comparable() {
		return nil, false
	}
	merged := &plan.Scan{Name: scans[0].Name, Table: scans[0].Table}
	for _, scan := range scans {
		unite(m, &merged.Columns, &merged.Ordinals, scan.Columns, scan.Ordinals)
	}
	return merged, all(scans, func(scan *plan.Scan) bool { return scan.Table == merged.Table })
}

func (m *merger) readers(nodes []plan.Node) (plan.Node, bool) {
	readers, ok := allOf[*plan.Shared](nodes)
	if !ok || m.definitionOf(nodes[0]) == nil {
		return nil, false
	}
	merged := &plan.Shared{ID: readers[0].ID, Name: readers[0].Name}
	for _, reader := range readers {
		unite(m, &merged.Columns, &merged.Sources, reader.Columns, reader.Sources)
	}
	return merged, all(readers, func(reader *plan.Shared) bool { return reader.ID == merged.ID })
}

func (m *merger) filters(nodes []plan.Node, loose bool) (plan.Node, bool) {
	inputs, terms := slices.Clone(nodes), make([][]*plan.Expr, len(nodes))
	for i, n := range nodes {
		if f, ok := n.(*plan.Filter); ok {
			inputs[i], terms[i] = f.Input, termsOf(f.Condition)
		}
	}
	input, ok := m.merge(inputs, loose && all(slices.Concat(terms...), isMovable))
	if !ok || slices.ContainsFunc(nodes, isVolatileNode) {
		return nil, false
	}
	terms = mapped(terms, func(list []*plan.Expr) []*plan.Expr { return mapped(list, m.same.apply) })
	common, _ := partition(terms[0], func(term *plan.Expr) bool {
		return all(terms, func(list []*plan.Expr) bool { return slices.ContainsFunc(list, term.Equal) })
	})
	branches := make([]*plan.Expr, len(nodes))
	for i, list := range terms {
		_, own := partition(list, func(term *plan.Expr) bool { return slices.ContainsFunc(common, term.Equal) })
		// A subquery that only one plan reads might itself read another of them.
		if len(own) > 0 && (!loose || !all(list, isMovable) || slices.ContainsFunc(own, hasSubquery)) {
			return nil, false
		}
		m.own[i], branches[i] = append(m.own[i], own...), plan.And(own...)
	}
	return filter(input, append(common, m.withImplied(m.simplifyCondition(plan.Or(branches...)))...)), true
}

func (m *merger) joins(nodes []plan.Node, loose bool) (plan.Node, bool) {
	joins, ok := allOf[*plan.Join](nodes)
	if !ok || joins[0].Kind == plan.MarkJoin {
		return nil, false
	}
	first := joins[0]
	loose = loose && first.Kind != plan.FullJoin && first.Kind != plan.SingleJoin && all(termsOf(first.Condition), isMovable)
	left, leftOK := m.merge(inputsAt(nodes, 0), loose)
	right, rightOK := m.merge(inputsAt(nodes, 1), loose && first.Kind == plan.InnerJoin)
	if !leftOK || !rightOK {
		return nil, false
	}
	condition := func(join *plan.Join) []*plan.Expr { return mapped(termsOf(join.Condition), m.same.apply) }
	return withInputs(plan.MapExprs(first, m.same.apply), left, right),
		all(joins, func(join *plan.Join) bool {
			return join.Kind == first.Kind && sameExprs(condition(join), condition(first))
		})
}

func (m *merger) projections(nodes []plan.Node) (plan.Node, bool) {
	projections, ok := allOf[*plan.Project](nodes)
	if !ok || slices.ContainsFunc(nodes, readsSubquery) {
		return nil, false
	}
	input, ok := m.merge(inputsAt(nodes, 0), false)
	if !ok {
		return nil, false
	}
	var index exprIndex
	var items []plan.Named
	for _, p := range projections {
		_, computed := partition(p.Items, plan.Named.IsPassed)
		for _, item := range computed {
			if i, isNew := index.add(m.same.apply(item.Expr)); isNew {
				items = append(items, plan.Named{Column: item.Column, Expr: index.exprs[i]})
			} else {
				m.same[item.Column.ID] = items[i].Column.Ref()
			}
		}
	}
	return extend(input, items...), true
}

func readsSubquery(n plan.Node) bool { return hasExpr(n, isSubquery) }

func (m *merger) aggregates(nodes []plan.Node, outermost bool) (plan.Node, bool) {
	aggregates, ok := allOf[*plan.Aggregate](nodes)
	if !ok || slices.ContainsFunc(nodes, readsSubquery) {
		return nil, false
	}
	// Each DISTINCT call with a filter of its own would cost a copy of every row.
	loose := outermost && all(aggregates, func(n *plan.Aggregate) bool {
		return len(n.Keys) == 0 && !slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return call.Distinct })
	})
	input, ok := m.merge(inputsAt(nodes, 0), loose)
	if !ok {
		return nil, false
	}
	var keys []plan.Named
	var calls callSet
	for i, n := range aggregates {
		n = plan.MapExprs(n, m.same.apply).(*plan.Aggregate)
		if i == 0 {
			keys = n.Keys
		} else if !sameExprs(exprsOf(keys), exprsOf(n.Keys)) {
			return nil, false
		}
		for k, key := range n.Keys {
			m.same[key.Column.ID] = keys[k].Column.Ref()
		}
		for _, call := range n.Calls {
			if loose {
				call = filteredBy(m.own[i]...)(call)
			}
			m.same[call.Column.ID] = calls.add(call)
		}
	}
	return &plan.Aggregate{Input: input, Keys: keys, Calls: calls.list}, true
}
