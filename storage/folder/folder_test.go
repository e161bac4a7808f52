package folder_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/faultfs"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/folder"
	"github.com/glintsql/glint/storage/parquet"
)

var (
	format = folder.Format{
		Open: func(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
			return parquet.Open(ctx, list, d.Options, d.Schema, nil)
		},
		Encoding: func(d catalog.Descriptor) (files.Encoding, error) { return parquet.NewEncoding(d.Schema, d.Options) },
	}
	schema    = types.Schema{{Name: "tens", Type: types.Int}, {Name: "n", Type: types.Int}}
	overwrite = catalog.WriteMode{Overwrite: true}
	dynamic   = catalog.WriteMode{Overwrite: true, Dynamic: true}
)

// numbers is a table of numbers, partitioned by their tens.
type numbers struct {
	*testing.T
	system files.Writable
	path   string
}

func (n numbers) descriptor() catalog.Descriptor {
	return catalog.Descriptor{Format: "parquet", Paths: []string{n.path}, Schema: schema, Layout: catalog.Layout{Partition: []int{0}}, Folder: true}
}

func (n numbers) open() (*folder.Table, error) {
	return folder.Open(n.Context(), n.system, format, n.descriptor())
}

func (n numbers) must(err error) {
	if n.Helper(); err != nil {
		n.Fatal(err)
	}
}

// stage begins a write of ascending values.
func stage(ctx context.Context, table catalog.Writable, mode catalog.WriteMode, values ...int32) (catalog.Write, error) {
	w, err := table.BeginWrite(ctx, mode)
	if err != nil {
		return nil, err
	}
	tens := make([]int32, len(values))
	for i, value := range values {
		tens[i] = value / 10
	}
	writer, err := w.NewWriter(ctx, 0, nil)
	if err == nil {
		err = writer.Write(ctx, &vector.Batch{Rows: len(values), Columns: []*vector.Vector{vector.Of(types.Int, tens...), vector.Of(types.Int, values...)}})
	}
	if err == nil {
		err = writer.Close(ctx)
	}
	return w, err
}

func writeTo(ctx context.Context, table catalog.Writable, mode catalog.WriteMode, values ...int32) error {
	w, err := stage(ctx, table, mode, values...)
	if err == nil {
		err = w.Commit(ctx)
	}
	if err != nil && w != nil {
		_ = w.Abort(ctx)
	}
	return err
}

func (n numbers) write(mode catalog.WriteMode, values ...int32) error {
	table, err := n.open()
	if err != nil {
		return err
	}
	return writeTo(n.Context(), table, mode, values...)
}

func read(ctx context.Context, table catalog.Table) (values []int32, err error) {
	splits, err := table.Splits(ctx, nil)
	reader := table.NewReader(catalog.ReadOptions{Columns: []int{table.Schema().Index("n")}, BatchRows: 1000})
	for _, split := range splits {
		var column *vector.Vector
		if err = reader.Open(ctx, split); err == nil {
			_, err = reader.Next(ctx)
		}
		if err == nil {
			column, err = reader.Column(0, nil)
		}
		if err != nil {
			break
		}
		values = append(values, vector.Values[int32](column.Flat())...)
	}
	slices.Sort(values)
	return values, errors.Join(err, reader.Close())
}

func (n numbers) rows() []int32 {
	n.Helper()
	table, err := n.open()
	n.must(err)
	values, err := read(n.Context(), table)
	n.must(err)
	return values
}

func (n numbers) want(want ...int32) {
	if n.Helper(); !slices.Equal(n.rows(), want) {
		n.Errorf("the table holds %v, want %v", n.rows(), want)
	}
}

func (n numbers) wantClass(err error, class sqlerr.Class) {
	if n.Helper(); sqlerr.ClassOf(err) != class {
		n.Errorf("got %v, want %s", err, class)
	}
}

func TestOverwritesGoByValues(t *testing.T) {
	n := numbers{t, files.Local{}, t.TempDir()}
	n.must(n.write(catalog.WriteMode{}, 1, 11, 21, 31))
	n.must(os.Rename(filepath.Join(n.path, "tens=1"), filepath.Join(n.path, "TENS=01")))
	n.must(n.write(dynamic, 12, 41))
	n.want(1, 12, 21, 31, 41)
	n.must(n.write(catalog.WriteMode{Overwrite: true, Partition: []catalog.Predicate{{Values: vector.Of[int32](types.Int, 2)}}}))
	n.must(n.write(dynamic))
	n.want(1, 12, 31, 41)
	n.must(n.write(overwrite, 55))
	n.want(55)
	if entries, _ := os.ReadDir(n.path); len(entries) != 2 {
		t.Errorf("the folder holds %v, want its journal and one partition", entries)
	}
}

// A crash may come during a write, and again while a reader is finishing it. Every way of naming the files must see it through.
func TestReadersFinishACrashedCommit(t *testing.T) {
	for at, fired := 1, true; fired; at++ {
		for _, path := range []string{"top/t", "top/t/tens=1", "top/t/*/*.parquet", "top/*/tens={1,2}", "top"} {
			memory := new(files.Memory)
			faulty := faultfs.New(memory)
			n := numbers{t, faulty, "top/t"}
			n.must(n.write(overwrite, 10, 20))
			faulty.Arm(faultfs.Crash, at)
			writeErr := n.write(overwrite, 11, 21)
			fired = faulty.Fired()
			faulty.Arm(faultfs.Crash, 1+at%12)
			_, _ = n.open()

			table, err := folder.Open(t.Context(), memory, format, catalog.Descriptor{Paths: []string{path}, Options: map[string]string{"recursiveFileLookup": "true"}})
			n.must(err)
			got, err := read(t.Context(), table)
			n.must(err)
			want := []int32{11, 21}
			if writeErr != nil && !strings.Contains(writeErr.Error(), "committed") || writeErr != nil && slices.Contains(got, 10) {
				want = []int32{10, 20}
			}
			if strings.HasSuffix(path, "=1") {
				want = want[:1]
			}
			if !slices.Equal(got, want) {
				t.Fatalf("after a crash at operation %d, which gave %v, %s holds %v", at, writeErr, path, got)
			}
		}
	}
}

func TestAnOverwriteDoesNotUndoALaterWrite(t *testing.T) {
	n := numbers{t, new(files.Memory), "t"}
	n.must(n.write(overwrite, 1))
	earlier, err := n.open()
	n.must(err)
	n.must(n.write(catalog.WriteMode{}, 11))
	n.wantClass(writeTo(t.Context(), earlier, overwrite, 2), sqlerr.ConcurrentWrite)
	n.wantClass(writeTo(t.Context(), earlier, dynamic, 12), sqlerr.ConcurrentWrite)
	n.must(writeTo(t.Context(), earlier, dynamic, 3))
	n.must(writeTo(t.Context(), earlier, catalog.WriteMode{}, 13))
	n.want(3, 11, 13)
}

func TestConcurrentWritersAndReaders(t *testing.T) {
	for _, mode := range []catalog.WriteMode{{}, overwrite} {
		n := numbers{t, files.Local{}, t.TempDir()}
		n.must(n.write(mode, 0, 10, 20))
		var group sync.WaitGroup
		for writer := range int32(4) {
			group.Go(func() {
				for range 8 {
					table, err := n.open()
					if err == nil && len(table.Files(nil))%3 != 0 || err == nil && mode.Overwrite && len(table.Files(nil)) != 3 {
						t.Errorf("a reader saw %d files", len(table.Files(nil)))
					}
					if err == nil {
						err = writeTo(t.Context(), table, mode, writer, 10+writer, 20+writer)
					}
					if err != nil && (!mode.Overwrite || !errors.Is(err, sqlerr.ConcurrentWrite)) {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		if got := n.rows(); mode.Overwrite {
			n.want(got[0], 10+got[0], 20+got[0])
		} else if len(got) != 3*(1+4*8) {
			t.Errorf("the appends left %d rows", len(got))
		}
	}
}

func TestOverwriteSparesWhatIsNotData(t *testing.T) {
	for _, c := range []struct {
		other, target string
		want          sqlerr.Class
	}{
		{"out/photos/cat.jpg", "out", ""},
		{"out/.git/config", "out", ""},
		{"out/_notes", "out", ""},
		{"out/thesis.docx", "out", sqlerr.UnsupportedOverwrite},
		{"out/tens=1/notes.txt", "out", sqlerr.UnsupportedOverwrite},
		{"out/tens=1/_delta_log/0.json", "out", sqlerr.UnsupportedOverwrite},
		{"out/a.parquet", "out/a.parquet", sqlerr.UnsupportedInsert},
		{"out/a.parquet", "ou*", sqlerr.UnsupportedInsert},
		{"out/a.parquet", "{out,in}", sqlerr.UnsupportedInsert},
		{"out/_delta_log/0.json", "out", sqlerr.UnsupportedInsert},
		{"out/_delta_log/0.json", "out/day=1", sqlerr.UnsupportedInsert},
		{"out/_delta_log/0.json", "out/_delta_log", sqlerr.UnsupportedInsert},
	} {
		n := numbers{t, new(files.Memory), c.target}
		n.must(n.system.Put(t.Context(), c.other, []byte("precious")))
		table, err := folder.Target(n.system, format, n.descriptor())
		n.must(err)
		if err := writeTo(t.Context(), table, overwrite, 1); sqlerr.ClassOf(err) != c.want {
			t.Errorf("overwriting %s beside %s gave %v, want %q", c.target, c.other, err, c.want)
		}
		_, err = n.system.Stat(t.Context(), c.other)
		n.must(err)
	}
}

func TestOverwriteStaysWithinItsFolder(t *testing.T) {
	n, other := numbers{t, files.Local{}, t.TempDir()}, numbers{t, files.Local{}, t.TempDir()}
	n.must(other.write(overwrite, 11))
	if err := os.Symlink(filepath.Join(other.path, "tens=1"), filepath.Join(n.path, "tens=1")); err != nil {
		t.Skip(err)
	}
	n.want(11)
	n.wantClass(n.write(overwrite, 1), sqlerr.UnsupportedOverwrite)
	other.want(11)
}

func TestDamagedJournalsAreRefused(t *testing.T) {
	for record, want := range map[string]sqlerr.Class{
		`{"format":1,"remove":[{"path":"../a"}]}`: sqlerr.FailedReadFile,
		`{"format":1,"add":["part-lost"]}`:        sqlerr.TaskWriteFailed,
		`{"format":2}`:                            sqlerr.UnsupportedFeature,
		`{"form`:                                  sqlerr.FailedReadFile,
	} {
		n := numbers{t, new(files.Memory), "t"}
		n.must(n.system.Put(t.Context(), fmt.Sprintf("t/_glint/%020d.json", 1), []byte(record)))
		_, err := n.open()
		n.wantClass(err, want)
	}
}

func TestOverwriteSweepsOldLeftovers(t *testing.T) {
	n := numbers{t, files.Local{}, t.TempDir()}
	n.must(n.write(overwrite, 1))
	table, err := n.open()
	n.must(err)
	_, err = stage(t.Context(), table, overwrite, 11)
	n.must(err)
	running, err := stage(t.Context(), table, catalog.WriteMode{}, 21)
	n.must(err)
	leftovers, _ := filepath.Glob(filepath.Join(n.path, "tens=1", ".part-*"))
	records, _ := filepath.Glob(filepath.Join(n.path, "_glint", "*"))
	old := slices.Concat(leftovers, records)
	for _, path := range old {
		n.must(os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -8)))
	}
	n.must(n.write(overwrite, 2))
	n.must(running.Commit(t.Context()))
	n.want(2, 21)
	if len(old) != 2 || slices.ContainsFunc(old, func(path string) bool { _, err := os.Stat(path); return err == nil }) {
		t.Errorf("not all of %v are gone", old)
	}
}

func TestBadLayoutsAndOptionsAreRefused(t *testing.T) {
	for _, c := range []struct {
		file, option, value string
		want                sqlerr.Class
	}{
		{"t/stray.parquet", "", "", sqlerr.ConflictingPartitionColumnNames},
		{"t/stray.txt", "pathGlobFilter", "*.{parquet,pq}", ""},
		{"t/tens=2/ones=1/a", "", "", sqlerr.ConflictingPartitionColumnNames},
		{"t/tens=two/a", "", "", sqlerr.InvalidPartitionValue},
		{"t/_SUCCESS", "basePath", "elsewhere", sqlerr.InvalidOptions},
		{"t/_SUCCESS", "basePat", "t", sqlerr.InvalidOptions},
		{"t/_SUCCESS", "pathGlobFilter", "[", sqlerr.InvalidOptions},
		{"t/_SUCCESS", "recursiveFileLookup", "true", sqlerr.InvalidOptions},
		{"t/_SUCCESS", "maxRecordsPerFile", "many", sqlerr.InvalidOptions},
	} {
		n := numbers{t, new(files.Memory), "t"}
		n.must(errors.Join(n.write(overwrite, 1), n.system.Put(t.Context(), c.file, nil)))
		d := n.descriptor()
		if c.option != "" {
			d.Options = map[string]string{c.option: c.value}
		}
		if _, err := folder.Open(t.Context(), n.system, format, d); sqlerr.ClassOf(err) != c.want {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

// caseless puts new files in directories whose names are in lower case.
type caseless struct{ *files.Memory }

func (c caseless) Create(ctx context.Context, path string) (io.WriteCloser, error) {
	return c.Memory.Create(ctx, strings.ToLower(path))
}

func TestValuesThatDirectoriesWouldChangeAreRefused(t *testing.T) {
	n := numbers{t, caseless{new(files.Memory)}, "t"}
	for _, value := range []*vector.Vector{
		vector.OfText(types.String, "Upper"),
		vector.OfText(types.String, "__HIVE_DEFAULT_PARTITION__"),
		vector.Of(types.Timestamp, time.Date(2031, 10, 26, 1, 30, 0, 0, time.UTC).UnixMicro()), // the second 02:30 in Berlin
	} {
		d := n.descriptor()
		d.Schema, d.TimeZone = types.Schema{{Name: "k", Type: value.Type()}, schema[1]}, "Europe/Berlin"
		table, err := folder.Target(n.system, format, d)
		n.must(err)
		w, err := table.BeginWrite(t.Context(), catalog.WriteMode{})
		n.must(err)
		writer, err := w.NewWriter(t.Context(), 0, nil)
		n.must(err)
		n.must(writer.Write(t.Context(), &vector.Batch{Rows: 1, Columns: []*vector.Vector{value, vector.Of[int32](types.Int, 1)}}))
		if err = writer.Close(t.Context()); err == nil {
			err = w.Commit(t.Context())
		}
		n.wantClass(err, sqlerr.InvalidPartitionValue)
	}
}
