package analyzer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// View is a temporary view: a table, a source, or a query that [DefineView] has checked.
//
// As in Spark, a query is analyzed again at each use, so it sees the present definitions of the
// views that it names. It keeps its columns, and the database, time zone and parameters of its creation.
type View struct {
	Table catalog.Table
	// Source is opened at each use, so the view has the files and the columns that are there then.
	Source *catalog.Descriptor

	query *ast.Query
	// sources has the name in the query's result of each of the view's columns.
	columns  []catalog.Column
	sources  []string
	settings settings
	// lasting marks a view of the catalog, to which nothing temporary is visible.
	lasting bool
}

// Schema returns the view's columns, or nil if it has a Source.
func (v *View) Schema() types.Schema {
	if v.Table != nil {
		return v.Table.Schema()
	}
	return (&catalog.Definition{Columns: v.columns}).Schema()
}

// DefineView checks the query of a CREATE VIEW, which may replace one of config.Views.
func DefineView(ctx context.Context, config Config, create *ast.CreateView) (v *View, err error) {
	defer catch(&err)
	name := []string{strings.ToLower(create.Name.Parts[0])}
	if create.Scope == ast.GlobalTemporary {
		name = []string{GlobalDatabase, name[0]}
	}
	return newAnalyzer(ctx, config).defineView(name, create), nil
}

func (a *analyzer) defineView(name []string, create *ast.CreateView) *View {
	a.openViews = []string{quote(name...)}
	v := &View{query: create.Query, columns: a.declarations(a.query(create.Query, nil).columns()), settings: a.settings()}
	if v.sources = v.Schema().Names(); len(create.Columns) > 0 && len(create.Columns) != len(v.columns) {
		fail(sqlerr.CreateViewColumnArityMismatch, create.Name.Pos, "the view names %d column(s) but its query has %d", len(create.Columns), len(v.columns))
	}
	for i, name := range create.Columns {
		v.columns[i].Name, v.columns[i].Comment = name, cmp.Or(create.ColumnComments[i], v.columns[i].Comment)
	}
	seen := map[string]bool{}
	for _, f := range v.columns {
		if seen[strings.ToLower(f.Name)] {
			fail(sqlerr.ColumnAlreadyExists, create.Name.Pos, "the view would have two columns named %s", quote(f.Name))
		}
		seen[strings.ToLower(f.Name)] = true
	}
	return v
}

// view expands a view, which has a complete name.
func (a *analyzer) view(name []string, v *View, pos sqlerr.Pos) *relation {
	if slices.Contains(a.openViews, quote(name...)) {
		fail(sqlerr.RecursiveView, pos, "view %s would depend on itself", quote(name...))
	}
	if v.Table != nil {
		return a.scan(v.Table, name...)
	}
	if v.Source != nil {
		table, err := a.openSource(*v.Source)
		check(err, pos)
		return a.scan(table, name...)
	}
	a.countExpansion(pos)
	defer a.adopt(v.settings, pos)()
	if v.lasting {
		a.Views, a.GlobalViews, a.Functions = nil, nil, nil
	}
	defer func(open []string) { a.openViews = open }(a.openViews)
	a.openViews = append(a.openViews, quote(name...))
	return expand(a, "view "+quote(name...), pos, func() *relation {
		r := a.asCreated(v, a.query(v.query, nil)).renamed("", v.Schema().Names(), pos)
		return a.declare(newRelation(r.node, attributes(r.columns(), name...)), v.columns)
	})
}

// asCreated picks the view's columns by name from its query's present result, and gives them their types.
func (a *analyzer) asCreated(v *View, r *relation) *relation {
	present := namespace{attrs: r.visible()}
	picked := newRelation(r.node, nil)
	taken := map[string]int{}
	var declared []types.Type
	for i, source := range v.sources {
		key := strings.ToLower(source)
		candidates := present.named(key)
		if taken[key] >= len(candidates) {
			fail(sqlerr.IncompatibleViewSchemaChange, 0, "the query no longer has the column %s", quote(source))
		}
		at, want := present.attrs[candidates[taken[key]]], v.columns[i].Type
		if !v.lasting && !widens(at.Type, want) {
			fail(sqlerr.CannotUpCastDatatype, 0, "column %s was %s and is now %s", quote(source), want, at.Type)
		}
		taken[key]++
		picked.attrs, declared = append(picked.attrs, at), append(declared, want)
	}
	return relationOf(a.conform(picked, declared, 0))
}

// widens reports whether every value of one type can be held in another.
func widens(from, to types.Type) bool {
	common, ok := types.Common(from, to)
	return ok && common == to && !parsesStrings(from, to) || to == types.String && !from.IsNested()
}

// parsesStrings reports whether a cast to a common type turns a string into something else.
func parsesStrings(from, to types.Type) bool {
	if from == to || !from.IsNested() {
		return from == types.String && to != types.String
	}
	return !slices.EqualFunc(from.Fields(), to.Fields(), func(x, y types.Field) bool { return !parsesStrings(x.Type, y.Type) })
}
