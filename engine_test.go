package glint_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestParametersAreValues(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	for _, c := range []struct {
		arg  any
		want string
	}{
		{nil, "void NULL"},
		{(*int)(nil), "void NULL"},
		{true, "boolean true"},
		{7, "int 7"},
		{new(7), "int 7"},
		{int64(7), "bigint 7"},
		{int8(-7), "tinyint -7"},
		{uint8(255), "smallint 255"},
		{uint64(math.MaxUint64), "decimal(20,0) 18446744073709551615"},
		{float32(0.1), "float 0.1"},
		{"'; DROP VIEW t; --", "string '; DROP VIEW t; --"},
		{[]byte("ab"), "binary ab"},
		{[]byte(nil), "binary NULL"},
		{time.Date(2024, 2, 29, 1, 2, 3, 4000, time.FixedZone("", 3600)), "timestamp 2024-02-29 00:02:03.000004"},
		{90 * time.Minute, "interval day to second INTERVAL '0 01:30:00' DAY TO SECOND"},
		{[]*string{new("a"), nil}, "array<string> [a, null]"},
		{[][]int32{{1}, {}, {2, 3}}, "array<array<int>> [[1], [], [2, 3]]"},
		{sql.NullInt64{Int64: 5, Valid: true}, "bigint 5"},
		{sql.NullString{}, "void NULL"},
	} {
		wantRows(t, engine, []string{c.want}, "SELECT typeof(:v) || ' ' || coalesce(CAST(:v AS STRING), 'NULL')", sql.Named("v", c.arg))
	}
	wantRows(t, engine, []int{3, 4}, "SELECT id FROM range(10) WHERE id >= ? AND '?' = ? ORDER BY id LIMIT ?", 3, "?", 2)

	_, err := engine.SQL(t.Context(), "SELECT ?, ?", 1)
	wantError(t, err, sqlerr.UnboundSQLParameter)
	_, err = engine.SQL(t.Context(), "SELECT ?", make(chan int))
	wantError(t, err, sqlerr.InvalidSQLArg, "argument 1", "chan int")
	_, err = engine.SQL(t.Context(), "SELECT ?", time.Date(400000, 1, 1, 0, 0, 0, 0, time.UTC))
	wantError(t, err, sqlerr.InvalidSQLArg, "400000")
}

func TestErrorsPointAtTheCause(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	for _, c := range []struct {
		statement    string
		class        sqlerr.Class
		line, column int
		mention      string
	}{
		{"SELECT 1,\n  2 + ) 3", sqlerr.ParseSyntaxError, 2, 7, ")"},
		{"SELECT 'é', namee\nFROM VALUES (1) AS t(name)", sqlerr.UnresolvedColumn, 1, 13, "did you mean `name`"},
		{"SELECT *\nFROM parquet.`no/such.parquet`", sqlerr.PathNotFound, 2, 6, "no/such.parquet"},
		{"SELECT * FROM parquet.`s3://bucket/key`", sqlerr.UnsupportedFeature, 1, 15, "s3://"},
		{"SELECT * FROM orc.`a.orc`", sqlerr.UnsupportedFeature, 1, 15, "orc"},
		{"SELECT id,\n 1 / id FROM range(2)", sqlerr.DivideByZero, 2, 4, "zero"},
	} {
		_, err := collect[[]any](t, engine, c.statement)
		wantError(t, err, c.class, c.mention)
		if e, ok := errors.AsType[*sqlerr.Error](err); ok && (e.Line != c.line || e.Column != c.column || !strings.HasSuffix(e.Excerpt, "^")) {
			t.Errorf("%v\n%s\nwant line %d, column %d", e, e.Excerpt, c.line, c.column)
		}
	}
}

func TestSessionsAreSeparate(t *testing.T) {
	engine := newEngine(t, glint.Config{Settings: map[string]string{"spark.sql.session.timeZone": "Asia/Tokyo"}})
	a, b := engine.NewSession(), engine.NewSession()
	mustSQL(t, a, "CREATE TEMPORARY VIEW v AS SELECT 1 AS n")
	mustSQL(t, a, "CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2")
	mustSQL(t, a, "SET TIME ZONE '-01:00'")
	const hour = "SELECT hour(timestamp_seconds(0))"
	wantRows(t, a, []int{2}, "SELECT twice(n) FROM v")
	wantRows(t, a, []int{23}, hour)
	wantRows(t, b, []int{9}, hour)
	_, err := b.SQL(t.Context(), "SELECT * FROM v")
	wantError(t, err, sqlerr.TableOrViewNotFound)
	_, err = engine.SQL(t.Context(), "SELECT twice(1)")
	wantError(t, err, sqlerr.UnresolvedRoutine)
	mustSQL(t, a, "RESET")
	wantRows(t, a, []int{9}, hour)
}

func TestSettingsAreChecked(t *testing.T) {
	_, err := glint.Open(glint.Config{Threads: -1})
	wantError(t, err, sqlerr.InvalidConfValue, "glint.threads")
	engine := newEngine(t, glint.Config{Threads: 3, Settings: map[string]string{"glint.threads": "2"}})
	wantRows(t, engine, [][]any{{"glint.threads", "3"}}, "SET")
	_, err = engine.SQL(t.Context(), "SET glint.thraeds = 1")
	wantError(t, err, sqlerr.SQLConfNotFound, "did you mean `glint.threads`")
	_, err = engine.SQL(t.Context(), "SET glint.memory = 1TB")
	wantError(t, err, sqlerr.CannotModifyConfig)
	_, err = engine.SQL(t.Context(), "SET spark.sql.ansi.enabled = false")
	wantError(t, err, sqlerr.InvalidConfValue, "only true")
}

func TestConcurrentUse(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	shared := mustSQL(t, engine, "SELECT sum(id) FROM range(1000)")
	const users = 16
	var group sync.WaitGroup
	for i := range users {
		group.Go(func() {
			if _, err := engine.SQL(t.Context(), fmt.Sprintf("CREATE TEMPORARY VIEW v%d AS SELECT %[1]d", i)); err != nil {
				t.Error(err)
			}
			wantRows(t, engine, []int{i}, fmt.Sprint("TABLE v", i))
			if sums, err := glint.Collect[int](t.Context(), shared); err != nil || sums[0] != 499500 {
				t.Errorf("the shared frame gave %v, %v", sums, err)
			}
		})
	}
	group.Wait()
	if views, err := collect[[]any](t, engine, "SHOW VIEWS"); len(views) != users {
		t.Errorf("%d views are left, want %d: %v", len(views), users, err)
	}
}

func TestViewsAndFramesSeeTheFilesAsTheyAre(t *testing.T) {
	engine, folder := newEngine(t, glint.Config{}), t.TempDir()
	save := func(name, text string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("a.csv", "n\n1\n")
	mustSQL(t, engine, fmt.Sprintf("CREATE TEMPORARY VIEW v USING csv OPTIONS (path '%s', header true)", filepath.ToSlash(folder)))
	df := mustSQL(t, engine, "SELECT * FROM v ORDER BY 1")
	for _, want := range []string{"[1]", "[1 2]"} {
		if got, err := glint.Collect[int](t.Context(), df); err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
		save("b.csv", "n\n2\n")
	}
	save("a.csv", "n,m\n3,4\n")
	save("b.csv", "n,m\n5,6\n")
	wantRows(t, engine, []int{10}, "SELECT sum(m) FROM v")
	wantError(t, df.Print(t.Context(), io.Discard, glint.CSV), sqlerr.SchemaChanged)
}

func peopleCatalog(t *testing.T) *catalog.Memory {
	t.Helper()
	table, err := catalog.NewMemoryTable(
		types.Schema{{Name: "name", Type: types.String}, {Name: "age", Type: types.Int}},
		&vector.Batch{Rows: 2, Columns: []*vector.Vector{vector.OfText(types.String, "Ann", "Bo"), vector.Of[int32](types.Int, 31, 45)}})
	if err != nil {
		t.Fatal(err)
	}
	tables := new(catalog.Memory)
	tables.Put(catalog.Name{Table: "People"}, table)
	return tables
}

func TestCatalog(t *testing.T) {
	engine := newEngine(t, glint.Config{Catalog: peopleCatalog(t)})
	mustSQL(t, engine, "CREATE TEMPORARY VIEW adults AS SELECT name FROM default.people WHERE age > 40")
	wantRows(t, engine, []string{"Bo"}, "TABLE adults")
	wantRows(t, engine, [][]any{{"default", "people", false}, {"", "adults", true}}, "SHOW TABLES")
	wantRows(t, engine, [][]any{{"name", "string", nil}, {"age", "int", nil}}, "DESCRIBE people")
	_, err := engine.SQL(t.Context(), "DROP VIEW people")
	wantError(t, err, sqlerr.WrongCommandForObjectType)
}

// faultyCatalog fails in a way that the table's name chooses.
type faultyCatalog struct{ catalog.Catalog }

func (c faultyCatalog) Table(ctx context.Context, name catalog.Name) (catalog.Table, error) {
	switch name.Table {
	case "panics_in_planning":
		panic("in the catalog")
	case "fails":
		return nil, io.ErrUnexpectedEOF
	}
	table, err := c.Catalog.Table(ctx, catalog.Name{Database: name.Database, Table: "people"})
	return panickyTable{table}, err
}

type panickyTable struct{ catalog.Table }

func (panickyTable) NewReader(catalog.ReadOptions) catalog.Reader { panic("in the table") }

func TestFaultsOfTheHostFailOnlyTheQuery(t *testing.T) {
	engine := newEngine(t, glint.Config{Catalog: faultyCatalog{peopleCatalog(t)}})
	_, err := collect[[]any](t, engine, "TABLE panics_in_planning")
	wantError(t, err, sqlerr.Internal, "in the catalog")
	_, err = collect[[]any](t, engine, "TABLE panics_in_reading")
	wantError(t, err, sqlerr.Internal, "in the table")
	_, err = collect[[]any](t, engine, "TABLE fails")
	if wantError(t, err, sqlerr.External); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%v has lost its cause", err)
	}
	wantRows(t, engine, []int{1}, "SELECT 1")
}

func TestExplain(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	for mode, want := range map[string][]string{
		"":         {"== Physical Plan =="},
		"EXTENDED": {"== Parsed Logical Plan ==", "== Analyzed Logical Plan ==", "== Optimized Logical Plan ==", "== Physical Plan =="},
		"ANALYZE":  {"== Physical Plan ==", "334", "== Time =="},
	} {
		plans, err := collect[string](t, engine, "EXPLAIN "+mode+" SELECT count(*) FROM range(1000) WHERE id % 3 = 0")
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range want {
			if !strings.Contains(plans[0], part) {
				t.Errorf("EXPLAIN %s lacks %q:\n%s", mode, part, plans[0])
			}
		}
	}
	mustSQL(t, engine, "EXPLAIN SELECT 1 / id FROM range(2)")
	_, err := engine.SQL(t.Context(), "EXPLAIN ANALYZE SELECT 1 / id FROM range(2)")
	wantError(t, err, sqlerr.DivideByZero)
}

func TestDescribeFunction(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	mustSQL(t, engine, "CREATE TEMPORARY FUNCTION twice(x INT) RETURNS INT COMMENT 'Doubles x.' RETURN x * 2")
	wantRows(t, engine, []string{"Function: twice", "Usage: twice(x int) - Doubles x."}, "DESCRIBE FUNCTION TWICE")
	lines, err := collect[string](t, engine, "DESCRIBE FUNCTION EXTENDED upper")
	if err != nil || len(lines) < 3 || !strings.HasPrefix(lines[1], "Usage: upper(") || !strings.HasPrefix(lines[2], "Example: ") {
		t.Errorf("got %q, %v", lines, err)
	}
}
