package ddl

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	directory "github.com/glintsql/glint/storage/partition"
)

// showTables lists a database's tables or views, and then the session's views, which belong to none.
func (r *Runner) showTables(ctx context.Context, c *ast.ShowTables) (Result, error) {
	database, heading := r.DatabaseOf(c.Namespace.Parts), "tableName"
	names, err := r.namesIn(ctx, database, c.Views)
	if err != nil {
		return nil, sqlerr.WithPos(err, c.Namespace.Pos)
	}
	if c.Views {
		heading = "viewName"
	}
	result, temporary := textResult("namespace", heading), []bool{}
	for _, name := range Matching(names, c.Pattern) {
		result.add(database, name)
		temporary = append(temporary, database == analyzer.GlobalDatabase)
	}
	for _, name := range Matching(slices.Collect(maps.Keys(r.Views)), c.Pattern) {
		result.add("", name)
		temporary = append(temporary, true)
	}
	return append(result, Column{"isTemporary", vector.Of(types.Boolean, temporary...)}), nil
}

func (r *Runner) namesIn(ctx context.Context, database string, onlyViews bool) ([]string, error) {
	if database == analyzer.GlobalDatabase {
		return slices.Collect(maps.Keys(r.GlobalViews)), nil
	}
	if d, ok := r.Catalog.(catalog.Describer); ok && onlyViews {
		return d.Views(ctx, database)
	}
	names, err := r.Catalog.Tables(ctx, database)
	if onlyViews {
		return nil, err
	}
	return names, err
}

func (r *Runner) showColumns(ctx context.Context, c *ast.ShowColumns) (Result, error) {
	o, err := r.find(ctx, c.Table)
	if err != nil {
		return nil, err
	}
	return Result{Text("col_name", o.Schema().Names()...)}, nil
}

func (r *Runner) showPartitions(ctx context.Context, c *ast.ShowPartitions) (Result, error) {
	o, err := r.findTable(ctx, c.Table, "SHOW PARTITIONS")
	if err != nil {
		return nil, err
	}
	if o.PartitionBy == nil {
		return nil, sqlerr.InvalidPartitionOperation.At(c.Table.Pos, "%s has no partitions", o)
	}
	table, err := r.open(ctx, o)
	if err != nil {
		return nil, err
	}
	spec, err := r.partitionOf(ctx, o, c.Partition)
	if err != nil {
		return nil, err
	}
	found, err := r.partitions(ctx, o, table, spec)
	if err != nil {
		return nil, err
	}
	codec, err := directory.NewCodec(r.Context.Env.TimeZone)
	if err != nil {
		return nil, err
	}
	paths, schema, positions := make([]string, len(found)), o.Schema(), o.Layout().Partition
	for i, p := range found {
		var steps []string
		for _, column := range positions {
			step := codec.Directory(schema[column:column+1], []*vector.Vector{p[column]})
			if value := p[column]; !value.IsNull(0) && codec.Text(value) == "" {
				step = strings.TrimSuffix(step, directory.NullName) // a Delta table tells the empty string from NULL
			}
			steps = append(steps, step)
		}
		paths[i] = strings.Join(steps, "/")
	}
	slices.Sort(paths)
	return Result{Text("partition", paths...)}, nil
}

func (r *Runner) showProperties(ctx context.Context, c *ast.ShowProperties) (Result, error) {
	o, err := r.find(ctx, c.Table)
	if err != nil {
		return nil, err
	}
	properties := shown(o.Properties)
	for key, value := range shown(o.Options) {
		properties["option."+key] = value
	}
	result := textResult("key", "value")
	if value, ok := properties[c.Key]; ok && c.Key != "" {
		result.add(c.Key, value)
	} else if c.Key != "" && o.inCatalog() {
		result.add(c.Key, "Table "+r.fullName(o)+" does not have property: "+c.Key)
	} else {
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			result.add(key, properties[key])
		}
	}
	return result, nil
}

func (r *Runner) fullName(o *object) string { return r.Context.Env.Catalog + "." + qualifiedName(o) }

func qualifiedName(o *object) string {
	return types.QuoteName(o.name.Database) + "." + types.QuoteName(o.name.Table)
}

// shown returns a copy of options or properties with their secrets hidden.
func shown(values map[string]string) map[string]string {
	all := map[string]string{}
	for key, value := range values {
		all[key] = ast.Option{Key: key, Value: value}.Shown()
	}
	return all
}
