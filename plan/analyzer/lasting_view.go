package analyzer

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

// DefineLastingView checks a view that is to be kept in the catalog, and returns its columns and its query.
func DefineLastingView(ctx context.Context, config Config, create *ast.CreateView) (d catalog.Definition, err error) {
	defer catch(&err)
	config.Positional, config.Named = nil, nil // only the text is kept
	a, name := newAnalyzer(ctx, config), config.Qualify(create.Name.Parts)
	a.lasting = true
	v := a.defineView([]string{config.Context.Env.Catalog, name.Database, name.Table}, create)
	if create.Columns == nil {
		a.requireAliases(create.Query)
	}
	return catalog.Definition{
		Kind: catalog.View, Columns: v.columns, Sources: v.sources,
		Query: create.Text, Database: v.settings.database, TimeZone: v.settings.timeZone,
	}, nil
}

// requireAliases refuses a column whose name is made up from its expression, since a view finds its columns by name.
func (a *analyzer) requireAliases(r ast.Relation) {
	switch r := r.(type) {
	case *ast.Query:
		a.requireAliases(r.Body)
	case *ast.SetOp:
		a.requireAliases(r.Inputs[0])
	case *ast.Select:
		for _, item := range r.Items {
			if a.needsAlias(item) {
				fail(sqlerr.CreatePermanentViewWithoutAlias, item.Position(), "this column of a lasting view needs a name; give it one with AS")
			}
		}
	}
}

func (a *analyzer) needsAlias(item ast.Expr) bool {
	switch e := item.(type) {
	case *ast.Star, *ast.Literal:
		return false
	case *ast.Cast:
		return a.ownName(e.Expr) == ""
	case *ast.Call:
		f, err := a.Context.Functions.Lookup(e.Name)
		return err != nil || f.Generator == function.NoGenerator
	}
	return a.ownName(item) == ""
}

// storedView parses the view that a catalog keeps.
func storedView(d *catalog.Definition, name []string, pos sqlerr.Pos) *View {
	statement, err := sql.Parse(d.Query)
	query, ok := statement.(*ast.Query)
	if err != nil || !ok || len(d.Sources) != len(d.Columns) {
		fail(sqlerr.InvalidViewText, pos, "the catalog's definition of the view %s is not that of a query", quote(name...))
	}
	return &View{query: query, columns: d.Columns, sources: d.Sources, settings: settings{database: d.Database, timeZone: d.TimeZone}, lasting: true}
}
