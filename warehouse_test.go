package glint_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

func runAll(t *testing.T, r runner, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		mustSQL(t, r, statement)
	}
}

func wantRefused(t *testing.T, r runner, statement string, class sqlerr.Class, words ...string) {
	t.Helper()
	_, err := r.SQL(t.Context(), statement)
	wantError(t, err, class, words...)
}

// TestWarehouseFixture opens a copy of a warehouse of format version 1, which is never to be made again.
func TestWarehouseFixture(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/warehouse")); err != nil {
		t.Fatal(err)
	}
	engine := newEngine(t, glint.Config{Warehouse: folder})
	wantRows(t, engine, []string{"default", "shop"}, "SHOW DATABASES")
	runAll(t, engine, "USE shop", "INSERT INTO orders (id, code, region) VALUES (4, 'd', 'south')")
	wantRows(t, engine, []string{"{1, a  , 9.50, north}", "{3, c  , 2.25, NULL}", "{4, d  , 1.00, south}"},
		"SELECT replace(string(struct(*)), 'null', 'NULL') FROM orders ORDER BY id")
	wantRows(t, engine, []string{"region=__HIVE_DEFAULT_PARTITION__", "region=east", "region=north", "region=south"}, "SHOW PARTITIONS orders")
	wantRows(t, engine, []string{"12.75"}, "SELECT string(total) FROM takings")
	wantRows(t, engine, []string{"{0, [0]}", "{1, [1]}", "{2, [2]}"}, "SELECT string(struct(*)) FROM stock ORDER BY item")
	wantRows(t, engine, []string{"kept"}, "SELECT note FROM default.notes")
	wantRows(t, engine, []string{"CREATE TABLE spark_catalog.shop.stock (\n  item BIGINT,\n  shelves ARRAY<BIGINT>)\nUSING parquet\n" +
		"CLUSTERED BY (item)\nSORTED BY (item)\nINTO 2 BUCKETS\nCOMMENT 'on hand'\nTBLPROPERTIES (\n  'team' = 'floor')\n"}, "SHOW CREATE TABLE stock")
	wantRefused(t, engine, "INSERT INTO orders (code) VALUES ('e')", sqlerr.NotNullAssertViolation, "`id`")
	wantRefused(t, engine, "TABLE draft", sqlerr.TableOrViewNotFound)
}

func TestUnreadableWarehousesAreRefused(t *testing.T) {
	for content, words := range map[string]string{
		`{"format": 2, "tables": []}`: "format version 2", `{"format": 1, "tab`: "0000000001.json", `{}`: "no format version",
	} {
		folder := t.TempDir()
		running := newEngine(t, glint.Config{Warehouse: folder})
		mustSQL(t, running, "CREATE TABLE t (n INT)")
		if err := os.WriteFile(filepath.Join(folder, "catalog", "0000000001.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, engine := range []runner{running, newEngine(t, glint.Config{Warehouse: folder})} {
			wantRefused(t, engine, "TABLE t", sqlerr.UnreadableWarehouse, words)
			wantRefused(t, engine, "DROP TABLE t", sqlerr.UnreadableWarehouse, words)
		}
	}
}

func TestWarehouseIsMadeByTheFirstChange(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	runAll(t, newEngine(t, glint.Config{Warehouse: folder}), "SHOW TABLES", "DROP TABLE IF EXISTS t")
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
}

func TestEnginesShareAWarehouse(t *testing.T) {
	const engines, names = 4, 40
	config := glint.Config{Warehouse: t.TempDir()}
	mustSQL(t, newEngine(t, config), "CREATE TABLE winners (n INT)")
	var running sync.WaitGroup
	for range engines {
		engine := newEngine(t, config)
		running.Go(func() {
			for n := range names {
				_, err := engine.SQL(t.Context(), fmt.Sprintf("CREATE TABLE t%d (n INT)", n))
				if err == nil {
					_, err = engine.SQL(t.Context(), "INSERT INTO winners VALUES (?)", n)
				}
				if err != nil && !errors.Is(err, sqlerr.TableOrViewAlreadyExists) {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	reopened := newEngine(t, config)
	wantRows(t, reopened, []int64{names, names}, "SELECT explode(array(count(*), count(DISTINCT n))) FROM winners")
	if folders, err := os.ReadDir(filepath.Join(config.Warehouse, "tables")); err != nil || len(folders) != names+1 {
		t.Errorf("%d folders are left, not %d: %v", len(folders), names+1, err)
	}
}

// TestCommandsAreAllOrNothing fails each file operation of each command in turn.
func TestCommandsAreAllOrNothing(t *testing.T) {
	for _, command := range []string{
		"CREATE TABLE d.u AS TABLE d.t", "CREATE OR REPLACE TABLE d.t AS SELECT 'x' AS s", "ALTER TABLE d.t RENAME TO u",
		"ALTER TABLE d.t ADD COLUMN c INT DEFAULT 5", "ALTER TABLE d.t DROP PARTITION (p = 0), PARTITION (p = 1)",
		"ALTER TABLE d.t PARTITION (p = 0) RENAME TO PARTITION (p = 9)", "DROP DATABASE d CASCADE",
	} {
		attempt := func(fault faultfs.Fault, n int) (before, after string, fired bool, err error) {
			memory := new(files.Memory)
			faulty := faultfs.New(memory)
			on := func(system files.FileSystem) *glint.Engine {
				return newEngine(t, glint.Config{Warehouse: "test://w", FileSystems: map[string]files.FileSystem{"test": system}, Threads: 1})
			}
			runAll(t, on(memory), "CREATE DATABASE d", "CREATE TABLE d.t PARTITIONED BY (p) AS SELECT id, id AS p FROM range(3)")
			before = contents(t, on(memory))
			faulty.Arm(fault, n)
			_, err = on(faulty).SQL(t.Context(), command)
			return before, contents(t, on(memory)), faulty.Fired(), err
		}
		old, changed, _, err := attempt(faultfs.Fail, 0)
		if err != nil || old == changed {
			t.Fatalf("%s changes nothing: %v", command, err)
		}
		for _, fault := range faultfs.Faults {
			for n, fired := 1, true; fired; n++ {
				var got string
				if _, got, fired, err = attempt(fault, n); got != changed && (got != old || err == nil) || errors.Is(err, sqlerr.Internal) {
					t.Fatalf("%s, %s at operation %d: got %s, %v", command, fault, n, got, err)
				}
			}
		}
	}
}

// contents spells the rows of the tables d.t and d.u.
func contents(t *testing.T, r runner) (text string) {
	t.Helper()
	for _, name := range []string{"d.t", "d.u"} {
		df, err := r.SQL(t.Context(), "SELECT to_json(struct(*)) FROM "+name)
		if errors.Is(err, sqlerr.TableOrViewNotFound) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		rows, err := glint.Collect[string](t.Context(), df)
		slices.Sort(rows)
		text += fmt.Sprint(name, rows, err)
	}
	return text
}

func TestWhatSparkGetsWrong(t *testing.T) {
	engine, folder := newEngine(t, glint.Config{}), filepath.ToSlash(t.TempDir())
	runAll(t, engine,
		"CREATE TABLE t PARTITIONED BY (p) AS SELECT * FROM VALUES (1, ''), (2, NULL) v(n, p)",
		"INSERT OVERWRITE t SELECT n * 10, p FROM t", "ALTER TABLE t RENAME TO u")
	wantRows(t, engine, []int{10}, "SELECT n FROM u WHERE p = ''")
	wantRows(t, engine, []string{"p=", "p=__HIVE_DEFAULT_PARTITION__"}, "SHOW PARTITIONS u")

	earlier := mustSQL(t, engine, "SELECT sum(n) FROM u")
	mustSQL(t, engine, "CREATE OR REPLACE TABLE u AS SELECT string(max(n)) AS s FROM u")
	wantRows(t, engine, []string{"20"}, "TABLE u")
	if rows, err := glint.Collect[int](t.Context(), earlier); err != nil || !slices.Equal(rows, []int{30}) {
		t.Errorf("a query from before the replacement gives %v, %v", rows, err)
	}

	runAll(t, engine, "CREATE TABLE e (n INT NOT NULL) PARTITIONED BY (p INT) LOCATION '"+folder+"'",
		"INSERT OVERWRITE DIRECTORY '"+folder+"/p=4' USING parquet SELECT 1 AS n")
	wantRows(t, engine, []int{4}, "SELECT p FROM e")
	wantRefused(t, engine, "INSERT INTO e VALUES (NULL, 1)", sqlerr.NotNullAssertViolation)
}

func TestCommandsThatWouldLoseDataOrMeaningAreRefused(t *testing.T) {
	folder := filepath.ToSlash(t.TempDir())
	engine := newEngine(t, glint.Config{Warehouse: folder})
	runAll(t, engine, "CREATE TABLE t AS SELECT 1 AS n", "CREATE VIEW v AS TABLE t", "CREATE TABLE e LOCATION '"+folder+"/e' AS TABLE t")
	for statement, class := range map[string]sqlerr.Class{
		"INSERT OVERWRITE DIRECTORY '" + folder + "' USING json TABLE t":         sqlerr.UnsupportedOverwrite,
		"INSERT OVERWRITE DIRECTORY '" + folder + "/catalog' USING json TABLE t": sqlerr.UnsupportedOverwrite,
		"CREATE TABLE x (n INT) LOCATION '" + folder + "/tables/x'":              sqlerr.UnsupportedOverwrite,
		"CREATE TABLE x LOCATION '" + folder + "/e' AS TABLE t":                  sqlerr.LocationAlreadyExists,
		"CREATE TABLE x (n INT) OPTIONS (maxRecordsPerFile 5)":                   sqlerr.InvalidOptions,
		"DELETE FROM v": sqlerr.UnsupportedFeature,
		"CREATE TABLE x (n INT, PRIMARY KEY (n))":       sqlerr.UnsupportedFeature,
		"CREATE TABLE x (n INT CHECK (n > 0))":          sqlerr.UnsupportedFeature,
		"CREATE TABLE x (s STRUCT<n: INT NOT NULL>)":    sqlerr.UnsupportedFeature,
		"ALTER TABLE e ADD COLUMN c INT DEFAULT 1":      sqlerr.UnsupportedFeature,
		"ALTER TABLE t SET LOCATION '" + folder + "/e'": sqlerr.UnsupportedFeature,
	} {
		wantRefused(t, engine, statement, class)
	}
	runAll(t, engine, "DROP TABLE e", "DROP TABLE t")
	wantRows(t, engine, []int{1}, "SELECT n FROM parquet.`"+folder+"/e`")
	if left, err := os.ReadDir(folder + "/tables"); err != nil || len(left) > 0 {
		t.Errorf("DROP left %v, %v", left, err)
	}
}

func TestSessionsShareGlobalViewsButNotTheCurrentDatabase(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	runAll(t, engine, "CREATE DATABASE d", "USE d", "CREATE GLOBAL TEMPORARY VIEW g AS SELECT 'shared' AS s")
	wantRows(t, engine.NewSession(), []string{"shared default"}, "SELECT s || ' ' || current_database() FROM global_temp.g")
}

func TestExternalTableKeepsWhatWasDetected(t *testing.T) {
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "days.csv"))
	if err := os.WriteFile(path, []byte("Report\n\nday;n\n31/01/2031;1,5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	engine := newEngine(t, glint.Config{})
	mustSQL(t, engine, "CREATE TABLE days USING csv LOCATION '"+path+"'")
	wantRows(t, engine, []string{"2031-01-31 1.5"}, "SELECT day || ' ' || n FROM days")
}
