package ddl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

func describeColumns(columns []catalog.Column) Result {
	result := textResult("col_name", "data_type", "comment")
	for _, c := range columns {
		result.addColumn(c)
	}
	return result
}

func (r Result) addColumn(c catalog.Column) {
	if c.Comment == "" {
		r.add(c.Name, c.String())
	} else {
		r.add(c.Name, c.String(), c.Comment)
	}
}

func (r Result) addHeading(title string) {
	r.add("", "", "")
	r.add(title, "", "")
}

func (r *Runner) describeQuery(ctx context.Context, c *ast.DescribeQuery) (Result, error) {
	_, columns, err := analyzer.Describe(ctx, r.uncached(), c.Query)
	for i := range columns {
		columns[i].Lengths = nil
	}
	return describeColumns(columns), err
}

func (r *Runner) describeTable(ctx context.Context, c *ast.DescribeTable) (Result, error) {
	o, err := r.find(ctx, c.Name)
	if err != nil {
		return nil, err
	}
	result := describeColumns(o.Columns)
	if o.PartitionBy != nil {
		result.add("# Partition Information", "", "")
		result.add("# col_name", "data_type", "comment")
		for _, name := range o.PartitionBy {
			result.addColumn(o.Columns[o.Index(name)])
		}
	}
	if !o.inCatalog() {
		return result, nil
	}
	if c.Extended {
		result.addHeading("# Detailed Table Information")
		for _, detail := range r.details(o) {
			if detail[1] != "" {
				result.add(detail[0], detail[1], "")
			}
		}
	}
	if defaulted := slices.DeleteFunc(o.Columns, func(c catalog.Column) bool { return c.Default == "" }); len(defaulted) > 0 {
		result.addHeading("# Column Default Values")
		for _, c := range defaulted {
			result.add(c.Name, c.String(), c.Default)
		}
	}
	return result, nil
}

var kindNames = [...]string{catalog.External: "EXTERNAL", catalog.Managed: "MANAGED", catalog.View: "VIEW"}

// details returns the facts of DESCRIBE EXTENDED. Those that do not apply are empty.
func (r *Runner) details(o *object) [][2]string {
	names := func(names []string) string { return when(names != nil, "[`"+strings.Join(names, "`, `")+"`]") }
	statistics := ""
	if o.Analysis != nil {
		statistics = fmt.Sprintf("%d rows", o.Analysis.Rows)
	}
	return [][2]string{
		{"Catalog", r.Context.Env.Catalog}, {"Database", o.name.Database}, {"Table", o.name.Table},
		{"Type", kindNames[o.Kind]}, {"Provider", o.Format},
		{"Num Buckets", when(o.Buckets > 0, strconv.Itoa(o.Buckets))}, {"Bucket Columns", names(o.BucketBy)}, {"Sort Columns", names(o.SortBy)},
		{"Comment", o.Comment}, {"View Text", o.Query},
		{"View Catalog and Namespace", when(o.Query != "", r.Context.Env.Catalog+"."+o.Database)}, {"View Query Output Columns", names(o.Sources)},
		{"Table Properties", listPairs("[%s]", "%s=%s", ", ", shown(o.Properties))}, {"Statistics", statistics},
		{"Location", o.Location}, {"Storage Properties", listPairs("[%s]", "%s=%s", ", ", shown(o.Options))},
	}
}

func (r *Runner) describeColumn(ctx context.Context, c *ast.DescribeColumn) (Result, error) {
	o, err := r.find(ctx, c.Table)
	if err != nil {
		return nil, err
	}
	parts := c.Column.Parts
	if len(parts) > 1 && o.Index(parts[0]) >= 0 {
		return nil, sqlerr.UnsupportedFeature.At(c.Column.Pos, "DESCRIBE of a field of a column is not supported")
	}
	column, err := o.column(parts[len(parts)-1])
	if err != nil {
		return nil, sqlerr.WithPos(err, c.Column.Pos)
	}
	result := textResult("info_name", "info_value")
	result.add("col_name", column.Name)
	result.add("data_type", column.String())
	result.add("comment", cmp.Or(column.Comment, "NULL"))
	if !c.Extended {
		return result, nil
	}
	figures := cmp.Or(o.Analysis, &catalog.Analysis{}).Columns[column.Name]
	for _, name := range append(slices.Clip(figureNames), "histogram") {
		if value, known := figures[name]; known {
			result.add(name, value)
		} else {
			result.add(name, "NULL")
		}
	}
	if column.Default != "" {
		result.add("default", column.Default)
	}
	return result, nil
}

func (o *object) column(name string) (catalog.Column, error) {
	if i := o.Index(name); i >= 0 {
		return o.Columns[i], nil
	}
	return catalog.Column{}, sqlerr.ColumnNotFound.New("%s has no column named `%s`%s", o, name, sqlerr.Suggest(name, o.Schema().Names()))
}
