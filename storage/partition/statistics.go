package partition

import (
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// bytesPerValue guesses the rows of a file that has not been opened from its size.
const bytesPerValue = 4

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() (rows int64) {
	if m, ok := t.source.Opened.(catalog.Measured); ok {
		return m.RowCount()
	}
	for _, f := range t.source.Files {
		rows += t.estimateRows(f)
	}
	return rows
}

func (t *Table) estimateRows(f File) int64 {
	if f.Rows != catalog.Unknown {
		return f.Rows
	}
	return 1 + f.Size/int64(bytesPerValue*max(1, len(t.source.Schema)-len(f.Values)))
}

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(column int) catalog.ColumnStats {
	unknown := catalog.ColumnStats{Nulls: catalog.Unknown, Distinct: catalog.Unknown}
	if column == len(t.source.Schema) {
		return unknown
	}
	if i := slices.Index(t.source.Layout.Partition, column); i >= 0 {
		return t.partitionStats(i)
	}
	if m, ok := t.source.Opened.(catalog.Measured); ok {
		return m.ColumnStats(column)
	}
	total := catalog.ColumnStats{Distinct: catalog.Unknown}
	for _, f := range t.source.Files {
		if f.Stats == nil {
			return unknown
		}
		stats := f.Stats(column)
		total.Nulls = addCounts(total.Nulls, stats.Nulls)
		widen(&total, stats.Min, stats.Max)
	}
	return total
}

func (t *Table) partitionStats(i int) (total catalog.ColumnStats) {
	hashes := map[uint64]bool{}
	for _, f := range t.source.Files {
		if value := f.Values[i]; !value.IsNull(0) {
			hashes[vector.HashRow(value, 0)] = true
			widen(&total, value, value)
		} else {
			total.Nulls = addCounts(total.Nulls, f.Rows)
		}
	}
	total.Distinct = int64(len(hashes))
	return total
}

func addCounts(a, b int64) int64 {
	if a == catalog.Unknown || b == catalog.Unknown {
		return catalog.Unknown
	}
	return a + b
}

// widen makes the bounds take in low and high, which may be nil.
func widen(stats *catalog.ColumnStats, low, high *vector.Vector) {
	if low != nil && (stats.Min == nil || vector.Compare(low, 0, stats.Min, 0) < 0) {
		stats.Min = low
	}
	if high != nil && (stats.Max == nil || vector.Compare(high, 0, stats.Max, 0) > 0) {
		stats.Max = high
	}
}
