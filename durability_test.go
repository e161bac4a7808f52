package glint_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

var killRounds = flag.Int("kills", 4, "how often TestKilledWriters kills each kind of table's writers")

// tableKinds has the end of the CREATE TABLE of each way to keep rows, in which $ROOT is a folder.
var tableKinds = map[string]string{"managed": "", "folder": "LOCATION '$ROOT/t'"}

func createTable(t *testing.T, engine *glint.Engine, kind, root string) {
	t.Helper()
	mustSQL(t, engine, "CREATE TABLE t (n BIGINT, p BIGINT) USING parquet PARTITIONED BY (p) "+strings.ReplaceAll(tableKinds[kind], "$ROOT", root))
}

func TestAFaultAtEachFileOperation(t *testing.T) {
	old := []int64{0, 1, 2}
	for statement, written := range map[string][]int64{
		"INSERT INTO t VALUES (7, 0), (8, 5)":             {0, 1, 2, 7, 8},
		"INSERT OVERWRITE t SELECT n + 10, p + 1 FROM t":  {10, 11, 12},
		"INSERT OVERWRITE t PARTITION (p = 0) VALUES (9)": {1, 9},
	} {
		for kind := range tableKinds {
			for _, fault := range faultfs.Faults {
				t.Run(fmt.Sprintf("%s/%s/%s", kind, fault, statement), func(t *testing.T) {
					for at, fired := 1, true; fired; at++ {
						var got []int64
						var err error
						got, fired, err = writeWithFault(t, kind, statement, fault, at)
						// Only after a crash can a write that failed have been committed.
						mayBeNew := err == nil || fault == faultfs.Crash
						if isWhole := mayBeNew && slices.Equal(got, written) || err != nil && slices.Equal(got, old); !isWhole {
							t.Fatalf("a fault at operation %d gave %v, and left %v", at, err, got)
						}
						if err != nil && !errors.Is(err, faultfs.ErrInjected) || errors.Is(err, sqlerr.Internal) {
							t.Errorf("a fault at operation %d gave %v", at, err)
						}
					}
				})
			}
		}
	}
}

// writeWithFault runs a statement on a new table, and returns the rows that another engine then finds.
func writeWithFault(t *testing.T, kind, statement string, fault faultfs.Fault, at int) (rows []int64, fired bool, writeErr error) {
	t.Helper()
	memory := new(files.Memory)
	faulty := faultfs.New(memory)
	open := func(system files.FileSystem) *glint.Engine {
		return newEngine(t, glint.Config{Warehouse: "disk://warehouse", FileSystems: map[string]files.FileSystem{"disk": system}})
	}
	writer, reader := open(faulty), open(memory)
	defer writer.Close()
	defer reader.Close()
	createTable(t, writer, kind, "disk://data")
	mustSQL(t, writer, "INSERT INTO t SELECT id, id % 2 FROM range(3)")
	faulty.Arm(fault, at)
	_, writeErr = writer.SQL(t.Context(), statement)
	rows, err := collect[int64](t, reader, "SELECT n FROM t ORDER BY n")
	if err != nil {
		t.Fatalf("after a fault at operation %d, which gave %v: %v", at, writeErr, err)
	}
	mustSQL(t, reader, "INSERT OVERWRITE t VALUES (99, 0)")
	wantRows(t, reader, []int64{99}, "SELECT n FROM t")
	return rows, faulty.Fired(), writeErr
}

const writerEnv = "GLINT_TEST_WRITER_WAREHOUSE"

// overwriteForever is the child process of TestKilledWriters. It adds one to every row, and prints a line for each commit.
func overwriteForever(t *testing.T, warehouse string) {
	t.Helper()
	engine := newEngine(t, glint.Config{Warehouse: warehouse})
	for start := time.Now(); time.Since(start) < time.Minute; {
		if _, err := engine.SQL(context.Background(), "INSERT OVERWRITE t SELECT n + 1, p FROM t"); err == nil {
			fmt.Println("committed")
		} else if class := sqlerr.ClassOf(err); !strings.Contains(string(class), "CONCURRENT") && class != sqlerr.PathNotFound && class != sqlerr.FailedReadFile {
			fmt.Println(strconv.Quote(err.Error()))
		}
	}
}

// Two processes race to add one to every row until they are killed. No commit may be lost or torn.
func TestKilledWriters(t *testing.T) {
	if warehouse := os.Getenv(writerEnv); warehouse != "" {
		overwriteForever(t, warehouse)
		return
	}
	type state struct{ Rows, Low, High int64 }
	for kind := range tableKinds {
		t.Run(kind, func(t *testing.T) {
			r, root := rand.New(rand.NewPCG(9, 9)), t.TempDir()
			warehouse := filepath.Join(root, "warehouse")
			engine := newEngine(t, glint.Config{Warehouse: warehouse})
			createTable(t, engine, kind, filepath.ToSlash(root))
			mustSQL(t, engine, "INSERT INTO t SELECT 0, id % 8 FROM range(800)")
			var last int64
			for round := range *killRounds {
				commits := killWriters(t, warehouse, time.Duration(r.Int64N(int64(80*time.Millisecond))))
				got, err := collect[state](t, engine, "SELECT count(*) AS rows, min(n) AS low, max(n) AS high FROM t")
				if err != nil {
					t.Fatalf("round %d: %v", round, err)
				}
				// Each writer may have died between a commit and its line.
				if s := got[0]; s.Rows != 800 || s.Low != s.High || s.Low < last+commits || s.Low > last+commits+2 {
					t.Fatalf("round %d: %d commits after %d left %+v", round, commits, last, s)
				}
				last = got[0].Low
			}
		})
	}
}

// killWriters starts two writers, and kills both some time after the first commit. It returns the commits that they told of.
func killWriters(t *testing.T, warehouse string, delay time.Duration) (commits int64) {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = output.Close() }()
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	for range 2 {
		child := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestKilledWriters$") //nolint:gosec // this test's own binary
		child.Env, child.Stdout, child.Stderr = append(os.Environ(), writerEnv+"="+warehouse), input, input
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = child.Wait() }()
	}
	_ = input.Close()
	for lines := bufio.NewScanner(output); lines.Scan(); commits++ {
		if lines.Text() != "committed" {
			t.Errorf("a writer said %s", lines.Text())
		}
		if commits == 0 {
			time.AfterFunc(delay, kill)
		}
	}
	return commits
}
