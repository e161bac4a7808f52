package ddl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// databaseName is the name that a command gives. Unlike in a namespace, the catalog's name alone is no database.
func (r *Runner) databaseName(name ast.Name) string {
	if len(name.Parts) == 1 {
		return strings.ToLower(name.Parts[0])
	}
	return r.DatabaseOf(name.Parts)
}

func (r *Runner) createDatabase(ctx context.Context, c *ast.CreateDatabase) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	d := catalog.Database{Name: r.databaseName(c.Name), Comment: c.Comment, Properties: withOptions(nil, c.Properties)}
	if d.Name == analyzer.GlobalDatabase || d.Name == r.Context.Env.Catalog {
		return sqlerr.InvalidSchemaOrRelationName.New("the name `%s` is reserved", d.Name)
	}
	return unless(c.IfNotExists, sqlerr.SchemaAlreadyExists, editor.CreateDatabase(ctx, d))
}

func (r *Runner) alterDatabase(ctx context.Context, c *ast.AlterDatabase) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	return editor.AlterDatabase(ctx, r.databaseName(c.Name), func(d *catalog.Database) { annotate(&d.Comment, &d.Properties, c.Change) })
}

// annotate applies a change of a comment or of properties. As in Spark, the property "comment" is the comment.
func annotate(comment *string, properties *map[string]string, change ast.Change) {
	switch c := change.(type) {
	case ast.SetComment:
		*comment = c.Comment
	case ast.SetProperties:
		*properties = withOptions(*properties, c.Set)
		for _, key := range c.Unset {
			if delete(*properties, key); key == "comment" {
				*comment = ""
			}
		}
		if text, ok := (*properties)["comment"]; ok {
			*comment = text
			delete(*properties, "comment")
		}
	}
}

func (r *Runner) dropDatabase(ctx context.Context, c *ast.DropDatabase) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	return unless(c.IfExists, sqlerr.SchemaNotFound, editor.DropDatabase(ctx, r.databaseName(c.Name), c.Cascade))
}

// databases has only the current and the default one for a catalog that does not list its own.
func (r *Runner) databases(ctx context.Context) ([]catalog.Database, error) {
	if d, ok := r.Catalog.(catalog.Describer); ok {
		return d.Databases(ctx)
	}
	return []catalog.Database{{Name: catalog.DefaultDatabase}, {Name: r.DatabaseOf(nil)}}, nil
}

func (r *Runner) showDatabases(ctx context.Context, c *ast.ShowDatabases) (Result, error) {
	all, err := r.databases(ctx)
	var names []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	return Result{Text("namespace", Matching(names, c.Pattern)...)}, err
}

func (r *Runner) describeDatabase(ctx context.Context, c *ast.DescribeDatabase) (Result, error) {
	d := catalog.Database{Name: r.databaseName(c.Name)}
	if _, err := r.Catalog.Tables(ctx, d.Name); err != nil {
		return nil, sqlerr.WithPos(err, c.Name.Pos)
	}
	all, err := r.databases(ctx)
	if i := slices.IndexFunc(all, func(other catalog.Database) bool { return other.Name == d.Name }); i >= 0 {
		d = all[i]
	}
	result := textResult("info_name", "info_value")
	result.add("Catalog Name", r.Context.Env.Catalog)
	result.add("Namespace Name", d.Name)
	result.add("Comment", d.Comment)
	if c.Extended {
		result.add("Properties", listPairs("(%s)", "(%s,%s)", ", ", shown(d.Properties)))
	}
	return result, err
}

// listPairs spells the entries of a map in order of key, or nothing if there are none.
func listPairs(whole, each, separator string, values map[string]string) string {
	if len(values) == 0 {
		return ""
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, fmt.Sprintf(each, key, values[key]))
	}
	return fmt.Sprintf(whole, strings.Join(pairs, separator))
}
