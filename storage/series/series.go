// Package series is the table behind range(start, end, step): one bigint column of evenly spaced numbers.
package series

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Format is the format in a series' descriptor.
const Format = "range"

// A series is cut into splits of at least minSplitRows rows, and into at most maxSplits of them.
const (
	minSplitRows = 1 << 17
	maxSplits    = 1 << 12
)

// Table is a series. Row i is start + i*step.
type Table struct {
	start, end, step int64
	rows             int64
}

// New returns the numbers from start up to, but not including, end. A negative step counts down.
func New(start, end, step int64) (*Table, error) {
	if step == 0 {
		return nil, sqlerr.FailedFunctionCall.New("the step of `range` cannot be 0")
	}
	t := &Table{start: start, end: end, step: step}
	span, stride := uint64(end)-uint64(start), uint64(step) // exact even where the signed difference overflows
	if step < 0 {
		span, stride = -span, -stride
	}
	if cmp.Compare(end, start) == cmp.Compare(step, 0) {
		rows := (span-1)/stride + 1
		if rows > math.MaxInt64 {
			return nil, sqlerr.LimitExceeded.New("`range` cannot have more than %d rows", int64(math.MaxInt64))
		}
		t.rows = int64(rows)
	}
	return t, nil
}

// Open returns the series that a descriptor of this package's [Format] describes.
func Open(_ context.Context, d catalog.Descriptor) (catalog.Table, error) {
	var args [3]int64
	for i, key := range [...]string{"start", "end", "step"} {
		var err error
		if args[i], err = strconv.ParseInt(d.Options[key], 10, 64); err != nil {
			return nil, sqlerr.InvalidOptions.New("option %s of a range must be an integer: %w", key, err)
		}
	}
	t, err := New(args[0], args[1], args[2])
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Descriptor implements [catalog.Portable].
func (t *Table) Descriptor() catalog.Descriptor {
	return catalog.Descriptor{Format: Format, Options: map[string]string{
		"start": strconv.FormatInt(t.start, 10), "end": strconv.FormatInt(t.end, 10), "step": strconv.FormatInt(t.step, 10),
	}}
}

// Schema implements [catalog.Table].
func (t *Table) Schema() types.Schema { return types.Schema{{Name: "id", Type: types.BigInt}} }

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() int64 { return t.rows }

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(int) catalog.ColumnStats { return t.stats(0, t.rows) }

func (t *Table) at(row int64) int64 { return t.start + row*t.step }

func (t *Table) stats(offset, rows int64) catalog.ColumnStats {
	if rows == 0 {
		return catalog.ColumnStats{}
	}
	first, last := t.at(offset), t.at(offset+rows-1)
	return catalog.ColumnStats{Min: vector.Of(types.BigInt, min(first, last)), Max: vector.Of(types.BigInt, max(first, last)), Distinct: rows}
}

// Splits implements [catalog.Table].
func (t *Table) Splits(_ context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	var splits []catalog.Split
	size := max(minSplitRows, t.rows/maxSplits+1)
	for index, offset := 0, int64(0); offset < t.rows; index++ {
		rows := min(size, t.rows-offset)
		stats := t.stats(offset, rows)
		if !slices.ContainsFunc(predicates, func(p catalog.Predicate) bool { return !p.MayHold(stats, rows) }) {
			splits = append(splits, catalog.Split{Index: index, Offset: offset, Length: rows})
		}
		offset += rows
	}
	return splits, nil
}

// NewReader implements [catalog.Table].
func (t *Table) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &reader{table: t, batchRows: int64(options.BatchRows)}
}

// reader is at the batch of rows from first up to next, in a split that ends at end.
type reader struct {
	table            *Table
	batchRows        int64
	first, next, end int64
	values           vector.Vector
}

func (r *reader) Open(_ context.Context, split catalog.Split) error {
	r.next, r.end = split.Offset, split.Offset+split.Length
	return nil
}

func (r *reader) Next(context.Context) (int, error) {
	r.first = r.next
	r.next += min(r.batchRows, r.end-r.next)
	return int(r.next - r.first), nil
}

func (r *reader) Column(_ int, rows []int32) (*vector.Vector, error) {
	value, step := r.table.at(r.first), r.table.step
	if rows != nil {
		r.values.Reset(types.BigInt, len(rows))
		out := vector.Values[int64](&r.values)
		for i, row := range rows {
			out[i] = value + int64(row)*step
		}
		return &r.values, nil
	}
	r.values.Reset(types.BigInt, int(r.next-r.first))
	out := vector.Values[int64](&r.values)
	for i := range out {
		out[i] = value
		value += step
	}
	return &r.values, nil
}

func (r *reader) Close() error { return nil }
