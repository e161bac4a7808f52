package optimizer_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/plan/optimizer"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

const planSeparator = "\n----\n"

// TestRules reads testdata/<rule>.plan. Each record is a comment and a query, and then whether that rule
// changed the plan, and the finished plan.
func TestRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.plan")
	if err != nil || len(paths) == 0 {
		t.Fatal("no golden files", err)
	}
	for _, path := range paths {
		rule := strings.TrimSuffix(filepath.Base(path), ".plan")
		t.Run(rule, func(t *testing.T) { checkGolden(t, path, rule) })
	}
}

func checkGolden(t *testing.T, path, rule string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records := strings.Split(strings.TrimSpace(string(content)), "\n\n")
	for i, record := range records {
		query, want, _ := strings.Cut(record, planSeparator)
		got := trace(t, query, rule)
		if records[i] = query + planSeparator + got; got != want && !*update {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600); err != nil { //nolint:gosec // a file of this test
			t.Fatal(err)
		}
	}
}

func trace(t *testing.T, query, rule string) string {
	t.Helper()
	verdict := "not fired"
	c, n := analyze(t, query)
	n, err := optimizer.Optimize(c, n, optimizer.Options{Validate: true, Trace: func(name string, _ plan.Node) {
		if strings.EqualFold(name, strings.ReplaceAll(rule, "_", "")) {
			verdict = "fired"
		}
	}})
	if err != nil {
		return "error: " + err.Error()
	}
	return verdict + "\n" + strings.TrimSpace(renumber(plan.Format(n)))
}

// renumber counts IDs in the order in which they are shown, so that a plan's text depends on it alone.
func renumber(text string) string {
	numbers := map[string]string{}
	return regexp.MustCompile(`#\d+`).ReplaceAllStringFunc(text, func(id string) string {
		if numbers[id] == "" {
			numbers[id] = "#" + strconv.Itoa(len(numbers)+1)
		}
		return numbers[id]
	})
}

func analyze(tb testing.TB, query string) (*plan.Context, plan.Node) {
	tb.Helper()
	statement, err := sql.Parse(query)
	if err != nil {
		tb.Fatalf("%.200s: %v", query, err)
	}
	c := &plan.Context{Functions: builtin.Registry(), Env: &function.Env{TimeZone: "UTC", Location: time.UTC}}
	n, err := analyzer.Analyze(context.Background(), analyzer.Config{Context: c, Views: tables}, statement.(*ast.Query))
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
