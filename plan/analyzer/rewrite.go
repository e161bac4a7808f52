package analyzer

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Rewrite is an analyzed DELETE, UPDATE or OPTIMIZE. Its two plans share their expressions, so both
// see the same time and the same version of every table.
type Rewrite struct {
	Table catalog.Rewritable
	// Matches has a row for each row that matches, with the number of its part.
	Matches plan.Node

	scan *plan.Scan
	rows plan.Node // over scan
}

// Rows returns the plan of the rows that replace those of old, a table with the columns of r.Table.
func (r *Rewrite) Rows(old catalog.Table) plan.Node {
	r.scan.Table = old
	return r.rows
}

// AnalyzeRewrite analyzes a DELETE, an UPDATE or an OPTIMIZE.
func AnalyzeRewrite(ctx context.Context, config Config, s *ast.Rewrite) (_ *Rewrite, err error) {
	defer catch(&err)
	a := newAnalyzer(ctx, config)
	input, scan, table := stored[catalog.Rewritable](a, s.Table, nil, string(s.Verb))
	if s.Alias != "" {
		input = input.renamed(s.Alias, nil, s.Table.Pos)
	}
	names, condition := &scope{input: input, clause: whereClause}, plan.Bool(true)
	if s.Where != nil {
		condition = a.condition(s.Where, names, sqlerr.DatatypeMismatch)
	}
	numbered, part := *scan, a.newColumn("part", types.Int)
	numbered.Table = table.Numbered()
	numbered.Columns, numbered.Ordinals = append(slices.Clip(scan.Columns), part), append(slices.Clip(scan.Ordinals), len(table.Schema()))
	r := &Rewrite{Table: table, scan: scan, rows: scan}
	r.Matches = project(&plan.Filter{Input: &numbered, Condition: condition}, plan.Pass([]plan.Column{part}))
	plan.Walk(r.Matches, func(n plan.Node) {
		plan.EachExpr(n, func(e *plan.Expr) {
			if e.IsVolatile() {
				fail(sqlerr.UnsupportedFeature, s.Where.Position(), "a random condition in %s is not supported", s.Verb)
			}
		})
	})
	matches := a.define("matches", a.call("<=>", s.Table.Pos, condition, plan.Bool(true)))
	switch s.Verb {
	case ast.Delete:
		kept := &plan.Filter{Input: extend(scan, matches), Condition: a.call("not", s.Table.Pos, matches.Column.Ref())}
		r.rows = project(kept, plan.Pass(scan.Columns))
	case ast.Update:
		r.rows = project(extend(scan, matches), a.updated(s.Set, names, scan, matches.Column.Ref()))
	}
	return r, nil
}

// updated returns the scan's columns, with the assignments made in the rows where matches holds.
func (a *analyzer) updated(set []ast.Assignment, s *scope, scan *plan.Scan, matches *plan.Expr) []plan.Named {
	items := plan.Pass(scan.Columns)
	declared := a.declarations(scan.Columns)
	for i, changes := range a.changesByColumn(set, s, scan) {
		if old := items[i].Expr; changes != nil {
			changed := a.changed(old, changes, declared[i], s)
			items[i] = a.define(items[i].Column.Name, a.choose([]*plan.Expr{matches}, []*plan.Expr{changed, old}, changes[0].Target.Pos))
		}
	}
	return items
}

// change is an assignment, with the fields that lead from some value to its target.
type change struct {
	ast.Assignment
	fields []string
}

func (a *analyzer) changesByColumn(set []ast.Assignment, s *scope, scan *plan.Scan) [][]change {
	changes := make([][]change, len(scan.Columns))
	for _, assignment := range set {
		a.column(assignment.Target, s) // reports a name that is wrong
		found, fields := s.input.find(assignment.Target.Parts)
		if len(found) != 1 {
			fail(sqlerr.UnresolvedColumn, assignment.Target.Pos, "the table has no column %s", quote(assignment.Target.Parts...))
		}
		i := slices.IndexFunc(scan.Columns, func(c plan.Column) bool { return c.ID == found[0].ID })
		changes[i] = append(changes[i], change{assignment, fields})
	}
	return changes
}

// changed returns old with the changes made to it or its fields.
func (a *analyzer) changed(old *plan.Expr, changes []change, column catalog.Column, s *scope) *plan.Expr {
	target := changes[len(changes)-1].Target
	switch whole := slices.ContainsFunc(changes, func(c change) bool { return len(c.fields) == 0 }); {
	case whole && len(changes) > 1:
		fail(sqlerr.DuplicateAssignments, target.Pos, "%s is set more than once", quote(target.Parts...))
	case whole && isDefault(changes[0].Value) && len(s.input.named("default")) == 0:
		return a.store(a.defaultOf(column, target.Pos), column, target.Pos)
	case whole:
		return a.store(a.expr(changes[0].Value, s), column, target.Pos)
	case old.Type.Kind() != types.StructKind:
		fail(sqlerr.UnsupportedFeature, target.Pos, "setting a part of %s is not supported", old.Type)
	}
	members, inner := a.fieldsOf(old, target.Pos), map[int][]change{}
	for _, c := range changes {
		i := old.Type.Fields().Index(c.fields[0])
		inner[i] = append(inner[i], change{c.Assignment, c.fields[1:]})
	}
	for i, part := range column.Parts() {
		if inner[i] != nil {
			members[i].value = a.changed(members[i].value, inner[i], catalog.Column{Name: column.Name + "." + members[i].name, Declared: part}, s)
		}
	}
	return a.structOf(members, target.Pos)
}
