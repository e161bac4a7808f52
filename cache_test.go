package glint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

func readsFromCache(t *testing.T, r runner, query string) bool {
	t.Helper()
	lines, err := collect[string](t, r, "EXPLAIN "+query)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(strings.Join(lines, "\n"), "Scan cached ")
}

func TestACacheFollowsItsFilesAndItsView(t *testing.T) {
	engine, folder := newEngine(t, glint.Config{}), t.TempDir()
	add := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	add("a.csv", "n\n1\n2\n")
	mustSQL(t, engine, "CACHE TABLE t AS SELECT n, n AS again FROM csv.`"+folder+"`")
	const sum = "SELECT sum(n + again) FROM t"
	wantRows(t, engine, []int64{6}, sum)
	add("b.csv", "n\n10\n")
	wantRows(t, engine, []int64{26}, sum)
	mustSQL(t, engine, "CREATE OR REPLACE TEMPORARY VIEW t AS SELECT 1 AS n, 2 AS again")
	wantRows(t, engine, []int64{3}, sum)
	if !readsFromCache(t, engine, sum) {
		t.Error("the view is not read from the cache")
	}
	mustSQL(t, engine, "DROP VIEW t")
	if mustSQL(t, engine, "CREATE TEMPORARY VIEW t AS SELECT 1 AS n, 2 AS again"); readsFromCache(t, engine, sum) {
		t.Error("the cache outlived its view")
	}
}

func TestACacheIsFilledOnce(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	mustSQL(t, engine, "CACHE LAZY TABLE t AS SELECT uuid() AS u FROM range(3)")
	wantRows(t, engine, []int64{3}, "SELECT count(*) FROM t a JOIN t b USING (u)")
	mustSQL(t, engine, "UNCACHE TABLE t")
	if readsFromCache(t, engine, "TABLE t") {
		t.Error("the view is still read from the cache")
	}
}

func TestCachesCountAgainstTheMemoryLimit(t *testing.T) {
	engine := newEngine(t, glint.Config{Threads: 1, MemoryLimit: 16 << 20})
	const tenMegabytes = " AS SELECT rand(1) FROM range(1300000)"
	mustSQL(t, engine, "CACHE TABLE a"+tenMegabytes)
	_, err := engine.SQL(t.Context(), "CACHE TABLE b"+tenMegabytes)
	wantError(t, err, sqlerr.UnableToAcquireMemory)
	mustSQL(t, engine, "CLEAR CACHE")
	mustSQL(t, engine, "CACHE TABLE c"+tenMegabytes)
}
