package glint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

// A replacement that changes no definition is a single commit, so it cannot fail after its rows are in.
func TestReplacingOnlyRowsLeavesTheCatalogAlone(t *testing.T) {
	for _, clause := range []string{"", "USING parquet LOCATION '" + filepath.ToSlash(t.TempDir()) + "'"} {
		folder := t.TempDir()
		engine := newEngine(t, glint.Config{Warehouse: folder})
		runAll(t, engine, "CREATE TABLE t "+clause+" AS SELECT 1 AS n", "CREATE OR REPLACE TABLE t "+clause+" AS SELECT n + 1 AS n FROM t")
		wantRows(t, engine, []string{"2"}, "SELECT string(n) FROM t")
		if changes, err := os.ReadDir(filepath.Join(folder, "catalog")); err != nil || len(changes) != 1 {
			t.Errorf("%q: the catalog has %d changes (%v), want 1", clause, len(changes), err)
		}
	}
}

func TestCSVTablesKeepLeadingSpaces(t *testing.T) {
	for _, options := range []string{"", "OPTIONS (header 'false')"} {
		engine := newEngine(t, glint.Config{})
		runAll(t, engine, fmt.Sprintf("CREATE TABLE t USING csv %s LOCATION '%s' AS SELECT 'x' AS a, ' y' AS ` b`", options, filepath.ToSlash(t.TempDir())))
		wantRows(t, engine, []string{"{x,  y}"}, "SELECT string(struct(*)) FROM t")
	}
}

func TestCSVTablesKeepOtherSeparatorsInValues(t *testing.T) {
	for _, value := range []string{"a;b", "a|b|c", "a\tb"} {
		engine := newEngine(t, glint.Config{})
		runAll(t, engine, fmt.Sprintf("CREATE TABLE t USING csv OPTIONS (header 'false') LOCATION '%s' AS SELECT '%s' AS a, 'z' AS b",
			filepath.ToSlash(t.TempDir()), value))
		wantRows(t, engine, []string{value}, "SELECT a FROM t")
	}
}

func TestOldCSVFilesLackAnAddedColumn(t *testing.T) {
	for _, clause := range []string{"", "PARTITIONED BY (p)", "OPTIONS (header 'true') PARTITIONED BY (p)"} {
		engine := newEngine(t, glint.Config{})
		runAll(t, engine,
			fmt.Sprintf("CREATE TABLE t USING csv %s LOCATION '%s' AS SELECT 1 AS k, 'a' AS p", clause, filepath.ToSlash(t.TempDir())),
			"ALTER TABLE t ADD COLUMNS (n INT)", "INSERT INTO t (k, p, n) VALUES (2, 'a', 3)")
		wantRows(t, engine, []string{"{1, a, null}", "{2, a, 3}"}, "SELECT string(struct(k, p, n)) FROM t ORDER BY k")
	}
}

func TestOtherBucketsNeedTheRowsWrittenAgain(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	clauses := "USING parquet LOCATION '" + filepath.ToSlash(t.TempDir()) + "' CLUSTERED BY (id) INTO "
	runAll(t, engine, "CREATE TABLE t "+clauses+"4 BUCKETS AS SELECT id FROM range(20)")
	wantRefused(t, engine, "CREATE OR REPLACE TABLE t (id BIGINT) "+clauses+"8 BUCKETS", sqlerr.UnsupportedFeature, "old buckets")
	runAll(t, engine, "CREATE OR REPLACE TABLE t "+clauses+"8 BUCKETS AS TABLE t", "INSERT INTO t TABLE t")
	wantRows(t, engine, []string{"20"}, "SELECT string(count(*)) FROM (SELECT id FROM t GROUP BY id)")
}
