package csv

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/textfile"
)

type reader struct {
	table   *Table
	options catalog.ReadOptions
	scan    scanner
	file    *file
	report  func(error) error // turns a fault in the file into an error for the user

	pending, batch []record // the window's rows after the batch, and the batch's
	selected       []record
	malformed      []bool
	converters     []*converter // by column, made when first needed
	cells, checked *vector.Vector
	values         []*vector.Vector // for each of options.Columns
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	newVector := func() *vector.Vector { return vector.NewIn(options.Allocator, types.String, 0) }
	r := &reader{table: t, options: options, converters: make([]*converter, len(t.schema)), cells: newVector(), checked: newVector()}
	r.scan.allocator = options.Allocator
	for range options.Columns {
		r.values = append(r.values, newVector())
	}
	return r
}

// Open implements [catalog.Reader].
func (r *reader) Open(ctx context.Context, split catalog.Split) error {
	f := r.table.byPath[split.Path]
	if f == nil {
		return sqlerr.FailedReadFile.New("cannot read %s: it is not one of the table's files", split.Path)
	}
	r.file, r.pending = f, nil
	r.report = func(err error) error { return f.Report(ctx, err) }
	return r.scan.open(ctx, f.Source, f.dialect, split.Offset, split.Offset+split.Length)
}

// Next implements [catalog.Reader].
func (r *reader) Next(ctx context.Context) (int, error) {
	for len(r.pending) == 0 {
		more, err := r.scan.next(ctx)
		if err != nil {
			return 0, r.report(err)
		}
		if !more {
			return 0, nil
		}
		var first *textfile.Fault
		if r.pending, first = r.file.layout.rows(&r.scan, r.table.mode); first != nil {
			return 0, r.report(first)
		}
		if r.table.mode == textfile.DropMalformed && r.table.isDeclared {
			r.dropMisfits()
		}
	}
	// Batches of even size leave no short one at the window's end.
	batches := (len(r.pending)-1)/r.options.BatchRows + 1
	rows := (len(r.pending)-1)/batches + 1
	r.batch, r.pending = r.pending[:rows], r.pending[rows:]
	return rows, nil
}

func (r *reader) dropMisfits() {
	kept := r.pending[:0]
	for i, isMalformed := range r.findMalformed(r.pending) {
		if !isMalformed {
			kept = append(kept, r.pending[i])
		}
	}
	r.pending = kept
}

// findMalformed converts every column, so that its answer does not depend on which a query reads.
func (r *reader) findMalformed(records []record) []bool {
	r.malformed = slices.Grow(r.malformed[:0], len(records))[:len(records)]
	for i, record := range records {
		r.malformed[i] = !r.file.fits(&r.scan, record)
	}
	for column, field := range r.table.schema {
		if field.Type != types.String {
			for _, i := range r.read(r.checked, column, records) {
				r.malformed[i] = true
			}
		}
	}
	return r.malformed
}

// Column implements [catalog.Reader].
func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	column, v, records := r.options.Columns[i], r.values[i], r.batch
	if rows != nil {
		r.selected = r.selected[:0]
		for _, row := range rows {
			r.selected = append(r.selected, r.batch[row])
		}
		records = r.selected
	}
	misfits := r.read(v, column, records)
	if len(misfits) > 0 && r.table.mode == textfile.FailFast {
		field := r.table.schema[column]
		return nil, r.report(textfile.NewFault(r.scan.offsetOf(records[misfits[0]]), "column `%s`: %s cannot be read as %s%s",
			field.Name, textfile.Excerpt(r.cells.Text(misfits[0])), field.Type, advice(field.Type)))
	}
	return v, nil
}

func advice(t types.Type) string {
	if t.IsDatetime() {
		return "; see the options `dateFormat`, `timestampFormat`, `nullValue`, `header` and `mode`"
	}
	return "; see the options `nullValue`, `header` and `mode`"
}

// read makes v a column's values in some records, and returns the positions of those that do not fit its type.
func (r *reader) read(v *vector.Vector, column int, records []record) (misfits []int) {
	t, k := r.table.schema[column].Type, r.file.field(column)
	switch {
	case column == r.table.corrupt && r.table.mode == textfile.Permissive:
		v.Reset(t, len(records))
		for i, isMalformed := range r.findMalformed(records) {
			if isMalformed {
				v.SetText(i, r.scan.line(records[i]))
			} else {
				v.SetNull(i)
			}
		}
	case k == absent:
		v.Reset(t, len(records))
		for i := range records {
			v.SetNull(i)
		}
	case t == types.String:
		r.scan.cells(v, records, k, r.table.options)
	case t == types.Binary:
		r.scan.cells(r.cells, records, k, r.table.options)
		v.Reset(t, len(records))
		v.AddNulls(r.cells.Nulls())
		for i := range records {
			v.SetBytes(i, r.cells.Bytes(i))
		}
	default:
		if r.converters[column] == nil {
			r.converters[column], _ = newConverter(r.table.formats[column], r.table.options) // Open made one too
		}
		r.scan.cells(r.cells, records, k, r.table.options)
		return r.converters[column].convert(v, r.cells, r.file.separator)
	}
	return nil
}

// Close implements [catalog.Reader].
func (r *reader) Close() error {
	r.scan.close()
	vector.Free(r.scan.allocator, r.scan.buffer)
	r.scan.buffer = nil
	for _, v := range append(r.values, r.cells, r.checked) {
		v.Release()
	}
	return nil
}
