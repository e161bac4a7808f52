package parquet

import (
	"context"
	"io"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// column reads one of the table's columns from a file.
type column interface {
	// open moves to the start of a row group. It reads nothing.
	open(file io.ReaderAt, f *footer, group int) error
	// readRows returns the given rows, or all if rows is nil, of the n that start at row first of the
	// group. At least one row is wanted, and first is past the rows of all earlier calls.
	readRows(first int64, n int, rows []int32) (*vector.Vector, error)
}

// newColumn reads n as type t, with NULL for the struct fields that used lacks.
func newColumn(n *node, t, used types.Type, memory *arena) (column, error) {
	switch {
	case n == nil:
		return newAbsentColumn(t, memory), nil
	case n.leaf != nil:
		return newFlatColumn(n, t, memory)
	default:
		return newNestedColumn(n, t, used, memory)
	}
}

// reader is a [catalog.Reader]. It keeps its open file and its buffers while its splits are of one file.
type reader struct {
	table   *Table
	options catalog.ReadOptions
	memory  arena

	file    *file
	handle  files.Handle
	columns []column

	group      int
	first, end int64 // the rows of the row group at which the batch starts and the split ends
	rows       int
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &reader{table: t, options: options, memory: arena{allocator: options.Allocator}}
}

func (r *reader) Open(ctx context.Context, split catalog.Split) error {
	f := r.table.byPath[split.Path]
	// A later part of the same row group goes on with the dictionaries and pages that are loaded.
	continues := f == r.file && split.Index == r.group && r.end > 0 && split.Offset >= r.end
	r.first, r.end, r.rows = 0, 0, 0
	if f == nil || split.Index < 0 || split.Index >= len(f.groups) || split.Offset < 0 || split.Length > f.groups[split.Index].NumRows-split.Offset {
		return sqlerr.FailedReadFile.New("cannot read %s: it has changed since the query was planned", split.Path)
	}
	if f != r.file {
		if err := r.openFile(ctx, f); err != nil {
			return err
		}
	}
	for i := 0; i < len(r.columns) && !continues; i++ {
		if err := r.columns[i].open(r.handle, f.footer, split.Index); err != nil {
			return r.columnError(f, i, err)
		}
	}
	r.group, r.first, r.end = split.Index, split.Offset, split.Offset+split.Length
	return nil
}

func (r *reader) openFile(ctx context.Context, f *file) error {
	if err := r.Close(); err != nil {
		return err
	}
	for i, position := range r.options.Columns {
		field := r.table.schema[position]
		used, partly := partNamed(r.options.Parts, field.Name)
		if !partly {
			used = field.Type
		}
		c, err := newColumn(f.columns[position], field.Type, used, &r.memory)
		if err != nil {
			return r.columnError(f, i, err)
		}
		r.columns = append(r.columns, c)
	}
	handle, err := f.Open(ctx)
	if err == nil {
		r.file, r.handle = f, handle
	}
	return err
}

func (r *reader) Next(ctx context.Context) (int, error) {
	r.first += int64(r.rows)
	if r.rows = int(min(r.end-r.first, int64(r.options.BatchRows))); r.rows <= 0 {
		return 0, nil
	}
	return r.rows, checkCanceled(ctx, r.file.Path)
}

func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	switch {
	case len(rows) == r.rows:
		rows = nil
	case rows != nil && len(rows) == 0:
		return vector.New(r.table.schema[r.options.Columns[i]].Type, 0), nil
	}
	values, err := r.columns[i].readRows(r.first, r.rows, rows)
	if err != nil {
		return nil, r.columnError(r.file, i, err)
	}
	return values, nil
}

func (r *reader) columnError(f *file, i int, err error) error {
	return readError(f.Path, columnError(r.table.schema[r.options.Columns[i]].Name, err))
}

func (r *reader) Close() error {
	f, handle := r.file, r.handle
	r.memory.release()
	r.file, r.handle, r.columns = nil, nil, nil
	if handle == nil {
		return nil
	}
	if err := handle.Close(); err != nil {
		return readError(f.Path, err)
	}
	return nil
}
