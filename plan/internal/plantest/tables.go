package plantest

import (
	"testing"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Analyze returns the logical plan of a query over the tables below.
func Analyze(tb testing.TB, query string) (*plan.Context, plan.Node) {
	tb.Helper()
	statement, err := sql.Parse(query)
	if err != nil {
		tb.Fatalf("%.200s: %v", query, err)
	}
	c := &plan.Context{Functions: builtin.Registry(), Env: &function.Env{TimeZone: "UTC", Location: time.UTC}}
	n, err := analyzer.Analyze(tb.Context(), analyzer.Config{Context: c, Views: tables}, statement.(*ast.Query))
	if err != nil {
		tb.Fatalf("%.200s: %v", query, err)
	}
	return c, n
}

// tables is a small star. Like Parquet files, they know their rows and ranges but few distinct counts.
var tables = map[string]*analyzer.View{
	"sale": table(1_000_000, number("id", 1, 1_000_000), number("shop", 1, 100), number("item", 1, 20_000), number("day", 5000, 5999),
		number("qty", 1, 50), column{Field: types.Field{Name: "price", Type: types.Decimal(9, 2)}}, text("note", catalog.Unknown)),
	"refund": table(100_000, number("sale", 1, 1_000_000), number("qty", 1, 50)),
	"item":   table(20_000, number("id", 1, 20_000), number("size", 1, 100), text("color", 50), text("code", catalog.Unknown)),
	"shop":   table(100, number("id", 1, 100), number("region", 1, 10), text("city", 40)),
	"region": table(10, number("id", 1, 10), text("name", 10)),
	"visit":  table(1000, number("id", 1, 1000), nested("home", place), nested("stops", types.Array(place)), nested("tags", types.Map(types.String, place))),
}

var place = types.Struct(types.Field{Name: "town", Type: types.String},
	types.Field{Name: "pos", Type: types.Struct(types.Field{Name: "x", Type: types.Int}, types.Field{Name: "y", Type: types.Int})})

func nested(name string, t types.Type) column {
	return column{types.Field{Name: name, Type: t}, catalog.ColumnStats{Distinct: catalog.Unknown}}
}

type column struct {
	types.Field
	stats catalog.ColumnStats
}

func number(name string, low, high int32) column {
	return column{types.Field{Name: name, Type: types.Int},
		catalog.ColumnStats{Min: vector.Of(types.Int, low), Max: vector.Of(types.Int, high), Distinct: catalog.Unknown}}
}

func text(name string, distinct int64) column {
	return column{types.Field{Name: name, Type: types.String}, catalog.ColumnStats{Distinct: distinct}}
}

// measuredTable can be planned over, but not read.
type measuredTable struct {
	catalog.Table
	rows    int64
	columns []column
}

func table(rows int64, columns ...column) *analyzer.View {
	return &analyzer.View{Table: &measuredTable{rows: rows, columns: columns}}
}

func (t *measuredTable) RowCount() int64                       { return t.rows }
func (t *measuredTable) ColumnStats(i int) catalog.ColumnStats { return t.columns[i].stats }

func (t *measuredTable) Schema() (schema types.Schema) {
	for _, c := range t.columns {
		schema = append(schema, c.Field)
	}
	return schema
}
