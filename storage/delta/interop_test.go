package delta_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/glintsql/glint/storage/files"
)

// otherEngine runs the script that drives the deltalake package.
func otherEngine(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if exec.CommandContext(t.Context(), "python", "-c", "import deltalake, pyarrow").Run() != nil {
		t.Skip("needs a python on PATH that has deltalake and pyarrow")
	}
	command := exec.CommandContext(t.Context(), "python", append([]string{"testdata/other_engine.py"}, args...)...) //nolint:gosec // the test's own folders
	command.Stderr = os.Stderr
	return command
}

// otherReader returns a check of what the deltalake package answers about a table.
func otherReader(t *testing.T) func(f *fixture, query, want string) {
	t.Helper()
	server := otherEngine(t, "serve")
	queries, answers := must(server.StdinPipe())(t), bufio.NewReader(must(server.StdoutPipe())(t))
	must(0, server.Start())(t)
	t.Cleanup(func() { _ = server.Wait() })
	return func(f *fixture, query, want string) {
		t.Helper()
		must(fmt.Fprintf(queries, "%s\t%s\n", f.folder, query))(t)
		if got := strings.TrimSuffix(must(answers.ReadString('\n'))(t), "\n"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", query, got, want)
		}
	}
}

func TestOtherEngineReadsOurTable(t *testing.T) {
	want := otherReader(t)
	m := metadata(t, "id int, p string, day timestamp, name string, at timestamp, local timestamp_ntz, x double, kg decimal(20,2), "+
		"wait interval second, s struct<a: array<int>, m: map<string, date>>", "p", "day")
	m.Buckets, m.BucketBy, m.Columns[0].NotNull, m.Columns[3].Default = 2, []string{"id"}, true, "'none'"
	f := on(t, files.Local{}, t.TempDir()).create(m)
	insert := func(how string, id int, p string) {
		f.run(fmt.Sprintf("INSERT %s $t SELECT %d, %s, TIMESTAMP'2031-01-02 03:04:05.5', repeat('z', 40), TIMESTAMP'2031-01-01 00:00:00.0019', "+
			"TIMESTAMP_NTZ'2031-01-01 00:00:00', 1.5, 2.25, INTERVAL '2' SECOND, struct(array(1), map('k', DATE'2031-01-01'))", how, id, p))
	}
	insert("INTO", 0, "'gone'")
	want(f, "SELECT * FROM t WHERE name > repeat('z', 39) AND at > '2031-01-01T00:00:00.0015Z'", "0|gone|2031-01-02 03:04:05.500000+00:00|"+strings.Repeat("z", 40)+
		"|2031-01-01 00:00:00.001900+00:00|2031-01-01 00:00:00|1.5|2.25|2000000|{'a': [1], 'm': [('k', datetime.date(2031, 1, 1))]}")
	insert("OVERWRITE", 1, "'a b/c%20+é:'")
	insert("INTO", 2, "NULL")
	insert("INTO", 3, "''")
	insert("INTO", 4, "'d'")
	const pairs = "SELECT id, nullif(p, '') FROM t ORDER BY id"
	want(f, pairs, "1|a b/c%20+é:;2|None;3|None;4|d")
	f.run("DELETE FROM $t WHERE id = 2", "UPDATE $t SET id = 5 WHERE id = 4")
	want(f, pairs, "1|a b/c%20+é:;3|None;5|d")
	insert("INTO", 5, "'d'")
	f.run("OPTIMIZE $t")
	insert("INTO", 6, "NULL")
	f.removeCommits(9)
	want(f, pairs, "1|a b/c%20+é:;3|None;5|d;5|d;6|None")

	f.check(otherEngine(t, "append", f.folder).Run())
	f.want("SELECT sum(id) FROM $t", "40")
	f.reopened().want("SELECT sum(id) FROM $t WHERE wait = INTERVAL '2' SECOND", "40")
}

func TestOtherEngineReadsItsTableAfterUs(t *testing.T) {
	want := otherReader(t)
	f := harvest(t)
	f.run("INSERT INTO $t SELECT id + 10, * EXCEPT (id) FROM $t", "DELETE FROM $t WHERE id = 3", "OPTIMIZE $t")
	want(f, "SELECT id, site FROM t ORDER BY id", "1|x/y=%1:+é;2|None;11|x/y=%1:+é;12|None;13|a b")
}
