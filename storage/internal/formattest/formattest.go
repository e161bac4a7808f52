// Package formattest writes and reads files in memory, for the tests of the formats.
package formattest

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// Path is that of the file that [List] makes of its first content.
const Path = "/in/part-0"

// Open opens files as a table.
type Open func(context.Context, []files.File, catalog.Descriptor) (catalog.Table, error)

// List returns files of the given contents, whose names end in extension.
func List(tb testing.TB, extension string, contents ...[]byte) []files.File {
	tb.Helper()
	system := &files.Memory{}
	for i, content := range contents {
		if err := system.Put(tb.Context(), fmt.Sprintf("/in/part-%d%s", i, extension), content); err != nil {
			tb.Fatal(err)
		}
	}
	list, err := files.List(tb.Context(), system, "/in")
	if err != nil {
		tb.Fatal(err)
	}
	return list
}

// Write returns a file of some batches.
func Write(tb testing.TB, e files.Encoding, batches ...*vector.Batch) []byte {
	tb.Helper()
	var out bytes.Buffer
	encoder, err := e.NewEncoder(&out, nil)
	for i := 0; i < len(batches) && err == nil; i++ {
		err = encoder.Write(batches[i])
	}
	if err != nil || encoder.Close() != nil {
		tb.Fatalf("writing failed: %v", err)
	}
	return out.Bytes()
}

// Scan calls visit with each batch of some columns. One reader takes all the splits.
func Scan(ctx context.Context, table catalog.Table, columns []int, batchRows int, visit func(*vector.Batch)) error {
	splits, err := table.Splits(ctx, nil)
	reader := table.NewReader(catalog.ReadOptions{Columns: columns, BatchRows: batchRows})
	defer func() { _ = reader.Close() }()
	batch := vector.Batch{Columns: make([]*vector.Vector, len(columns))}
	for ; len(splits) > 0 && err == nil; splits = splits[1:] {
		for err = reader.Open(ctx, splits[0]); err == nil; {
			if batch.Rows, err = reader.Next(ctx); batch.Rows == 0 {
				break
			}
			for i := 0; i < len(columns) && err == nil; i++ {
				batch.Columns[i], err = reader.Column(i, nil)
			}
			if err == nil {
				visit(&batch)
			}
		}
	}
	return err
}

// All returns the positions of all of a table's columns.
func All(table catalog.Table) []int {
	columns := make([]int, len(table.Schema()))
	for k := range columns {
		columns[k] = k
	}
	return columns
}

// Rows shows the rows of a batch as [vectortest.Tuple] does.
func Rows(batch *vector.Batch) (rows []string) {
	for i := range batch.Rows {
		rows = append(rows, vectortest.Tuple(batch.Columns, i))
	}
	return rows
}

// Read opens files and shows all their rows.
func (open Open) Read(ctx context.Context, list []files.File, d catalog.Descriptor) (rows []string, _ error) {
	table, err := open(ctx, list, d)
	if err != nil {
		return nil, err
	}
	err = Scan(ctx, table, All(table), 37, func(batch *vector.Batch) { rows = append(rows, Rows(batch)...) })
	return rows, err
}

// Random returns a schema of some of the given types, and batches of it.
func Random(r *rand.Rand, from []types.Type, mostRows int) (schema types.Schema, batches []*vector.Batch) {
	for k := range 2 + r.IntN(5) {
		schema = append(schema, types.Field{Name: fmt.Sprint("c", k), Type: from[r.IntN(len(from))]})
	}
	for range 1 + r.IntN(4) {
		batch := &vector.Batch{Rows: r.IntN(mostRows)}
		for _, f := range schema {
			batch.Columns = append(batch.Columns, vectortest.Random(r, f.Type, batch.Rows, 1000))
		}
		batches = append(batches, batch)
	}
	return schema, batches
}

// RoundTrip checks that random tables of some types read back as they were written, under each set of options.
func (open Open) RoundTrip(t *testing.T, encode func(catalog.Descriptor) (files.Encoding, error), from []types.Type, options ...map[string]string) {
	t.Helper()
	for seed := range 30 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		schema, batches := Random(r, from, []int{3, 100, 100, 100, 6000}[r.IntN(5)])
		d := catalog.Descriptor{Schema: schema, Options: options[seed%len(options)]}
		e, err := encode(d)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var want []string
		for _, batch := range batches {
			want = append(want, Rows(batch)...)
		}
		got, err := open.Read(t.Context(), List(t, e.Extension, Write(t, e, batches...)), d)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d, %v: read %d rows of %d, or other ones: %v", seed, d, len(got), len(want), err)
		}
	}
}

// Survive reads any bytes as a file, and checks that an error is classed and, unless it is about the schema as a whole, names the file.
func (open Open) Survive(t *testing.T, content []byte, d catalog.Descriptor) error {
	t.Helper()
	table, err := open(t.Context(), List(t, "", content), d)
	if err == nil {
		err = Scan(t.Context(), table, All(table), 1024, func(batch *vector.Batch) {
			for _, v := range batch.Columns {
				v.Clone() // which follows every span and code
			}
		})
	}
	switch class := sqlerr.ClassOf(err); {
	case err == nil, class == sqlerr.UnableToInferSchema, class == sqlerr.ColumnAlreadyExists:
	case class == "", class == sqlerr.Internal, !strings.Contains(err.Error(), Path):
		t.Fatalf("the error lacks a class or the file's name: %v", err)
	}
	return err
}

// Damage cuts a file at every length and changes each of its bytes. It returns the lengths that read with no error.
func (open Open) Damage(t *testing.T, content []byte) (readable []int) {
	t.Helper()
	for at := range content {
		if open.Survive(t, content[:at], catalog.Descriptor{}) == nil {
			readable = append(readable, at)
		}
		for _, flip := range []byte{0x01, 0x7f, 0xff} {
			changed := slices.Clone(content)
			changed[at] ^= flip
			_ = open.Survive(t, changed, catalog.Descriptor{})
		}
	}
	return readable
}
