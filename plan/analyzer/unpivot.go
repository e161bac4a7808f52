package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// unpivot gives one row for each input row and group of columns. The other columns are repeated.
func (a *analyzer) unpivot(u *ast.Unpivot, outer *scope) *relation {
	input := a.source(u.Input, outer)
	s := &scope{outer: outer, input: input}
	values := make([][]*plan.Expr, len(u.ValueColumns)) // by value column, then by group
	labels := make([]string, len(u.Groups))
	unpivoted := columnSet{}
	for g, group := range u.Groups {
		if len(group.Columns) != len(values) {
			fail(sqlerr.UnpivotValueSizeMismatch, u.Pos, "each group of UNPIVOT must have %d column(s), not %d", len(values), len(group.Columns))
		}
		var names []string
		for i, c := range group.Columns {
			e := a.column(c, s)
			values[i], names = append(values[i], e), append(names, a.ownName(c))
			unpivoted[e.ID] = true
		}
		labels[g] = cmp.Or(group.Alias, strings.Join(names, "_"))
	}
	kept := slices.DeleteFunc(input.visible(), func(at attribute) bool { return unpivoted[at.ID] })
	n := &plan.Expand{Input: input.node, Rows: make([][]*plan.Expr, len(u.Groups))}
	add := func(name string, t types.Type, value func(group int) *plan.Expr) plan.Column {
		for g := range n.Rows {
			n.Rows[g] = append(n.Rows[g], value(g))
		}
		n.Columns = append(n.Columns, a.newColumn(name, t))
		return n.Columns[len(n.Columns)-1]
	}
	for i, at := range kept {
		kept[i].Column = add(at.Name, at.Type, func(int) *plan.Expr { return at.Ref() })
	}
	add(u.NameColumn, types.String, func(g int) *plan.Expr { return text(labels[g]) })
	var present []*plan.Expr
	for i, name := range u.ValueColumns {
		t, ok := commonWithoutParsing(values[i])
		if !ok {
			fail(sqlerr.UnpivotValueDataTypeMismatch, u.Pos, "the columns that make %s have no common type", quote(name))
		}
		c := add(name, t, func(g int) *plan.Expr { return a.cast(values[i][g], t, u.Pos) })
		present = append(present, a.call("isnotnull", u.Pos, c.Ref()))
	}
	r := newRelation(n, append(kept, attributes(n.Columns[len(kept):])...))
	if !u.IncludeNulls {
		r.node = &plan.Filter{Input: n, Condition: plan.Or(present...)}
	}
	return r
}
