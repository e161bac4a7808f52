package delta_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// checkpointed returns a table with the ids 1 to 12 in as many versions, and a checkpoint of version 10.
func checkpointed(t *testing.T) *fixture {
	t.Helper()
	f := newTable(t, "id int, p string", "p")
	for id := 1; id <= 12; id++ {
		f.run(fmt.Sprintf("INSERT INTO $t VALUES (%d, %s)", id, []string{"NULL", "''", "'a b'"}[id%3]))
	}
	return f
}

func (f *fixture) removeCommits(last int) {
	for version := range last + 1 {
		f.check(f.system.Remove(f.Context(), f.entry(version, "json")))
	}
}

func TestCheckpointStandsForTheCommitsBeforeIt(t *testing.T) {
	f := checkpointed(t)
	f.removeCommits(10)
	f = f.reopened()
	f.want("SELECT id FROM $t", "1|2|3|4|5|6|7|8|9|10|11|12")
	f.want("SELECT id FROM $t VERSION AS OF 10 WHERE p = ''", "1|4|7|10")
	f.want("SELECT id FROM $t WHERE p IS NULL", "3|6|9|12")
	f.refuses("SELECT id FROM $t VERSION AS OF 9", sqlerr.DeltaVersionNotFound, "oldest is 10")
	_, err := f.log.Create(t.Context(), metadata(t, "id int"))
	wantError(t, err, sqlerr.TableOrViewAlreadyExists)
}

func TestCheckpointInParts(t *testing.T) {
	f, empty := checkpointed(t), newTable(t, "id int, p string", "p")
	for range 10 {
		empty.check(empty.latest().Alter(t.Context(), empty.latest().Metadata()))
	}
	f.removeCommits(9)
	f.put(f.entry(10, "checkpoint.0000000001.0000000002.parquet"), empty.read(empty.entry(10, "checkpoint.parquet")))
	f.put(f.entry(12, "checkpoint.0000000001.0000000002.parquet"), empty.read(empty.entry(10, "checkpoint.parquet"))) // never finished
	f.check(f.system.Rename(t.Context(), f.entry(10, "checkpoint.parquet"), f.entry(10, "checkpoint.0000000002.0000000002.parquet")))
	f.reopened().want("SELECT sum(id) FROM $t", "78")
}

func TestCheckpointKeepsOtherWritersActions(t *testing.T) {
	f := newTable(t, "id int")
	f.put(f.entry(1, "json"), `{"txn":{"appId":"loader","version":7}}`+"\n"+`{"future":1}`+"\n"+`{"commitInfo":{"operation":5}}`)
	for range 9 {
		f.run("INSERT OVERWRITE $t VALUES (1)")
	}
	f.want("SELECT concat_ws(' ', max(txn.appId), max(txn.version), count(add), count(remove)) FROM parquet.`test://"+f.entry(10, "checkpoint.parquet")+"`", "loader 7 1 8")
}

func TestDamagedLogIsNamed(t *testing.T) {
	for _, content := range []string{"", "{", `{"add":{"path":"a.parquet","size":"1"}}`, `{"add":{"path":"%zz"}}`, "[]", "\x00\x00",
		`{"metaData":{"schemaString":"{"}}`, `{"add":{"path":"a.parquet","partitionValues":{"q":"1"}}}`} {
		f := checkpointed(t)
		f.put(f.entry(12, "json"), content)
		f.refuses(allRows, sqlerr.FailedReadFile, "00012.json")
	}
	f := checkpointed(t)
	f.put(f.entry(10, "checkpoint.parquet"), "PAR1")
	f.put("t/_delta_log/_last_checkpoint", "{")
	f.reopened().want("SELECT count(*) FROM $t", "12")
	f.removeCommits(3)
	f.reopened().refuses(allRows, sqlerr.FailedReadFile, "00010.checkpoint.parquet")

	f = checkpointed(t)
	f.check(f.system.Remove(t.Context(), f.entry(11, "json")))
	f.reopened().refuses(allRows, sqlerr.FailedReadFile, "00011.json", "missing")
	for _, lost := range []string{f.entry(12, "json"), f.entry(10, "json"), f.entry(10, "checkpoint.parquet")} {
		f.check(f.system.Remove(t.Context(), lost))
	}
	f.reopened().refuses(allRows, sqlerr.FailedReadFile, "00010.json", "missing")
}

func TestUnchangedTableCostsFewOperations(t *testing.T) {
	counted := faultfs.New(checkpointed(t).system)
	f := on(t, counted, "t")
	f.latest()
	counted.Arm(faultfs.Crash, 5)
	if f.latest(); counted.Fired() {
		t.Error("the log was read again")
	}
}

func TestFeaturesAreRefusedByNameWhenInEffect(t *testing.T) {
	protocol := func(reader, writer string) string {
		return `"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[` + reader + `],"writerFeatures":[` + writer + `]`
	}
	const version, properties, column = `"minReaderVersion":1,"minWriterVersion":2`, `"configuration":{}`, `\"metadata\":{}`
	statements := []string{allRows, "INSERT INTO $t VALUES (3)", "DELETE FROM $t WHERE id = 1", "INSERT OVERWRITE $t VALUES (3)"}
	for _, c := range []struct{ old, changed, refused, word string }{ // refused has an x for each statement that fails
		{version, `"minReaderVersion":4,"minWriterVersion":7`, "xxxx", "reader version 4"},
		{version, `"minReaderVersion":1,"minWriterVersion":8`, ".xxx", "writer version 8"},
		{version, `"minReaderVersion":2,"minWriterVersion":6`, "....", ""},
		{version, protocol(`"deletionVectors","columnMapping"`, `"deletionVectors","columnMapping","checkConstraints"`), "....", ""},
		{version, protocol(`"v2Checkpoint"`, `"v2Checkpoint"`), "xxxx", "v2Checkpoint"},
		{version, protocol(``, `"rowTracking"`), ".xxx", "rowTracking"},
		{properties, `"configuration":{"delta.columnMapping.mode":"name"}`, "xxxx", "columnMapping"},
		{properties, `"configuration":{"delta.constraints.positive":"id > 0"}`, ".xxx", "checkConstraints"},
		{properties, `"configuration":{"delta.enableInCommitTimestamps":"true"}`, ".xxx", "inCommitTimestamp"},
		{properties, `"configuration":{"delta.enableChangeDataFeed":"true"}`, "..x.", "changeDataFeed"},
		{properties, `"configuration":{"delta.appendOnly":"true"}`, "..xx", "appendOnly"},
		{column, `\"metadata\":{\"delta.invariants\":\"\"}`, ".xxx", "invariants"},
		{column, `\"metadata\":{\"delta.generationExpression\":\"1\"}`, ".xxx", "generatedColumns"},
		{column, `\"metadata\":{\"delta.identity.start\":1}`, ".xxx", "identityColumns"},
		{column, `\"metadata\":{\"CURRENT_DEFAULT\":\"1\"}`, ".xxx", "allowColumnDefaults"},
		{column, `\"metadata\":{\"delta.typeChanges\":[]}`, "xxxx", "typeWidening"},
		{`\"integer\"`, `\"variant\"`, "xxxx", "variant"},
		{`"dataChange":true`, `"deletionVector":{"storageType":"i","pathOrInlineDv":"x"}`, "xxxx", "deletionVectors"},
	} {
		f := newTable(t, "id int")
		f.run("INSERT INTO $t VALUES (1), (2)")
		for version := range 2 {
			f.put(f.entry(version, "json"), strings.Replace(f.read(f.entry(version, "json")), c.old, c.changed, 1))
		}
		f = f.reopened()
		for i, statement := range statements {
			if _, err := f.sql(statement); (err != nil) != (c.refused[i] == 'x') || err != nil && !strings.Contains(err.Error(), c.word) {
				t.Errorf("with %s, %s gave %v", c.changed, statement, err)
			}
		}
	}
}

// harvest returns a copy of a table that the deltalake package wrote.
func harvest(t *testing.T) *fixture {
	t.Helper()
	f := on(t, files.Local{}, t.TempDir())
	f.check(os.CopyFS(f.folder, os.DirFS("testdata/harvest")))
	return f
}

func TestAnotherWritersTable(t *testing.T) {
	f := harvest(t)
	f.removeCommits(1)
	f.want(allRows, "{1, x/y=%1:+é, 2031-01-01, 0.25, 2031-03-05 05:06:07.123456, 2031-03-04 05:06:07.123456, [t]}|"+
		"{2, null, 2031-01-01, 0.50, 2031-03-06 05:06:07.123456, 2031-03-04 05:06:07.123456, []}|"+
		"{3, a b, 2031-01-01, 0.75, 2031-03-07 05:06:07.123456, 2031-03-04 05:06:07.123456, [t]}")
	f.want("SELECT id FROM $t VERSION AS OF 2 WHERE at >= '2031-03-08 05:06:07.123456'", "4")
	f.run("INSERT INTO $t SELECT id + 10, * EXCEPT (id) FROM $t", "DELETE FROM $t WHERE id IN (1, 12)")
	f.want("SELECT id FROM $t ORDER BY id", "2|3|11|13")
	if rows := f.latest().RowCount(); rows != 4 { // the checkpoint has its statistics only as a struct
		t.Errorf("counted %d rows", rows)
	}
}
