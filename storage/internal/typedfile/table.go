// Package typedfile makes a table of files that each state their own schema and are decoded a batch at a time.
package typedfile

import (
	"context"
	"errors"
	"io"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/evolve"
	"github.com/glintsql/glint/storage/internal/parallel"
)

// File is what opening a file finds. It is not changed afterwards.
type File struct {
	files.File
	Schema types.Schema
	Rows   int64 // an estimate
	Splits []catalog.Split
	// NewDecoder returns a decoder of the file. The options' columns are positions in the file's own schema.
	NewDecoder func(catalog.ReadOptions) Decoder
}

// Decoder is like a [catalog.Reader] of one open file, whose errors need no class.
type Decoder interface {
	Open(handle files.Handle, split catalog.Split) error
	Next() (rows int, err error)
	Column(i int) (*vector.Vector, error)
	Close()
}

// Opener opens the tables of one format. It is safe for concurrent use.
type Opener struct {
	// Threads is how many files are opened at once. Zero means GOMAXPROCS.
	Threads int
	// Describe reads a file's schema and layout. Its errors need no class.
	Describe func(f files.File, handle files.Handle) (*File, error)

	known files.Cache[*File]
}

// Table is the rows of a list of files. It is a [catalog.Table] and is [catalog.Measured].
type Table struct {
	files.Unmeasured
	schema types.Schema
	files  []*File
	byPath map[string]*File
}

// Open returns the table of some files. With no schema, it has the columns of all of them.
func (o *Opener) Open(ctx context.Context, list []files.File, schema types.Schema) (_ *Table, err error) {
	t := &Table{schema: schema, byPath: map[string]*File{}}
	t.files, err = parallel.Survey(ctx, o.Threads, list, &o.known, "", func(f files.File, _ int) (*File, int64, error) {
		handle, err := f.Open(ctx)
		if err != nil {
			return nil, 0, err
		}
		defer func() { _ = handle.Close() }()
		found, err := o.Describe(f, handle)
		if err != nil {
			return nil, 0, readError(f.Path, err)
		}
		return found, 1024 + 32*int64(len(types.Struct(found.Schema...).String())) + f.Size>>12, nil
	})
	if err != nil {
		return nil, err
	}
	for _, f := range t.files {
		t.byPath[f.Path] = f
	}
	if schema == nil {
		t.schema, err = mergeSchemas(t.files)
	}
	return t, err
}

func mergeSchemas(list []*File) (_ types.Schema, err error) {
	if len(list) == 0 {
		return nil, sqlerr.UnableToInferSchema.New("there is no file to take a schema from; state the columns")
	}
	merged := types.Null
	for _, f := range list {
		if merged, err = evolve.Merge(merged, types.Struct(f.Schema...)); err != nil {
			return nil, sqlerr.CannotMergeSchemas.New("%s does not fit the files before it: %w; state the columns to read the others", f.Path, err)
		}
	}
	return merged.Fields(), nil
}

// readError names the file. It keeps the class that err has, if any.
func readError(path string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file or a part of it is cut short")
	}
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		return e.Class.New("cannot read %s: %s", path, e.Message)
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", path, err)
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// Splits implements [catalog.Table].
func (t *Table) Splits(context.Context, []catalog.Predicate) (splits []catalog.Split, _ error) {
	for _, f := range t.files {
		splits = append(splits, f.Splits...)
	}
	return splits, nil
}

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() (rows int64) {
	for _, f := range t.files {
		rows += f.Rows
	}
	return rows
}
