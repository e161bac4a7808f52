package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// pivot groups by the columns that the clause does not mention, and computes each aggregate once
// for each value, filtered to the rows that have it.
func (a *analyzer) pivot(p *ast.Pivot, outer *scope) *relation {
	input := a.source(p.Input, outer)
	template := newBlock(input.node)
	s := &scope{outer: outer, input: input, block: template, clause: selectClause}
	aggregates := a.pivotAggregates(p, s)
	var members []member
	for _, c := range p.Columns {
		members = append(members, member{name: a.ownName(c), value: a.column(c, s)})
	}
	subject := members[0].value
	if len(members) > 1 {
		subject = a.structOf(members, p.Pos)
	}
	requireOrderable(subject, sqlerr.IncomparablePivotColumn, p.Pos)

	mentioned := columnSet{}
	mention := func(e *plan.Expr) { eachColumn(e, func(c *plan.Expr) { mentioned[c.ID] = true }) }
	mention(subject)
	plan.EachExpr(&plan.Aggregate{Calls: template.calls}, mention)
	keys := slices.DeleteFunc(input.visible(), func(at attribute) bool { return mentioned[at.ID] })

	// Where all the aggregates are numbers or booleans, Spark gives NULL for a value that no row of
	// the group has, even for a count.
	nullIfAbsent := !slices.ContainsFunc(aggregates, func(m member) bool { return !m.value.Type.IsNumeric() && m.value.Type != types.Boolean })
	b := newBlock(input.node)
	var cells []plan.Named
	for _, v := range p.Values {
		value := a.pivotValue(v, subject.Type, s)
		match := a.call("<=>", p.Pos, subject, value.value)
		filtered := a.filterCalls(template.calls, match, b)
		for _, aggregate := range aggregates {
			name, cell := value.name, substitute(aggregate.value, filtered)
			if len(aggregates) > 1 {
				name += "_" + aggregate.name
			}
			if nullIfAbsent {
				count := b.addCall(plan.AggregateCall{Column: a.newColumn("count", types.BigInt), Name: "count", Filter: match})
				present := a.call(">", p.Pos, count.Ref(), integer(types.BigInt, 0))
				cell = a.choose([]*plan.Expr{present}, []*plan.Expr{cell, plan.Null(cell.Type)}, p.Pos)
			}
			cells = append(cells, a.define(name, cell))
		}
	}
	n := &plan.Aggregate{Input: input.node, Calls: b.calls}
	grouped := columnSet{}
	for _, key := range keys {
		if !grouped[key.ID] {
			n.Keys, grouped[key.ID] = append(n.Keys, plan.Named{Column: key.Column, Expr: key.Ref()}), true
		}
	}
	for _, cell := range cells {
		keys = append(keys, attribute{Column: cell.Column})
	}
	return newRelation(extend(n, cells...), keys)
}

func (a *analyzer) pivotAggregates(p *ast.Pivot, s *scope) []member {
	var members []member
	input := setOf(s.input.node.Output())
	for _, e := range p.Aggregates {
		value := a.expr(e, s)
		if input.readBy(value) || len(s.block.windows) > 0 || s.block.groupingPos != nil {
			fail(sqlerr.MissingAggregation, e.Position(), "PIVOT can use columns only inside aggregates")
		}
		members = append(members, member{name: a.columnName(e, s), value: value})
	}
	return members
}

func (a *analyzer) pivotValue(e ast.Expr, t types.Type, s *scope) member {
	value, pos := a.expr(e, s), e.Position()
	if a.constant(value) == nil {
		fail(sqlerr.NonLiteralPivotValues, pos, "the values of PIVOT must be constants")
	}
	cast, err := a.Context.Cast(value, t)
	if err != nil {
		fail(sqlerr.PivotValueDataTypeMismatch, pos, "a value of type %s cannot match a column of type %s", value.Type, t)
	}
	m := member{name: "null", value: folded(a.constant(cast))}
	if as, ok := e.(*ast.Alias); ok {
		m.name = as.Names[0]
	} else if !m.value.Value.IsNull(0) {
		m.name = a.display(value)
	}
	return m
}

// filterCalls adds to b a copy of each call that sees only the matching rows, and returns their
// columns by those of the originals.
func (a *analyzer) filterCalls(calls []plan.AggregateCall, match *plan.Expr, b *block) map[plan.ColumnID]*plan.Expr {
	columns := map[plan.ColumnID]*plan.Expr{}
	for _, call := range calls {
		original := call.Column
		call.Column = a.newColumn(original.Name, original.Type)
		if call.Filter == nil {
			call.Filter = match
		} else {
			call.Filter = plan.And(match, call.Filter)
		}
		columns[original.ID] = b.addCall(call).Ref()
	}
	return columns
}
