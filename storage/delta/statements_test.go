package delta_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

func TestDeleteAndUpdate(t *testing.T) {
	const one, two, three, four = "{1, 10, a}", "{2, null, a}", "{3, 30, b}", "{4, 40, null}"
	for _, c := range []struct {
		statement string
		affected  int
		want      []string
	}{
		{"DELETE FROM $t", 4, nil},
		{"DELETE FROM $t WHERE NULL = 1", 0, []string{one, two, three, four}},
		{"DELETE FROM $t WHERE n <> 30", 2, []string{two, three}},
		{"DELETE FROM $t WHERE p = 'a'", 2, []string{three, four}},
		{"DELETE FROM $t AS x WHERE x.n > (SELECT avg(n) FROM $t)", 2, []string{one, two}},
		{"DELETE FROM $t WHERE n IN (SELECT * FROM VALUES (10), (NULL))", 1, []string{two, three, four}},
		{"DELETE FROM $t WHERE n NOT IN (SELECT * FROM VALUES (10), (NULL))", 0, []string{one, two, three, four}},
		{"DELETE FROM $t x WHERE EXISTS (SELECT 1 FROM $t y WHERE y.p = x.p AND y.id > x.id)", 1, []string{two, three, four}},
		{"DELETE FROM $t WHERE id <> 2 AND 10 / (id - 2) < 0", 1, []string{two, three, four}},
		{"UPDATE $t SET id = n, n = id WHERE n < 20", 1, []string{"{10, 1, a}", two, three, four}},
		{"UPDATE $t SET n = 6 / (id - 1) WHERE id = 2", 1, []string{one, "{2, 6, a}", three, four}},
		{"UPDATE $t x SET x.p = '', n = NULL WHERE p IS NULL", 1, []string{one, two, three, "{4, null, }"}},
		{"UPDATE $t x SET n = (SELECT sum(id) FROM $t y WHERE y.p = x.p)", 4, []string{"{1, 3, a}", "{2, 3, a}", "{3, 3, b}", "{4, null, null}"}},
	} {
		f := newTable(t, "id int, n int, p string", "p")
		f.run("INSERT INTO $t VALUES (1, 10, 'a'), (2, NULL, 'a'), (3, 30, 'b'), (4, 40, NULL)")
		f.want(c.statement, fmt.Sprint(c.affected))
		f.want(allRows, strings.Join(c.want, "|"))
		if version := f.latest().Version(); version != int64(1+min(c.affected, 1)) {
			t.Errorf("%s made version %d", c.statement, version)
		}
	}
}

func TestUpdateOfFields(t *testing.T) {
	f := newTable(t, "id int, s struct<a: int, inner: struct<b: string, c: int>>")
	f.run("INSERT INTO $t VALUES (1, struct(1, struct('x', 2))), (2, NULL)", "UPDATE $t SET s.inner.b = 'y', s.A = s.inner.c WHERE id = 1")
	f.want(allRows, "{1, {2, {y, 2}}}|{2, null}")
	f.refuses("UPDATE $t SET s.a = 1, s = NULL", sqlerr.DuplicateAssignments)
	f.refuses("UPDATE $t SET s.z = 1", sqlerr.FieldNotFound)
}

func TestStatementsOnTablesOfTheCatalog(t *testing.T) {
	for _, using := range []string{"", "USING delta LOCATION 'test://t'"} {
		f := on(t, new(files.Memory), "t")
		f.run("CREATE TABLE codes (id TINYINT, code CHAR(3) DEFAULT 'no', s STRUCT<v: VARCHAR(2)>) "+using,
			"INSERT INTO codes VALUES (1, 'a', NULL), (2, 'b', NULL), (3, 'c', NULL)", "CACHE TABLE codes",
			"UPDATE codes SET code = 'x', s.v = 'ok' WHERE code = 'a'", "UPDATE codes SET code = DEFAULT WHERE default.codes.id = 2",
			"DELETE FROM codes WHERE id = 3")
		f.want("SELECT CAST(struct(*) AS STRING) FROM codes", "{1, x  , {ok}}|{2, no , null}")
		f.want("SELECT codes.id FROM codes VERSION AS OF 1 WHERE code = 'c'", "3")
		f.refuses("UPDATE codes SET s.v = 'long'", sqlerr.ExceedLimitLength, "s.v")
		f.refuses("UPDATE codes SET id = 1000", sqlerr.CastOverflowInTableInsert)
		if using != "" {
			f.refuses("INSERT INTO $t (code) VALUES ('long')", sqlerr.ExceedLimitLength)
			f.refuses("UPDATE $t SET code = 'long' WHERE code = 'x'", sqlerr.ExceedLimitLength)
		}
	}
}

func TestStatementsThatAreRefused(t *testing.T) {
	f := newTable(t, "id int")
	f.run("INSERT INTO $t VALUES (1), (2)", "CREATE TEMPORARY VIEW v AS SELECT * FROM $t WHERE id = 1")
	for statement, class := range map[string]sqlerr.Class{
		"DELETE FROM v": sqlerr.UnsupportedFeature, "DELETE FROM nothing": sqlerr.TableOrViewNotFound,
		"DELETE FROM $t WHERE rand() < 0.5": sqlerr.UnsupportedFeature, "DELETE FROM $t WHERE id": sqlerr.DatatypeMismatch,
		"DELETE FROM $t WHERE idd = 1": sqlerr.UnresolvedColumn, "DELETE FROM $t WHER id = 1": sqlerr.ParseSyntaxError,
		"DELETE FROM $t WHERE max(id) = 1": sqlerr.InvalidWhereCondition,
		"UPDATE $t SET idd = 1":            sqlerr.UnresolvedColumn, "UPDATE $t SET id = 1, ID = 2": sqlerr.DuplicateAssignments,
		"UPDATE $t SET id = 1 / (id - 2)": sqlerr.DivideByZero, "UPDATE $t SET id = 'x'": sqlerr.IncompatibleDataForTable,
		"OPTIMIZE $t ZORDER BY (id)": sqlerr.UnsupportedFeature, "VACUUM $t RETAIN -1 HOURS": sqlerr.ParseSyntaxError,
		"SELECT * FROM $t VERSION AS OF 2": sqlerr.DeltaVersionNotFound, "SELECT * FROM $t VERSION AS OF -1": sqlerr.DeltaVersionNotFound,
		"SELECT * FROM $t VERSION AS OF id": sqlerr.InvalidTimeTravelSpec, "SELECT * FROM $t TIMESTAMP AS OF 1": sqlerr.InvalidTimeTravelSpec,
		"SELECT * FROM $t TIMESTAMP AS OF '2001-01-01'": sqlerr.DeltaVersionNotFound, "SELECT * FROM v VERSION AS OF 1": sqlerr.UnsupportedFeature,
		"SELECT * FROM $t TIMESTAMP AS OF '9000-01-01'": sqlerr.DeltaVersionNotFound,
	} {
		t.Run(statement, func(t *testing.T) {
			_, err := f.query(statement)
			wantError(t, err, class)
		})
	}
	f.want(allRows, "{1}|{2}")
}

func TestOnlyFilesWithAMatchAreRewritten(t *testing.T) {
	f := newTable(t, "id int")
	f.run("INSERT INTO $t VALUES (1), (9)", "INSERT INTO $t VALUES (4), (5)")
	before := f.scanned()
	f.run("DELETE FROM $t WHERE id = 5")
	if after := f.scanned(); len(after) != 2 || after[0] != before[0] || after[1] == before[1] {
		t.Errorf("%v became %v", before, after)
	}
}

func TestOptimize(t *testing.T) {
	f := newTable(t, "id int, p int", "p")
	for id := range 4 {
		f.run(fmt.Sprintf("INSERT INTO $t VALUES (%[1]d, 1), (%[1]d, 2)", id))
	}
	for _, step := range []struct {
		statement, rows string
		files           int
	}{{"OPTIMIZE $t WHERE p = 2", "4", 5}, {"OPTIMIZE $t", "4", 2}, {"OPTIMIZE $t", "0", 2}} {
		if f.want(step.statement, step.rows); len(f.scanned()) != step.files {
			t.Errorf("%s left %v", step.statement, f.scanned())
		}
	}
	f.want("SELECT id FROM $t WHERE p = 1", "0|1|2|3")
	if log := f.read(f.entry(6, "json")); strings.Contains(log, `"dataChange":true`) || f.latest().Version() != 6 {
		t.Errorf("version %d follows %s", f.latest().Version(), log)
	}
}

func TestHistoryAndTimeTravel(t *testing.T) {
	f := newTable(t, "id int")
	f.run("INSERT INTO $t VALUES (1)", "UPDATE $t SET id = 2", "DELETE FROM $t")
	type change struct {
		Version                               int64
		Timestamp                             time.Time
		Operation, EngineInfo                 string
		OperationParameters, OperationMetrics map[string]string
	}
	history := must(glint.Collect[change](t.Context(), must(f.sql("DESCRIBE HISTORY 'test://t' LIMIT 3"))(t)))(t)
	for i, want := range []struct{ operation, added, rows string }{{"DELETE", "0", ""}, {"UPDATE", "1", "2"}, {"WRITE", "1", "1"}} {
		c := history[i]
		if len(history) != 3 || c.Version != int64(3-i) || c.Operation != want.operation || c.OperationMetrics["numAddedFiles"] != want.added {
			t.Errorf("change %d of %d is %+v", i, len(history), c)
		}
		f.want(fmt.Sprintf("SELECT x.id FROM $t VERSION AS OF %d x", c.Version), want.rows)
		f.want("SELECT id FROM $t FOR SYSTEM_TIME AS OF '"+c.Timestamp.Format(time.RFC3339Nano)+"'", want.rows)
		f.want(fmt.Sprintf("SELECT id FROM $t WITH (versionAsOf = %d)", c.Version), want.rows)
	}
	f.want(fmt.Sprintf("SELECT id FROM $t TIMESTAMP AS OF timestamp_micros(%d) - INTERVAL 1 MICROSECOND", history[1].Timestamp.UnixMicro()), "1")
	f.run("INSERT OVERWRITE $t SELECT * FROM $t VERSION AS OF 1")
	f.want(allRows, "{1}")
}

func TestVacuum(t *testing.T) {
	f := on(t, files.Local{}, t.TempDir()).create(metadata(t, "id int, _p int", "_p"))
	f.run("INSERT INTO $t VALUES (1, 1)")
	replaced := f.scanned()[0]
	f.run("INSERT OVERWRITE $t VALUES (2, 1)")
	stray, longAgo := filepath.Join(f.folder, "stray.parquet"), time.Now().AddDate(0, -1, 0)
	kept := f.scanned()
	for _, name := range []string{"notes.txt", "_mine/a.parquet", "inner/a.parquet", "inner/_delta_log/x"} {
		kept = append(kept, filepath.Join(f.folder, name))
	}
	for _, path := range slices.Concat(kept, []string{replaced, stray}) {
		if _, err := os.Stat(path); err != nil {
			f.put(path, "")
		}
		f.check(os.Chtimes(path, longAgo, longAgo))
	}
	running := f.pending(must(f.latest().BeginWrite(t.Context(), catalog.WriteMode{}))(t), 3, 1)

	time.Sleep(5 * time.Millisecond) // commits within one millisecond take the following ones
	f.want("VACUUM $t", stray)
	f.want("VACUUM $t RETAIN 0 HOURS DRY RUN", replaced)
	f.want("SELECT id FROM $t VERSION AS OF 1", "1")
	f.want("VACUUM $t RETAIN 0 HOURS", replaced)
	f.refuses("SELECT id FROM $t VERSION AS OF 1", sqlerr.PathNotFound)
	f.check(running.Commit(t.Context()))
	f.want(allRows, "{2, 1}|{3, 1}")
	for _, path := range kept {
		must(os.Stat(path))(t)
	}
}

func TestVacuumKeepsWhatACheckpointForgot(t *testing.T) {
	m := metadata(t, "id int")
	m.Properties["delta.checkpointInterval"], m.Properties["delta.deletedFileRetentionDuration"] = "3", "interval 0 days"
	f := on(t, files.Local{}, t.TempDir()).create(m)
	f.run("INSERT INTO $t VALUES (1)")
	f.check(os.Chtimes(f.scanned()[0], time.Time{}, time.Now().AddDate(0, -1, 0)))
	f.run("DELETE FROM $t")
	time.Sleep(5 * time.Millisecond)
	f.run("INSERT INTO $t VALUES (2)")
	f.reopened().want("VACUUM $t RETAIN 1 HOURS", "")
}
