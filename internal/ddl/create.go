package ddl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

const (
	defaultFormat = "parquet"
	// deltaFormat is freer than Spark's own formats: its partition columns stay where they are declared.
	deltaFormat = "delta"
	// databaseFormat is external without a location.
	databaseFormat = "jdbc"
)

// existing returns the catalog's entry for a name that is about to be defined, or nil.
func (r *Runner) existing(ctx context.Context, name ast.Name) (catalog.Editor, *catalog.Entry, error) {
	editor, err := r.editor()
	if err != nil {
		return nil, nil, err
	}
	entry, err := editor.Entry(ctx, r.Qualify(name.Parts))
	if errors.Is(err, sqlerr.TableOrViewNotFound) {
		return editor, nil, nil
	}
	return editor, entry, sqlerr.WithPos(err, name.Pos)
}

func errExists(name ast.Name) error {
	return sqlerr.TableOrViewAlreadyExists.At(name.Pos, "%s exists; add OR REPLACE to replace it, or IF NOT EXISTS to leave it", &object{written: name})
}

func (r *Runner) createTable(ctx context.Context, c *ast.CreateTable) error {
	editor, old, err := r.existing(ctx, c.Name)
	switch {
	case err != nil:
		return err
	case old == nil && c.MustExist:
		return sqlerr.TableOrViewNotFound.At(c.Name.Pos, "there is no table %s to replace; use CREATE OR REPLACE", &object{written: c.Name})
	case old == nil:
	case !c.Replace:
		return unless(c.IfNotExists, sqlerr.TableOrViewAlreadyExists, errExists(c.Name))
	case old.Kind == catalog.View:
		return sqlerr.ExpectTableNotView.At(c.Name.Pos, "%s is a view, which a table cannot replace", &object{written: c.Name})
	}
	d, rows, err := r.columnsOf(ctx, c)
	if err != nil {
		return err
	}
	declared := d.Schema()
	if err := applyClauses(&d, c); err != nil {
		return sqlerr.WithPos(err, c.Name.Pos)
	}
	options := catalog.CreateOptions{Replaces: old, TimeZone: r.Context.Env.TimeZone}
	if rows != nil {
		arranged := &plan.Project{Input: rows}
		for _, column := range d.Columns {
			i := declared.Index(column.Name)
			arranged.Items = append(arranged.Items, plan.Pass(rows.Output()[i:i+1])...)
		}
		options.Fill = r.filler(ctx, arranged)
	}
	return unless(c.IfNotExists, sqlerr.TableOrViewAlreadyExists, editor.Create(ctx, r.Qualify(c.Name.Parts), d, options))
}

func (r *Runner) filler(ctx context.Context, rows plan.Node) func(catalog.Write) error {
	return func(w catalog.Write) error {
		_, err := r.Fill(ctx, rows, w)
		return err
	}
}

// columnsOf returns what a CREATE TABLE takes from its list of columns, its query or the table that it is like.
func (r *Runner) columnsOf(ctx context.Context, c *ast.CreateTable) (d catalog.Definition, rows plan.Node, err error) {
	switch {
	case c.Query != nil:
		rows, d.Columns, err = analyzer.Describe(ctx, r.Config, c.Query)
	case c.Like.Parts != nil:
		like, err := r.find(ctx, c.Like)
		if err != nil {
			return d, nil, err
		}
		d = catalog.Definition{
			Columns: like.Columns, PartitionBy: like.PartitionBy, Buckets: like.Buckets, BucketBy: like.BucketBy, SortBy: like.SortBy,
		}
		if like.Location != "" && (c.Format == "" || c.Format == like.Format) {
			if d.Format = like.Format; c.Location != "" {
				d.Options = like.Options
			}
		}
	default:
		d.Columns, err = r.defineColumns(ctx, c.Columns)
	}
	return d, rows, err
}

func (r *Runner) defineColumns(ctx context.Context, definitions []ast.ColumnDefinition) (columns []catalog.Column, _ error) {
	for _, c := range definitions {
		column := catalog.Column{Name: c.Name, Declared: c.Declared, NotNull: c.NotNull, Default: c.Default, Comment: c.Comment}
		if err := analyzer.CheckDefault(ctx, r.Config, column, c.Pos); err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// applyClauses completes a definition that has its columns, and checks it.
func applyClauses(d *catalog.Definition, c *ast.CreateTable) error {
	d.Format, d.Location, d.Options = cmp.Or(c.Format, d.Format, defaultFormat), c.Location, withOptions(d.Options, c.Options)
	if d.Comment = c.Comment; c.Location == "" && d.Format != databaseFormat {
		d.Kind = catalog.Managed
	}
	annotate(&d.Comment, &d.Properties, ast.SetProperties{Set: c.Properties})
	if c.PartitionBy != nil {
		d.PartitionBy = c.PartitionBy
	}
	if c.Buckets > 0 {
		d.Buckets, d.BucketBy, d.SortBy = c.Buckets, c.BucketBy, c.SortBy
	}
	if d.Columns == nil && d.Kind == catalog.Managed {
		return sqlerr.UnableToInferSchema.New("a table needs a list of columns, a query, or a LOCATION that has files")
	}
	if err := cmp.Or(checkDistinct(d.Schema().Names()), checkProperties(c.Properties), checkLayout(d)); err != nil {
		return err
	}
	if d.Format != deltaFormat {
		partitionsLast(d)
	}
	return nil
}

func checkDistinct(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			return sqlerr.ColumnAlreadyExists.New("there would be two columns named `%s`", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

// checkProperties refuses those that look as if they set what only a clause does.
func checkProperties(properties []ast.Option) error {
	for _, p := range properties {
		if slices.Contains([]string{"provider", "location", "owner", "external"}, p.Key) {
			return sqlerr.UnsupportedFeature.New("the table property `%s` is reserved", p.Key)
		}
	}
	return nil
}

// checkLayout checks the partition and bucket columns, and spells them as they are declared.
func checkLayout(d *catalog.Definition) error {
	for _, list := range []*[]string{&d.PartitionBy, &d.BucketBy, &d.SortBy} {
		*list = slices.Clone(*list)
		for i, name := range *list {
			if d.Index(name) < 0 {
				return sqlerr.ColumnNotDefinedInTable.New("the table is arranged by `%s`, but has no such column%s", name, sqlerr.Suggest(name, d.Schema().Names()))
			}
			(*list)[i] = d.Columns[d.Index(name)].Name
		}
		if err := checkDistinct(*list); err != nil {
			return err
		}
	}
	if d.PartitionBy != nil && len(d.PartitionBy) == len(d.Columns) {
		return sqlerr.AllPartitionColumnsNotAllowed.New("a table needs a column that is not a partition column")
	}
	for _, name := range d.PartitionBy {
		if t := d.Columns[d.Index(name)].Type; t.IsNested() || t == types.Null || t == types.Calendar {
			return sqlerr.InvalidPartitionColumnDataType.New("a table cannot be partitioned by `%s`, which is %s", name, t)
		}
	}
	for _, name := range slices.Concat(d.BucketBy, d.SortBy) {
		if t := d.Columns[d.Index(name)].Type; !t.IsOrderable() {
			return sqlerr.InvalidBucketColumnDataType.New("buckets cannot be arranged by `%s`, which is %s", name, t)
		}
		if slices.Contains(d.PartitionBy, name) {
			return sqlerr.InvalidPartitionOperation.New("the partition column `%s` cannot also arrange buckets", name)
		}
	}
	return nil
}

// partitionsLast moves the partition columns to the end, as Spark does.
func partitionsLast(d *catalog.Definition) {
	slices.SortStableFunc(d.Columns, func(a, b catalog.Column) int {
		return slices.Index(d.PartitionBy, a.Name) - slices.Index(d.PartitionBy, b.Name)
	})
}

// createView makes a view that is kept in the catalog.
func (r *Runner) createView(ctx context.Context, c *ast.CreateView) error {
	editor, old, err := r.existing(ctx, c.Name)
	switch {
	case err != nil:
		return err
	case old == nil:
	case c.IfNotExists:
		return nil
	case !c.Replace:
		return errExists(c.Name)
	case old.Kind != catalog.View:
		return sqlerr.ExpectViewNotTable.At(c.Name.Pos, "%s is a table, which a view cannot replace", &object{written: c.Name})
	}
	d, err := analyzer.DefineLastingView(ctx, r.uncached(), c)
	if err != nil {
		return err
	}
	d.Comment = c.Comment
	annotate(&d.Comment, &d.Properties, ast.SetProperties{Set: c.Properties})
	err = editor.Create(ctx, r.Qualify(c.Name.Parts), d, catalog.CreateOptions{Replaces: old})
	return sqlerr.WithPos(unless(c.IfNotExists, sqlerr.TableOrViewAlreadyExists, err), c.Name.Pos)
}
