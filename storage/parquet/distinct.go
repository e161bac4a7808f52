package parquet

import (
	"context"
	"math"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// sample is the number of values, and of different ones, in one row group. Both are zero if that is unknown.
type sample struct {
	values, distinct float64
	stats            catalog.ColumnStats
}

// estimateDistinct estimates the different values of a column from one row group and the column's range.
func (t *Table) estimateDistinct(column int, whole summary) int64 {
	if whole.isEmpty() {
		return 0
	}
	values := float64(whole.rows - max(whole.Nulls, 0))
	limit, known := values, false
	if whole.Min != nil && whole.Max != nil && whole.Min.Layout().IsInteger() && whole.Max.Layout().IsInteger() {
		limit, known = min(limit, float64(whole.Max.Int64(0))-float64(whole.Min.Int64(0))+1), true
	}
	switch s := t.sampleColumn(column); {
	case s.distinct == 0 && !known:
		return catalog.Unknown
	case s.distinct == 0:
	case !whole.overlaps, s.isPartial(whole): // each row group has values of its own
		limit = min(limit, s.distinct*values/s.values)
	default:
		limit = s.population(limit)
	}
	return int64(max(1, math.Round(limit)))
}

// isPartial reports whether a sample of many values misses an end of the column's range. Its values then
// repeat because they come in runs, and not because there are no others.
func (s sample) isPartial(whole summary) bool {
	const many = 1000
	differ := func(a, b *vector.Vector) bool {
		return a != nil && b != nil && a.Type() == b.Type() && vector.Compare(a, 0, b, 0) != 0
	}
	return s.distinct > many && (differ(s.stats.Min, whole.Min) || differ(s.stats.Max, whole.Max))
}

// population returns the number, up to limit, of equally likely values that would give the sample.
func (s sample) population(limit float64) float64 {
	low, high := min(s.distinct, limit), limit
	for high > 1.001*low {
		if size := math.Sqrt(low * high); -size*math.Expm1(-s.values/size) < s.distinct {
			low = size
		} else {
			high = size
		}
	}
	return low
}

// sampleColumn samples the first row group that has values in the column.
func (t *Table) sampleColumn(column int) sample {
	for _, f := range t.files {
		n := f.columns[column]
		if n == nil || n.leaf == nil {
			continue
		}
		stats := f.leafStats(n)
		for i, group := range stats.groups {
			if values := f.groups[i].NumRows - max(group.Nulls, 0); values > 0 {
				stats.sampleOnce.Do(func() {
					distinct := group.Distinct
					if distinct == catalog.Unknown {
						distinct = f.dictionarySize(n.leaf, i)
					}
					stats.sample = sample{float64(values), float64(min(distinct, values)), group}
				})
				return stats.sample
			}
		}
	}
	return sample{}
}

// dictionarySize returns the entries of a chunk's dictionary if that covers all its pages, or else
// zero. It reads one page header. A fault in that is left for the scan to report.
func (f *file) dictionarySize(l *leaf, group int) int64 {
	meta := f.groups[group].Columns[l.index].MetaData
	fellBack := func(s *format.PageEncodingStats) bool {
		return s.PageType != format.PageType_DICTIONARY_PAGE && !isCoded(s.Encoding)
	}
	if meta == nil || !slices.ContainsFunc(meta.Encodings, isCoded) || slices.ContainsFunc(meta.EncodingStats, fellBack) {
		return 0
	}
	handle, err := f.Open(context.Background())
	if err != nil {
		return 0
	}
	defer func() { _ = handle.Close() }()
	c := newChunk(new(arena))
	if c.open(handle, f.footer, group, l) != nil || c.nextPage() != nil || c.page.DictionaryPageHeader == nil {
		return 0
	}
	return int64(max(c.page.DictionaryPageHeader.NumValues, 0))
}
