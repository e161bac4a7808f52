package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// selectBlock analyzes a SELECT together with the ordering of its query, which may use more columns
// than the SELECT gives.
func (a *analyzer) selectBlock(sel *ast.Select, q *ast.Query, outer *scope) *relation {
	hinted, hintsWhole := hintedNames(sel.Hints)
	input := a.from(sel, q, &scope{outer: outer, hinted: hinted})
	s := &scope{outer: outer, input: input}
	if sel.Where != nil {
		a.windowInput(s, sel.Where)
		input.node = &plan.Filter{Input: input.node, Condition: a.condition(sel.Where, s.in(whereClause), sqlerr.DatatypeMismatch)}
	}
	a.windowSelect(sel, s)
	b := newBlock(input.node)
	s.block = b
	for _, item := range sel.Items {
		a.selectItem(item, s.in(selectClause))
	}
	if sel.GroupBy != nil || sel.Having != nil || len(b.calls) > 0 {
		a.groupBy(sel.GroupBy, s.in(groupByClause))
	}
	a.mergeSessions(b, s.timeWindow)
	var having *plan.Expr
	if sel.Having != nil {
		having = a.cast(a.expr(sel.Having, s.in(havingClause)), types.Boolean, sel.Having.Position())
		having = a.overGroups(b, having, sqlerr.UnresolvedColumn, sel.Having.Position())
	}
	r := newRelation(nil, b.outputs.attrs)
	r.hinted = input.hinted || hintsWhole
	if sel.Distinct {
		a.build(b, having)
		b.projectList()
		r.node = distinct(b.node, sel.Pos)
		r.node = sorted(r.node, a.ordering(q, r.columns(), &scope{outer: outer, input: r, clause: orderByClause}))
		return r
	}
	keys := a.ordering(q, r.columns(), s.in(orderByClause))
	for i := range keys {
		keys[i].Expr = a.overGroups(b, keys[i].Expr, sqlerr.UnresolvedColumn, q.Pos)
	}
	a.build(b, having)
	b.sortAndProject(keys)
	r.node = b.node
	return r
}

func (a *analyzer) selectItem(item ast.Expr, s *scope) {
	b, pos := s.block, item.Position()
	var names []string
	switch e := item.(type) {
	case *ast.Star:
		for _, m := range a.star(e, s) {
			a.addItem(m, false, pos, s)
		}
		return
	case *ast.Alias:
		item, names = e.Expr, e.Names
	}
	if c, ok := item.(*ast.Call); ok {
		if g := a.generator(c, s); g != nil {
			nameGenerated(g, names, pos)
			b.addGenerator(g, pos)
			return
		}
	}
	m := member{value: a.expr(item, s)}
	if len(names) > 1 {
		fail(sqlerr.MultiAliasWithoutGenerator, pos, "only a generator can have several names")
	}
	if len(names) == 1 {
		m.name = names[0]
	} else {
		m.name = a.columnName(item, s)
	}
	_, isField := item.(*ast.Field)
	if c, ok := item.(*ast.Column); ok && names == nil {
		found, fields := s.input.find(c.Parts)
		if isField = len(fields) > 0; len(found) == 1 && !isField {
			m.qualifier = found[0].qualifier
		}
	}
	a.addItem(m, names != nil || isField, pos, s) // a field's name serves as an alias
}

// addItem appends to the select list. A column of the input that has no alias keeps its identity.
func (a *analyzer) addItem(m member, aliased bool, pos sqlerr.Pos, s *scope) {
	b, e := s.block, m.value
	item := plan.Named{Column: plan.Column{ID: e.ID, Name: m.name, Type: e.Type}, Expr: e}
	isInput := e.Kind == plan.ColumnExpr && slices.ContainsFunc(s.input.named(m.name), func(i int) bool { return s.input.attrs[i].ID == e.ID })
	if aliased || !isInput {
		item = a.define(m.name, e)
		b.origins[item.Column.ID], b.pending[item.Column.ID] = fromItem, item
		if e.Kind == plan.ColumnExpr {
			a.inherit(item.Column.ID, e.ID)
		}
	}
	at := attribute{Column: item.Column, qualifier: m.qualifier}
	b.items, b.outputs.attrs = append(b.items, selectItem{item, pos}), append(b.outputs.attrs, at)
	if aliased {
		b.aliases.attrs = append(b.aliases.attrs, at)
	}
}

func (b *block) addGenerator(g *plan.Generate, pos sqlerr.Pos) {
	b.generators = append(b.generators, g)
	for _, item := range plan.Pass(g.Columns) {
		b.origins[item.Column.ID] = fromGenerator
		b.items = append(b.items, selectItem{item, pos})
	}
	b.outputs.attrs = append(b.outputs.attrs, attributes(g.Columns)...)
	b.aliases.attrs = append(b.aliases.attrs, attributes(g.Columns)...)
}

// build adds the nodes that come between WHERE and the select list.
func (a *analyzer) build(b *block, having *plan.Expr) {
	if b.groupingPos != nil && (b.grouping == nil || b.grouping.sets == nil) {
		refuseGroupingCall(*b.groupingPos)
	}
	if b.grouping != nil {
		b.node = a.aggregate(b)
	}
	if having != nil {
		b.provide(having)
		b.node = &plan.Filter{Input: b.node, Condition: having}
	}
	prepare := func(e *plan.Expr) *plan.Expr {
		e = a.overGroups(b, e, b.grouping.ungrouped(), 0)
		b.provide(e)
		return e
	}
	var windows, generators []plan.Node
	for _, w := range b.windows {
		windows = append(windows, w)
	}
	// Windows see the generated rows, except where a generator works on the groups or on a window's value.
	windowsFirst := b.grouping != nil
	for _, g := range b.generators {
		generators, windowsFirst = append(generators, g), windowsFirst || b.uses(g.Array, fromWindow)
	}
	steps := slices.Concat(generators, windows)
	if windowsFirst {
		steps = slices.Concat(windows, generators)
	}
	for _, step := range steps {
		step = plan.MapExprs(step, prepare)
		b.node = plan.MapInputs(step, func(plan.Node) plan.Node { return b.node })
	}
}

// sortAndProject ends the plan. Keys that need more than the select list are sorted before it is cut down.
func (b *block) sortAndProject(keys []plan.SortKey) {
	listed := columnSet{}
	var list []*plan.Expr
	for _, item := range b.items {
		list, listed[item.Column.ID] = append(list, item.Column.Ref()), true
	}
	var needsMore bool
	available := setOf(b.node.Output())
	for _, k := range keys {
		eachColumn(k.Expr, func(c *plan.Expr) { needsMore = needsMore || available[c.ID] && !listed[c.ID] })
	}
	if needsMore {
		b.provide(list...)
		b.node, keys = sorted(b.node, keys), nil
	}
	b.projectList()
	b.node = sorted(b.node, keys)
}
