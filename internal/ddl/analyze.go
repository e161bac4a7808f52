package ddl

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (r *Runner) analyze(ctx context.Context, c *ast.Analyze) error {
	if !c.AllTables {
		o, err := r.find(ctx, c.Name)
		if err != nil {
			return err
		}
		if o.Kind == catalog.View {
			return sqlerr.UnsupportedFeature.At(c.Name.Pos, "ANALYZE takes a table of the catalog, which %s is not", o)
		}
		return r.analyzeTable(ctx, o, c)
	}
	database := r.DatabaseOf(c.Name.Parts)
	names, err := r.Catalog.Tables(ctx, database)
	for _, name := range names {
		o, err := r.find(ctx, ast.Name{Parts: []string{database, name}})
		if err == nil && o.Kind != catalog.View {
			err = r.analyzeTable(ctx, o, c)
		}
		if err != nil {
			return err
		}
	}
	return sqlerr.WithPos(err, c.Name.Pos)
}

// analyzeTable measures a table in one scan. NOSCAN asks only for its size, which is always known.
func (r *Runner) analyzeTable(ctx context.Context, o *object, c *ast.Analyze) error {
	columns, err := analyzedColumns(o, c)
	if err != nil || c.NoScan {
		return sqlerr.WithPos(err, c.Name.Pos)
	}
	items := []ast.Expr{call("count", integer(1))}
	for _, column := range columns {
		for _, figure := range figuresOf(column) {
			items = append(items, &ast.Cast{Expr: figure, Type: types.String})
		}
	}
	values, err := r.query(ctx, selecting(o.written, items...))
	if err != nil {
		return err
	}
	return r.edit(ctx, o, func(d *catalog.Definition) error {
		analysis := &catalog.Analysis{Rows: values[0].Int64(0), Columns: map[string]map[string]string{}}
		maps.Copy(analysis.Columns, cmp.Or(d.Analysis, analysis).Columns)
		for i, column := range columns {
			analysis.Columns[column.Name] = map[string]string{}
			for j, value := range values[1+i*len(figureNames):][:len(figureNames)] {
				if !value.IsNull(0) {
					analysis.Columns[column.Name][figureNames[j]] = value.Text(0)
				}
			}
		}
		d.Analysis = analysis
		return nil
	})
}

func analyzedColumns(o *object, c *ast.Analyze) (columns []catalog.Column, _ error) {
	if c.AllColumns {
		columns = o.Columns
	}
	for _, name := range c.Columns {
		column, err := o.column(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	if i := slices.IndexFunc(columns, func(c catalog.Column) bool { return c.Type.IsNested() }); i >= 0 {
		return nil, sqlerr.UnsupportedFeature.New("ANALYZE cannot measure `%s`, which is %s", columns[i].Name, columns[i].Type)
	}
	return columns, nil
}

var figureNames = []string{"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len"}

// figuresOf returns the aggregates that figureNames name. As in Spark, text has no bounds.
func figuresOf(c catalog.Column) []ast.Expr {
	column := &ast.Column{Parts: []string{c.Name}}
	nulls := call("count_if", call("isnull", column))
	distinct := call("least", call("approx_count_distinct", column), call("count", column))
	if c.Type == types.String || c.Type == types.Binary {
		unknown, length := &ast.Literal{Type: types.Null}, call("octet_length", column)
		return []ast.Expr{unknown, unknown, nulls, distinct, call("ceil", call("avg", length)), call("max", length)}
	}
	width := integer(vector.LayoutOf(c.Type).Width())
	return []ast.Expr{call("min", column), call("max", column), nulls, distinct, width, width}
}

func call(name string, args ...ast.Expr) ast.Expr { return &ast.Call{Name: name, Args: args} }

func integer(n int) ast.Expr { return &ast.Literal{Type: types.Int, Text: strconv.Itoa(n)} }
