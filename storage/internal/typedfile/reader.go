package typedfile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/evolve"
)

const absent = -1

type reader struct {
	table   *Table
	options catalog.ReadOptions
	file    *File
	handle  files.Handle
	decoder Decoder
	columns []column
	rows    int
	missing vector.Vector
}

type column struct {
	name     string
	decoded  int // its place among the decoder's columns, or absent
	adapt    evolve.Adapter
	selected vector.Vector
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &reader{table: t, options: options, columns: make([]column, len(options.Columns))}
}

// Open implements [catalog.Reader].
func (r *reader) Open(ctx context.Context, split catalog.Split) (err error) {
	f := r.table.byPath[split.Path]
	if f == nil {
		return readError(split.Path, errors.New("it is not one of the table's files"))
	}
	if f != r.file {
		_ = r.Close()
		if err = r.match(f); err != nil {
			return readError(f.Path, err)
		}
		if r.handle, err = f.Open(ctx); err != nil {
			return err
		}
		r.file = f
	}
	if err := r.decoder.Open(r.handle, split); err != nil {
		return readError(f.Path, err)
	}
	return nil
}

// match finds the columns in a file by their names.
func (r *reader) match(f *File) (err error) {
	options := r.options
	options.Columns = nil
	for i, k := range r.options.Columns {
		c, field, stored := &r.columns[i], r.table.schema[k], types.Null
		c.name, c.decoded = field.Name, absent
		if at := evolve.FindField(f.Schema, field.Name, k); at >= 0 {
			if c.decoded, stored = slices.Index(options.Columns, at), f.Schema[at].Type; c.decoded < 0 {
				c.decoded, options.Columns = len(options.Columns), append(options.Columns, at)
			}
		}
		if c.adapt, err = evolve.NewAdapter(stored, field.Type); err != nil {
			return fmt.Errorf("column `%s`: %w", c.name, err)
		}
	}
	r.decoder = f.NewDecoder(options)
	return nil
}

// Next implements [catalog.Reader].
func (r *reader) Next(ctx context.Context) (_ int, err error) {
	if err := ctx.Err(); err != nil {
		return 0, sqlerr.Canceled.New("reading %s: %w", r.file.Path, err)
	}
	if r.rows, err = r.decoder.Next(); err != nil {
		return 0, readError(r.file.Path, err)
	}
	return r.rows, nil
}

// Column implements [catalog.Reader].
func (r *reader) Column(i int, rows []int32) (v *vector.Vector, err error) {
	c := &r.columns[i]
	if v = &r.missing; c.decoded == absent {
		v.Reset(types.Null, r.rows)
	} else {
		v, err = r.decoder.Column(c.decoded)
	}
	if err == nil {
		v, err = c.adapt(files.Select(&c.selected, v, rows))
	}
	if err != nil {
		return nil, readError(r.file.Path, fmt.Errorf("column `%s`: %w", c.name, err))
	}
	return v, nil
}

// Close implements [catalog.Reader].
func (r *reader) Close() error {
	if r.decoder != nil {
		r.decoder.Close()
	}
	if r.file != nil {
		_ = r.handle.Close()
	}
	r.file, r.decoder = nil, nil
	return nil
}
