package analyzer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// AnalyzeInsert returns the plan of the rows that an INSERT adds to a table, in the table's columns.
// Fixed has, by position, the values that its PARTITION clause gives.
func AnalyzeInsert(ctx context.Context, config Config, insert *ast.Insert, table *catalog.Definition, fixed map[int]*vector.Vector) (node plan.Node, err error) {
	defer catch(&err)
	a, pos := newAnalyzer(ctx, config), insert.Table.Pos
	targets := listedColumns(insert, table, fixed)
	r := a.insertQuery(insert, table, targets)
	given := r.columns()
	if insert.ByName {
		targets = columnsByName(given, table, fixed, pos)
	} else if len(given) != len(targets) {
		fail(sqlerr.InsertColumnArityMismatch, pos, "the INSERT fills %d column(s) but its query has %d", len(targets), len(given))
	}
	values := make([]*plan.Expr, len(table.Columns))
	for i, target := range targets {
		if values[target] = given[i].Ref(); insert.ByName {
			values[target] = a.fieldsByName(values[target], table.Columns[target].Type, given[i].Name, pos)
		}
	}
	items := make([]plan.Named, len(values))
	for i, c := range table.Columns {
		if fixed[i] != nil {
			values[i] = folded(fixed[i])
		} else if values[i] == nil {
			values[i] = a.defaultOf(c, pos)
		}
		items[i] = a.define(c.Name, a.store(values[i], c, pos))
	}
	return &plan.Project{Input: r.node, Items: items}, nil
}

// listedColumns returns the positions of the columns that an INSERT names, or else of all that are not fixed.
func listedColumns(insert *ast.Insert, table *catalog.Definition, fixed map[int]*vector.Vector) (targets []int) {
	for _, name := range insert.Columns {
		switch i := table.Index(name); {
		case i < 0:
			fail(sqlerr.UnresolvedColumn, insert.Table.Pos, "the table has no column named %s%s", quote(name), sqlerr.Suggest(name, table.Schema().Names()))
		case slices.Contains(targets, i):
			fail(sqlerr.ColumnAlreadyExists, insert.Table.Pos, "column %s is listed twice", quote(name))
		case fixed[i] != nil:
			fail(sqlerr.IncompatibleDataForTable, insert.Table.Pos, "column %s is listed, but has its value from PARTITION", quote(name))
		default:
			targets = append(targets, i)
		}
	}
	for i := range table.Columns {
		if insert.Columns == nil && fixed[i] == nil {
			targets = append(targets, i)
		}
	}
	return targets
}

func columnsByName(given []plan.Column, table *catalog.Definition, fixed map[int]*vector.Vector, pos sqlerr.Pos) (targets []int) {
	if len(given)+len(fixed) > len(table.Columns) {
		fail(sqlerr.InsertColumnArityMismatch, pos, "the INSERT fills at most %d column(s) but its query has %d", len(table.Columns)-len(fixed), len(given))
	}
	for _, c := range given {
		i := table.Index(c.Name)
		if i < 0 {
			fail(sqlerr.IncompatibleDataForTable, pos, "the table has no column named %s%s", quote(c.Name), sqlerr.Suggest(c.Name, table.Schema().Names()))
		}
		if slices.Contains(targets, i) || fixed[i] != nil {
			fail(sqlerr.IncompatibleDataForTable, pos, "column %s is given twice", quote(c.Name))
		}
		targets = append(targets, i)
	}
	return targets
}

// insertQuery analyzes the query of an INSERT. The word DEFAULT has its meaning only where no column is so named.
func (a *analyzer) insertQuery(insert *ast.Insert, table *catalog.Definition, targets []int) *relation {
	r, err := attempt(func() *relation { return a.query(insert.Query, nil) })
	if !errors.Is(err, sqlerr.UnresolvedColumn) || insert.ByName {
		check(err, 0)
		return r
	}
	return a.relation(withItems(insert.Query, func(i int, item ast.Expr) ast.Expr {
		if !isDefault(item) {
			ast.Walk(item, func(e ast.Expr) bool {
				if isDefault(e) {
					fail(sqlerr.DefaultPlacementInvalid, e.Position(), "DEFAULT must stand alone, not in an expression")
				}
				return true
			})
			return item
		}
		if i >= len(targets) {
			return &ast.Literal{Type: types.Null} // too many values, which is refused later
		}
		c := table.Columns[targets[i]]
		return &ast.Cast{Pos: item.Position(), Expr: parseDefault(c, item.Position()), Type: c.Type}
	}), nil)
}

func isDefault(e ast.Expr) bool {
	c, ok := e.(*ast.Column)
	return ok && len(c.Parts) == 1 && strings.EqualFold(c.Parts[0], "default")
}

// withItems returns a query with the cells of its VALUES, or the items of its SELECT, changed.
func withItems(r ast.Relation, change func(i int, item ast.Expr) ast.Expr) ast.Relation {
	changeAll := func(items []ast.Expr) (changed []ast.Expr) {
		for i, item := range items {
			changed = append(changed, change(i, item))
		}
		return changed
	}
	switch r := r.(type) {
	case *ast.Query:
		q := *r
		q.Body = withItems(r.Body, change)
		return &q
	case *ast.Aliased:
		as := *r
		as.Input = withItems(r.Input, change)
		return &as
	case *ast.Select:
		s := *r
		s.Items = changeAll(r.Items)
		return &s
	case *ast.Values:
		v := &ast.Values{Pos: r.Pos}
		for _, row := range r.Rows {
			v.Rows = append(v.Rows, changeAll(row))
		}
		return v
	}
	return r
}

func parseDefault(c catalog.Column, pos sqlerr.Pos) ast.Expr {
	if c.Default == "" {
		return &ast.Literal{Type: types.Null}
	}
	e, err := sql.ParseExpr(c.Default)
	if err != nil {
		fail(sqlerr.InvalidDefaultValue, pos, "the default of column %s is not an expression: %s", quote(c.Name), c.Default)
	}
	return e
}

// defaultOf evaluates a column's default, which sees nothing of the session but its time and its zone.
func (a *analyzer) defaultOf(c catalog.Column, pos sqlerr.Pos) *plan.Expr {
	plain := newAnalyzer(a.ctx, Config{Context: a.Context})
	value, err := attempt(func() *vector.Vector {
		e := plain.expr(parseDefault(c, pos), &scope{})
		if !types.Coercible(e.Type, c.Type) {
			fail(sqlerr.DatatypeMismatch, 0, "it is %s, not %s", e.Type, c.Type)
		}
		return plain.constant(plain.cast(e, c.Type, 0))
	})
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		fail(sqlerr.InvalidDefaultValue, pos, "%s cannot be the default of column %s: %s", c.Default, quote(c.Name), e.Message)
	}
	if check(err, pos); value == nil {
		fail(sqlerr.InvalidDefaultValue, pos, "the default of column %s must be a constant", quote(c.Name))
	}
	return folded(value)
}

// CheckDefault refuses a default that is not a constant which the column can hold.
func CheckDefault(ctx context.Context, config Config, c catalog.Column, pos sqlerr.Pos) (err error) {
	defer catch(&err)
	a := newAnalyzer(ctx, config)
	a.constant(a.fitLengths(a.defaultOf(c, pos), c.Declared, c.Name))
	return nil
}

// PartitionValue returns the value that a PARTITION clause gives a column. As in Spark, it is cast by way of its text.
func PartitionValue(ctx context.Context, config Config, e ast.Expr, c catalog.Column) (value *vector.Vector, err error) {
	defer catch(&err)
	a, pos := newAnalyzer(ctx, config), e.Position()
	given := a.expr(e, &scope{})
	if given.Type != c.Type {
		given = a.cast(a.cast(given, types.String, pos), c.Type, pos)
	}
	if value = a.constant(a.fitLengths(given, c.Declared, c.Name)); value == nil {
		fail(sqlerr.NonFoldableArgument, pos, "the value of a partition column must be a constant")
	}
	return value, nil
}
