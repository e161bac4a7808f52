package json

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// maxCells bounds the rows of a batch that has many columns.
const maxCells = 1 << 18

type reader struct {
	table  *Table
	cursor cursor
	report func(error) error // turns a fault in the file into an error for the user

	locator  *jsonvalue.Locator
	columns  []column // those that are located
	asked    []int    // for each of the options' columns, its place in columns or absent
	capacity int      // the most rows of a batch
	cells    []jsonvalue.Cell

	lines                []vector.Span // of each record of the batch
	malformed            []bool
	kept                 []int32 // the records that are rows, or nil if all are
	corrupt, corruptView vector.Vector

	buffer, picked []int32
	selected       []jsonvalue.Cell
}

type column struct {
	types.Field
	decoder *jsonvalue.ColumnDecoder
	cells   []jsonvalue.Cell
	// isChecked says that every value is converted, because one that does not fit makes its record malformed.
	isChecked bool
	isAsked   bool
	values    *vector.Vector
	view      vector.Vector
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	r := &reader{table: t, asked: slices.Repeat([]int{absent}, len(options.Columns))}
	r.cursor.lines.Allocator = options.Allocator
	var names []string
	for k, field := range t.schema {
		i, isChecked := slices.Index(options.Columns, k), t.isDeclared && field.Type != types.String
		if k == t.corrupt || i < 0 && !isChecked {
			continue
		}
		if i >= 0 {
			r.asked[i] = len(r.columns)
		}
		decoder, _ := t.newDecoder(field.Type) // Open made one too
		r.columns = append(r.columns, column{Field: field, decoder: decoder, isChecked: isChecked, isAsked: i >= 0, values: vector.NewIn(options.Allocator, field.Type, 0)})
		names = append(names, field.Name)
	}
	r.locator, r.capacity = jsonvalue.NewLocator(names), min(options.BatchRows, max(maxCells/max(len(names), 1), 1))
	r.cells = make([]jsonvalue.Cell, (len(names)+1)*r.stride())
	return r
}

// stride is the distance between two columns' cells. It is odd, which keeps them in different sets of the CPU's cache.
func (r *reader) stride() int { return (r.capacity + 8) | 1 }

// Open implements [catalog.Reader].
func (r *reader) Open(ctx context.Context, split catalog.Split) error {
	f := r.table.byPath[split.Path]
	if f == nil || split.Index >= len(f.parts) {
		return sqlerr.FailedReadFile.New("cannot read %s: it is not one of the table's files", split.Path)
	}
	r.report = func(err error) error { return f.Report(ctx, err) }
	if err := r.cursor.open(ctx, r.table.options, f, f.parts[split.Index]); err != nil {
		return f.Fail(err)
	}
	return nil
}

// Next implements [catalog.Reader].
func (r *reader) Next(ctx context.Context) (int, error) {
	for {
		if r.locate(); len(r.lines) == 0 {
			if more, err := r.cursor.fill(ctx); err != nil {
				return 0, r.report(err)
			} else if !more {
				return 0, nil
			}
		} else if rows, err := r.check(); rows > 0 || err != nil {
			return rows, err
		}
	}
}

// locate finds the cells of the window's next records.
func (r *reader) locate() {
	c, stride := &r.cursor, r.stride()
	for k := range r.columns {
		clear(r.cells[k*stride:][:len(r.lines)+1]) // the last may be of a record that was not whole
	}
	r.lines, r.malformed = r.lines[:0], r.malformed[:0]
	for len(r.lines) < r.capacity {
		at := c.next()
		if at == record {
			r.locator.Locate(&c.scan, r.cells[len(r.lines):], stride)
		}
		if at == nothing {
			break
		} else if at == malformed || c.confirm() {
			r.lines, r.malformed = append(r.lines, c.line), append(r.malformed, at == malformed)
		}
	}
	for k := range r.columns {
		r.columns[k].cells = r.cells[k*stride:][:len(r.lines)]
	}
}

// check deals with the batch's malformed records, and returns how many rows it has.
func (r *reader) check() (rows int, err error) {
	var first *column
	var misfit jsonvalue.Misfit
	for k := range r.columns {
		if c := &r.columns[k]; c.isChecked && (c.isAsked || !c.decoder.SurelyFit(c.cells)) {
			for _, m := range c.decoder.Decode(c.values, r.cursor.lines.Bytes, c.cells) {
				if r.malformed[m.Row] = true; first == nil || m.At < misfit.At {
					first, misfit = c, m
				}
			}
		}
	}
	r.kept = nil
	switch mode := r.table.options.mode; {
	case mode == textfile.FailFast && first != nil:
		return 0, r.misfitError(first, misfit)
	case mode == textfile.DropMalformed && slices.Contains(r.malformed, true):
		r.buffer = r.buffer[:0]
		for i, isMalformed := range r.malformed {
			if !isMalformed {
				r.buffer = append(r.buffer, int32(i))
			}
		}
		r.kept = r.buffer
		return len(r.kept), nil
	}
	return len(r.lines), nil
}

func (r *reader) misfitError(c *column, m jsonvalue.Misfit) error {
	scan, text := jsonvalue.Scanner{Syntax: r.cursor.scan.Syntax}, r.cursor.lines.Text()[m.At:]
	scan.Reset(text)
	scan.Next()
	scan.Skip()
	end, _ := scan.Position()
	advice := "the option `mode`"
	if m.Type.IsDatetime() {
		advice = "the options `dateFormat`, `timestampFormat` and `mode`"
	}
	return r.report(r.cursor.faultAt(m.At, "column `%s`: %s cannot be read as %s; see %s", c.Name, textfile.Shorten(text[:end]), m.Type, advice))
}

// Column implements [catalog.Reader].
func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	if r.asked[i] == absent {
		return r.corruptRecords(rows), nil
	}
	c := &r.columns[r.asked[i]]
	if c.isChecked {
		if r.kept == nil {
			return files.Select(&c.view, c.values, rows), nil
		}
		c.view.Gather(c.values, r.pick(rows))
		return &c.view, nil
	}
	cells := c.cells
	if rows = r.pick(rows); rows != nil {
		r.selected = r.selected[:0]
		for _, row := range rows {
			r.selected = append(r.selected, cells[row])
		}
		cells = r.selected
	}
	if misfits := c.decoder.Decode(c.values, r.cursor.lines.Bytes, cells); len(misfits) > 0 {
		return nil, r.misfitError(c, misfits[0])
	}
	return c.values, nil
}

// pick returns the records that are the given rows, with nil for all. It is valid until the next call.
func (r *reader) pick(rows []int32) []int32 {
	switch {
	case rows == nil:
		return r.kept
	case r.kept == nil:
		return rows
	}
	r.picked = slices.Grow(r.picked[:0], len(rows)+1)
	for _, row := range rows {
		r.picked = append(r.picked, r.kept[row])
	}
	return r.picked
}

func (r *reader) corruptRecords(rows []int32) *vector.Vector {
	r.corrupt.Reset(types.String, len(r.lines))
	r.corrupt.BorrowHeap(r.cursor.lines.Bytes)
	copy(r.corrupt.Spans(), r.lines)
	for i, isMalformed := range r.malformed {
		r.corrupt.MutableNulls()[i] = !isMalformed
	}
	return files.Select(&r.corruptView, &r.corrupt, rows)
}

// Close implements [catalog.Reader].
func (r *reader) Close() error {
	r.cursor.lines.Close()
	for k := range r.columns {
		r.columns[k].values.Release()
	}
	return nil
}
