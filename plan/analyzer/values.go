package analyzer

import (
	"errors"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// values evaluates an inline table.
func (a *analyzer) values(v *ast.Values, outer *scope) *relation {
	for i, row := range v.Rows {
		if len(row) != len(v.Rows[0]) {
			fail(sqlerr.InvalidInlineTable, v.Pos, "row %d has %d value(s) but the first has %d", i+1, len(row), len(v.Rows[0]))
		}
	}
	s := &scope{outer: outer}
	n := &plan.Values{Rows: len(v.Rows)}
	cells := make([]*plan.Expr, len(v.Rows))
	for column := range v.Rows[0] {
		for i, row := range v.Rows {
			cells[i] = a.cellExpr(row[column], s)
		}
		t, ok := commonWithoutParsing(cells)
		if !ok {
			fail(sqlerr.InvalidInlineTable, v.Pos, "the values in column %d have no common type", column+1)
		}
		t = keepFloat(t, cells)
		data := vector.New(t, 0)
		for i, cell := range cells {
			data.AppendRow(a.cell(cell, t, v.Rows[i][column].Position()), 0)
		}
		n.Columns, n.Data = append(n.Columns, a.newColumn(positionalName(column), t)), append(n.Data, data)
	}
	return relationOf(n)
}

func (a *analyzer) cellExpr(cell ast.Expr, s *scope) *plan.Expr {
	e, err := attempt(func() *plan.Expr { return a.expr(cell, s) })
	if errors.Is(err, sqlerr.UnsupportedExprForOperator) {
		fail(sqlerr.InvalidInlineTable, cell.Position(), "VALUES cannot contain an aggregate or a window function")
	}
	check(err, cell.Position())
	return e
}

func (a *analyzer) cell(e *plan.Expr, t types.Type, pos sqlerr.Pos) *vector.Vector {
	if hasSubquery(e) {
		fail(sqlerr.UnsupportedSubqueryExpressionCategory, pos, "VALUES cannot contain a subquery")
	}
	value, err := attempt(func() *vector.Vector { return a.constant(a.cast(e, t, pos)) })
	if err != nil {
		fail(sqlerr.InvalidInlineTable, pos, "this value cannot be computed: %w", err)
	}
	if value == nil {
		fail(sqlerr.InvalidInlineTable, pos, "VALUES can only contain constants")
	}
	return value
}

// keepFloat returns float where the common type is double only because integers meet floats. An
// inline table is the one place where Spark does not widen those.
func keepFloat(common types.Type, cells []*plan.Expr) types.Type {
	if common.Kind() == types.ArrayKind {
		var elements []*plan.Expr
		for _, e := range cells {
			if e.Type != types.Null {
				elements = append(elements, &plan.Expr{Type: e.Type.Elem()})
			}
		}
		return types.Array(keepFloat(common.Elem(), elements))
	}
	wide := func(e *plan.Expr) bool { return e.Type == types.Double || e.Type.Kind() == types.DecimalKind }
	if common == types.Double && !slices.ContainsFunc(cells, wide) {
		return types.Float
	}
	return common
}

// commonWithoutParsing returns the common type of expressions, provided that strings stay strings.
func commonWithoutParsing(exprs []*plan.Expr) (common types.Type, ok bool) {
	common = types.Null
	for _, e := range exprs {
		wider, ok := types.Common(common, e.Type)
		if !ok || parsesStrings(common, wider) || parsesStrings(e.Type, wider) {
			return types.Type{}, false
		}
		common = wider
	}
	return common, true
}
