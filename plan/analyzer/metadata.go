package analyzer

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
)

// from analyzes the FROM of a SELECT. Its tables get their hidden column only if the SELECT names it.
func (a *analyzer) from(sel *ast.Select, q *ast.Query, s *scope) *relation {
	defer func(outer bool) { a.wantsMetadata = outer }(a.wantsMetadata)
	exprs := slices.Concat(sel.Items, []ast.Expr{sel.Where, sel.Having}, q.DistributeBy)
	if sel.GroupBy != nil {
		exprs = append(exprs, sel.GroupBy.Keys...)
	}
	for _, key := range slices.Concat(q.OrderBy, q.SortBy) {
		exprs = append(exprs, key.Expr)
	}
	a.wantsMetadata = slices.ContainsFunc(exprs, namesMetadata)
	return a.source(sel.From, s)
}

func namesMetadata(e ast.Expr) (names bool) {
	isIt := func(part string) bool { return strings.EqualFold(part, catalog.MetadataColumn) }
	ast.Walk(e, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.Column:
			names = names || slices.ContainsFunc(e.Parts, isIt)
		case *ast.Star:
			names = names || slices.ContainsFunc(e.Qualifier, isIt)
		}
		return !names
	})
	return names
}

// addMetadata gives a scan of a whole table, and its relation, the hidden column if that is wanted.
func (a *analyzer) addMetadata(r *relation, scan *plan.Scan, qualifier []string) {
	table, ok := scan.Table.(catalog.Annotated)
	if !ok || !a.wantsMetadata || scan.Table.Schema().Index(catalog.MetadataColumn) >= 0 {
		return
	}
	column := a.newColumn(catalog.MetadataColumn, table.MetadataType())
	scan.Columns, scan.Ordinals = append(scan.Columns, column), append(scan.Ordinals, len(scan.Columns))
	r.attrs = append(r.attrs, attribute{Column: column, qualifier: qualifier, hidden: true, isMetadata: true})
}
