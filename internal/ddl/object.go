package ddl

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// object is the table or view that a command is about.
type object struct {
	*catalog.Entry
	written ast.Name
	// name is its name in the catalog, which a temporary view or a path lacks.
	name catalog.Name
}

func (o *object) inCatalog() bool { return o.name != catalog.Name{} }

func (o *object) String() string { return "`" + strings.Join(o.written.Parts, "`.`") + "`" }

// selectAll returns the query for all of a table or a view.
func selectAll(name ast.Name) *ast.Query { return selecting(name, &ast.Star{}) }

func selecting(name ast.Name, items ...ast.Expr) *ast.Query {
	return &ast.Query{Body: &ast.Select{Items: items, From: &ast.Table{Pos: name.Pos, Name: name.Parts}}}
}

// find resolves a name as a query does: to a temporary view, an entry of the catalog or files.
func (r *Runner) find(ctx context.Context, name ast.Name) (*object, error) {
	if r.TemporaryView(name.Parts) == nil {
		o := &object{written: name, name: r.Qualify(name.Parts)}
		entry, err := catalog.Lookup(ctx, r.Catalog, o.name)
		if !errors.Is(err, sqlerr.TableOrViewNotFound) && !errors.Is(err, sqlerr.SchemaNotFound) {
			o.Entry = entry
			return o, sqlerr.WithPos(err, name.Pos)
		}
	}
	_, columns, err := analyzer.Describe(ctx, r.uncached(), selectAll(name))
	return &object{Entry: &catalog.Entry{Definition: catalog.Definition{Kind: catalog.View, Columns: columns}}, written: name}, err
}

// uncached is the configuration for a plan that is not run, and so should fill no cache.
func (r *Runner) uncached() analyzer.Config {
	config := r.Config
	config.Substitute = nil
	return config
}

// findTable is like find for a command that only a table of the catalog takes.
func (r *Runner) findTable(ctx context.Context, name ast.Name, command string) (*object, error) {
	o, err := r.find(ctx, name)
	if err == nil && o.Kind == catalog.View {
		err = sqlerr.ExpectTableNotView.At(name.Pos, "%s takes a table of the catalog, which %s is not", command, o)
	}
	return o, err
}

// findTarget is like find for what takes rows: a table, a temporary view USING a source, or a path.
func (r *Runner) findTarget(ctx context.Context, name ast.Name) (*object, error) {
	o, err := r.find(ctx, name)
	if err != nil || o.Kind != catalog.View {
		return o, err
	}
	view := r.TemporaryView(name.Parts)
	if o.inCatalog() || view != nil && view.Source == nil {
		return nil, sqlerr.ExpectTableNotView.At(name.Pos, "%s is a view, and takes no rows", o)
	}
	source := catalog.Descriptor{Format: name.Parts[0], Paths: name.Parts[1:]}
	if view != nil {
		source = *view.Source
	}
	source.TimeZone = r.Context.Env.TimeZone
	table, err := r.Open(ctx, source)
	if err != nil {
		return nil, sqlerr.WithPos(err, name.Pos)
	}
	o.Definition = catalog.Definition{Format: strings.ToLower(source.Format), Options: source.Options, Columns: catalog.DeclaredColumns(table)}
	o.Open = func(context.Context, string) (catalog.Table, error) { return table, nil }
	if arranged, ok := table.(catalog.Bucketed); ok {
		for _, position := range arranged.Layout().Partition {
			o.PartitionBy = append(o.PartitionBy, o.Columns[position].Name)
		}
	}
	return o, nil
}

func (r *Runner) open(ctx context.Context, o *object) (catalog.Table, error) {
	table, err := o.Open(ctx, r.Context.Env.TimeZone)
	return table, sqlerr.WithPos(err, o.written.Pos)
}

func (r *Runner) openWritable(ctx context.Context, o *object) (catalog.Writable, error) {
	table, err := r.open(ctx, o)
	writable, ok := table.(catalog.Writable)
	if err == nil && !ok {
		err = sqlerr.UnsupportedInsert.At(o.written.Pos, "the table %s is read-only", o)
	}
	return writable, err
}

func (r *Runner) drop(ctx context.Context, name ast.Name, view, ifExists bool) error {
	qualified := r.Qualify(name.Parts)
	editor, err := r.editor()
	if err == nil {
		err = editor.Drop(ctx, qualified, view)
	} else if _, missing := r.Catalog.Table(ctx, qualified); missing != nil {
		err = missing
	} else if view {
		err = sqlerr.WrongCommandForObjectType.New("`%s` is a table, not a view", qualified.Table)
	}
	if errors.Is(err, sqlerr.TableOrViewNotFound) {
		names, _ := r.Catalog.Tables(ctx, qualified.Database) // a failure only costs the suggestion
		err = sqlerr.TableOrViewNotFound.New("no table or view named %s%s",
			&object{written: name}, sqlerr.Suggest(qualified.Table, slices.AppendSeq(names, maps.Keys(r.Views))))
	}
	return sqlerr.WithPos(unless(ifExists, sqlerr.TableOrViewNotFound, err), name.Pos)
}

// refresh only checks the name: every query lists its files anew.
func (r *Runner) refresh(ctx context.Context, c *ast.Refresh) (err error) {
	if c.Table.Parts != nil {
		_, err = r.find(ctx, c.Table)
	}
	return err
}
