package ddl

import (
	"cmp"
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (r *Runner) alter(ctx context.Context, c *ast.AlterTable) error {
	if rename, ok := c.Change.(ast.Rename); ok {
		return r.rename(ctx, c, rename.To)
	}
	o, err := r.findAltered(ctx, c)
	if err != nil {
		return err
	}
	switch change := c.Change.(type) {
	case ast.SetComment, ast.SetProperties:
		return r.edit(ctx, o, func(d *catalog.Definition) error {
			annotate(&d.Comment, &d.Properties, change)
			properties, _ := change.(ast.SetProperties)
			return checkProperties(properties.Set)
		})
	case ast.SetLocation:
		return r.edit(ctx, o, func(d *catalog.Definition) error {
			d.Location, d.Added, d.Dropped, d.Analysis = change.Location, nil, nil, nil
			return nil
		})
	case ast.SetQuery:
		return r.setQuery(ctx, o, change)
	case ast.AddColumns:
		return r.addColumns(ctx, o, change)
	case ast.AlterColumn:
		return r.edit(ctx, o, func(d *catalog.Definition) error { return r.alterColumn(ctx, d, change) })
	default:
		return r.alterPartitions(ctx, o, change)
	}
}

func (r *Runner) findAltered(ctx context.Context, c *ast.AlterTable) (*object, error) {
	if !c.View {
		return r.findTable(ctx, c.Name, "ALTER TABLE")
	}
	o, err := r.find(ctx, c.Name)
	switch {
	case err != nil:
	case o.Kind != catalog.View:
		err = sqlerr.ExpectViewNotTable.At(c.Name.Pos, "%s is a table; use ALTER TABLE", o)
	case !o.inCatalog():
		err = sqlerr.ExpectPermanentViewNotTemp.At(c.Name.Pos, "%s is temporary, and has no properties", o)
	}
	return o, err
}

func (r *Runner) rename(ctx context.Context, c *ast.AlterTable, to ast.Name) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	from, target := r.Qualify(c.Name.Parts), r.Qualify(to.Parts)
	if len(to.Parts) == 1 {
		target.Database = from.Database
	}
	if target.Database != from.Database {
		return sqlerr.UnsupportedFeature.At(to.Pos, "RENAME cannot move a table or a view to another database")
	}
	return sqlerr.WithPos(editor.Rename(ctx, from, target, c.View), c.Name.Pos)
}

func (r *Runner) setQuery(ctx context.Context, o *object, c ast.SetQuery) error {
	view, err := analyzer.DefineLastingView(ctx, r.uncached(), &ast.CreateView{Name: o.written, Query: c.Query, Text: c.Text})
	if err != nil {
		return err
	}
	return r.edit(ctx, o, func(d *catalog.Definition) error {
		if d.Kind != catalog.View {
			return sqlerr.ExpectViewNotTable.New("%s is a table", o)
		}
		view.Comment, view.Properties = d.Comment, d.Properties
		*d = view
		return nil
	})
}

func (r *Runner) addColumns(ctx context.Context, o *object, c ast.AddColumns) error {
	columns, err := r.defineColumns(ctx, c.Columns)
	if err != nil {
		return err
	}
	add := func(d *catalog.Definition) error {
		if d.Columns = slices.Concat(d.Columns, columns); d.Format != deltaFormat {
			partitionsLast(d)
		}
		return checkDistinct(d.Schema().Names())
	}
	for _, column := range c.Columns {
		if column.NotNull {
			return sqlerr.UnsupportedFeature.At(column.Pos, "a column that is added cannot be NOT NULL")
		}
	}
	if !slices.ContainsFunc(columns, func(c catalog.Column) bool { return c.Default != "" }) {
		return r.edit(ctx, o, add)
	}
	if o.Kind != catalog.Managed {
		return sqlerr.UnsupportedFeature.At(o.written.Pos,
			"the old rows of an external table cannot be given a default; add the column without one, and then SET DEFAULT for new rows")
	}
	d := o.Definition
	if err := add(&d); err != nil {
		return sqlerr.WithPos(err, o.written.Pos)
	}
	return r.rewrite(ctx, o, d)
}

// rewrite replaces a table by one with more columns, in which its rows have the defaults.
// The values are stored, so that other engines read the same.
func (r *Runner) rewrite(ctx context.Context, o *object, d catalog.Definition) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	rows, err := analyzer.AnalyzeInsert(ctx, r.uncached(), &ast.Insert{Table: o.written, ByName: true, Query: selectAll(o.written)}, &d, nil)
	if err != nil {
		return err
	}
	return editor.Create(ctx, o.name, d, catalog.CreateOptions{Replaces: o.Entry, Fill: r.filler(ctx, rows)})
}

func (r *Runner) alterColumn(ctx context.Context, d *catalog.Definition, c ast.AlterColumn) error {
	i := d.Index(c.Name)
	if i < 0 {
		return sqlerr.UnresolvedColumn.At(c.Pos, "the table has no column named `%s`%s", c.Name, sqlerr.Suggest(c.Name, d.Schema().Names()))
	}
	column := &d.Columns[i]
	if slices.Contains(d.PartitionBy, column.Name) {
		return sqlerr.CannotAlterPartitionColumn.At(c.Pos, "the partition column `%s` cannot be changed", c.Name)
	}
	if c.Type != nil && c.Type.String() != column.String() {
		return sqlerr.NotSupportedChangeColumn.At(c.Pos,
			"column `%s` cannot change from %s to %s; use CREATE OR REPLACE TABLE with a query that casts it", c.Name, column.Declared, c.Type)
	}
	column.Comment, column.Default = *cmp.Or(c.Comment, &column.Comment), *cmp.Or(c.Default, &column.Default)
	column.NotNull = column.NotNull && !c.DropNotNull
	return analyzer.CheckDefault(ctx, r.Config, *column, c.Pos)
}
