// Package columnar holds tables in memory as compressed columns with statistics. It serves CACHE TABLE.
// Integers are stored as bit-packed offsets from their segment's minimum, and repetitive strings as
// a dictionary with packed codes. Everything is on the Go heap and free of pointers, so a table
// simply lasts for as long as a query reads it.
package columnar

import (
	"context"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Table is rows that never change. A [Builder] makes it.
type Table struct {
	schema   types.Schema
	segments []*segment
	rows     int64
	stats    []catalog.ColumnStats
}

// segment is a split.
type segment struct {
	rows    int
	columns []*column
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return t.schema }

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() int64 { return t.rows }

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(column int) catalog.ColumnStats { return t.stats[column] }

// Splits implements [catalog.Table].
func (t *Table) Splits(_ context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	var splits []catalog.Split
	for i, s := range t.segments {
		if !slices.ContainsFunc(predicates, func(p catalog.Predicate) bool { return !p.MayHold(s.columns[p.Column].stats, int64(s.rows)) }) {
			splits = append(splits, catalog.Split{Index: i})
		}
	}
	return splits, nil
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &reader{table: t, options: options, decoders: make([]decoder, len(options.Columns))}
}

type reader struct {
	table    *Table
	options  catalog.ReadOptions
	segment  *segment
	from, to int // the current batch
	decoders []decoder
}

func (r *reader) Open(_ context.Context, split catalog.Split) error {
	r.segment, r.to = r.table.segments[split.Index], 0
	return nil
}

func (r *reader) Next(context.Context) (int, error) {
	r.from, r.to = r.to, min(r.to+r.options.BatchRows, r.segment.rows)
	return r.to - r.from, nil
}

func (r *reader) Column(i int, rows []int32) (*vector.Vector, error) {
	return r.decoders[i].decode(r.segment.columns[r.options.Columns[i]], r.from, r.to, rows), nil
}

func (r *reader) Close() error { return nil }
