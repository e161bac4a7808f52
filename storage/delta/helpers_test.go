package delta_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/delta"
	"github.com/glintsql/glint/storage/files"
)

// fixture is an engine and one table, which "$t" names in its statements.
type fixture struct {
	*testing.T
	engine *glint.Engine
	system files.Writable // as log sees it
	folder string
	name   string
	log    *delta.Log
}

// on returns a new engine for the table in a folder of a file system.
func on(t *testing.T, system files.Writable, folder string) *fixture {
	t.Helper()
	f := &fixture{T: t, system: system, folder: folder, log: new(delta.Cache).Log(system, folder)}
	var config glint.Config
	if _, local := system.(files.Local); !local {
		config.FileSystems, folder = map[string]files.FileSystem{"test": system}, "test://"+folder
	}
	f.engine, f.name = must(glint.Open(config))(t), "delta.`"+folder+"`"
	t.Cleanup(func() { f.engine.Close() })
	return f
}

// newTable returns a table in memory.
func newTable(t *testing.T, columns string, partitionBy ...string) *fixture {
	t.Helper()
	return on(t, new(files.Memory), "t").create(metadata(t, columns, partitionBy...))
}

func metadata(t *testing.T, columns string, partitionBy ...string) delta.Metadata {
	t.Helper()
	m := delta.Metadata{PartitionBy: partitionBy, Properties: map[string]string{}}
	for _, f := range must(sql.ParseSchema(columns))(t) {
		m.Columns = append(m.Columns, delta.Column{Name: f.Name, Type: f.Type})
	}
	return m
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func (f *fixture) check(err error) {
	f.Helper()
	must(0, err)(f)
}

func (f *fixture) create(m delta.Metadata) *fixture {
	f.Helper()
	must(f.log.Create(f.Context(), m))(f)
	return f
}

func (f *fixture) latest() *delta.Table {
	f.Helper()
	return must(f.log.Latest(f.Context()))(f)
}

func (f *fixture) sql(statement string) (*glint.DataFrame, error) {
	return f.engine.SQL(f.Context(), strings.ReplaceAll(statement, "$t", f.name))
}

func (f *fixture) run(statements ...string) {
	f.Helper()
	for _, statement := range statements {
		if _, err := f.sql(statement); err != nil {
			f.Fatalf("%s: %v", statement, err)
		}
	}
}

// query returns a result of one column, with "|" between its rows.
func (f *fixture) query(statement string) (string, error) {
	df, err := f.sql(statement)
	if err != nil {
		return "", err
	}
	values, err := glint.Collect[any](f.Context(), df)
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, "|"), err
}

const allRows = "SELECT CAST(struct(*) AS STRING) FROM $t ORDER BY 1"

func (f *fixture) want(statement, want string) {
	f.Helper()
	if got, err := f.query(statement); got != want || err != nil {
		f.Errorf("%s\n got: %s, %v\nwant: %s", statement, got, err, want)
	}
}

func (f *fixture) refuses(statement string, class sqlerr.Class, words ...string) {
	f.Helper()
	_, err := f.query(statement)
	wantError(f.T, err, class, words...)
}

func wantError(t *testing.T, err error, class sqlerr.Class, words ...string) {
	t.Helper()
	if !errors.Is(err, class) || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(err.Error(), word) }) {
		t.Errorf("got %v, want an error of class %s with %q", err, class, words)
	}
}

// scanned returns the files that a scan of the latest version reads.
func (f *fixture) scanned(predicates ...catalog.Predicate) (paths []string) {
	f.Helper()
	for _, split := range must(f.latest().Splits(f.Context(), predicates))(f) {
		paths = append(paths, split.Path)
	}
	return slices.Compact(paths)
}

func (f *fixture) entry(version int, suffix string) string {
	return files.Join(f.folder, "_delta_log", fmt.Sprintf("%020d.%s", version, suffix))
}

func (f *fixture) read(path string) string {
	f.Helper()
	return string(must(files.ReadAll(f.Context(), f.system, path))(f))
}

func (f *fixture) put(path, content string) {
	f.Helper()
	f.check(f.system.Put(f.Context(), path, []byte(content)))
}

// reopened returns the same table with nothing cached.
func (f *fixture) reopened() *fixture { return on(f.T, f.system, f.folder) }

// pending writes one row of INT columns and leaves the write to be committed.
func (f *fixture) pending(w catalog.Write, row ...int32) catalog.Write {
	f.Helper()
	batch := &vector.Batch{Rows: 1}
	for _, value := range row {
		batch.Columns = append(batch.Columns, vector.Of(types.Int, value))
	}
	writer := must(w.NewWriter(f.Context(), 0, nil))(f)
	f.check(errors.Join(writer.Write(f.Context(), batch), writer.Close(f.Context())))
	return w
}

func equals(column int, value int32) []catalog.Predicate {
	return []catalog.Predicate{{Column: column, Op: catalog.In, Values: vector.Of(types.Int, value)}}
}
