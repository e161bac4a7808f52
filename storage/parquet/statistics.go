package parquet

import (
	"math"
	"strings"
	"sync"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/evolve"
)

var unknownStats = catalog.ColumnStats{Nulls: catalog.Unknown, Distinct: catalog.Unknown}

// leafStats is what a footer says of a column of primitive values, decoded on first use.
type leafStats struct {
	once   sync.Once
	groups []catalog.ColumnStats
	whole  summary

	sampleOnce sync.Once
	sample     sample

	indexOnce sync.Once
	indexes   []chunkIndex // by row group
}

// summary describes a number of rows. It is empty if they hold no values.
type summary struct {
	catalog.ColumnStats
	rows int64
	// overlaps is false if the parts that it sums up are known to have their values in ascending ranges.
	overlaps bool
}

func (s summary) isEmpty() bool { return s.Nulls == s.rows }

// add includes the rows that follow.
func (s *summary) add(more summary) {
	switch {
	case more.isEmpty():
	case s.isEmpty():
		s.Min, s.Max = more.Min, more.Max
	default:
		s.overlaps = s.overlaps || s.Max == nil || more.Min == nil || vector.Compare(s.Max, 0, more.Min, 0) > 0
		s.Min, s.Max = outermost(s.Min, more.Min, -1), outermost(s.Max, more.Max, 1)
	}
	if s.Nulls == catalog.Unknown || more.Nulls == catalog.Unknown {
		s.Nulls = catalog.Unknown
	} else {
		s.Nulls += more.Nulls
	}
	s.rows, s.overlaps = s.rows+more.rows, s.overlaps || more.overlaps
}

// outermost returns the bound that lies further to a side, or nil if either is not known.
func outermost(a, b *vector.Vector, side int) *vector.Vector {
	switch {
	case a == nil || b == nil:
		return nil
	case vector.Compare(a, 0, b, 0)*side > 0:
		return a
	default:
		return b
	}
}

// RowCount implements [catalog.Measured].
func (t *Table) RowCount() int64 {
	var rows int64
	for _, f := range t.files {
		rows += f.rows
	}
	return rows
}

// ColumnStats implements [catalog.Measured].
func (t *Table) ColumnStats(column int) catalog.ColumnStats {
	var whole summary
	for _, f := range t.files {
		part := summary{ColumnStats: unknownStats, rows: f.rows}
		if n := f.columns[column]; n == nil || f.rows == 0 {
			part.Nulls = f.rows
		} else if n.leaf != nil {
			part = f.leafStats(n).whole
			part.ColumnStats = widenStats(part.ColumnStats, n.typ, t.schema[column].Type)
		}
		whole.add(part)
	}
	whole.Distinct = t.estimateDistinct(column, whole)
	return whole.ColumnStats
}

// groupStats describes a column of the table, which has type t, in one of the file's row groups.
func (f *file) groupStats(column int, t types.Type, group int) catalog.ColumnStats {
	switch n := f.columns[column]; {
	case n == nil:
		return catalog.ColumnStats{Nulls: f.groups[group].NumRows}
	case n.leaf == nil:
		return unknownStats
	default:
		return widenStats(f.leafStats(n).groups[group], n.typ, t)
	}
}

func widenStats(stats catalog.ColumnStats, from, to types.Type) catalog.ColumnStats {
	if from == to {
		return stats
	}
	widen, ok := evolve.Widening(from, to)
	if !ok {
		return unknownStats
	}
	stats.Min, stats.Max = convertBound(stats.Min, to, widen), convertBound(stats.Max, to, widen)
	return stats
}

func convertBound(bound *vector.Vector, to types.Type, convert conversion) *vector.Vector {
	if bound == nil {
		return nil
	}
	converted, err := step{to, convert, new(vector.Vector)}.apply(bound)
	if err != nil {
		return nil
	}
	return converted
}

func (f *footer) leafStats(n *node) *leafStats {
	s := &f.stats[n.leaf.index]
	s.once.Do(func() {
		s.groups = make([]catalog.ColumnStats, len(f.groups))
		for i, group := range f.groups {
			var stored *format.Statistics
			if meta := group.Columns[n.leaf.index].MetaData; meta != nil {
				stored = meta.Statistics
			}
			s.groups[i] = f.decodeStats(n, stored, group.NumRows)
			s.whole.add(summary{ColumnStats: s.groups[i], rows: group.NumRows})
		}
	})
	return s
}

// decodeStats returns as much as can be relied on of the statistics, which may be nil, of a chunk or a page.
func (f *footer) decodeStats(n *node, stored *format.Statistics, rows int64) catalog.ColumnStats {
	stats, l := unknownStats, n.leaf
	if n.defined == 0 || rows == 0 {
		stats.Nulls = 0
	}
	if stored == nil || l.refusal != nil {
		return stats
	}
	if nulls := stored.NullCount; nulls != nil && n.defined > 0 && 0 <= *nulls && *nulls <= rows {
		stats.Nulls = *nulls
	}
	if stored.GetDistinctCount() > 0 {
		stats.Distinct = stored.GetDistinctCount()
	}
	least, greatest := f.storedBounds(l, stored)
	stats.Min, stats.Max = l.decodeBound(least), l.decodeBound(greatest)
	if l.typ.IsFloating() && f.writer != createdBy {
		// NaN is greater than every number, and other writers leave it out of the statistics. Older ones
		// let it in, and then both bounds may be wrong.
		if isNaN(stats.Min) || isNaN(stats.Max) {
			stats.Min = nil
		}
		stats.Max = nil
	}
	if stats.Min != nil && stats.Max != nil && vector.Compare(stats.Min, 0, stats.Max, 0) > 0 {
		stats.Min, stats.Max = nil, nil
	}
	return stats
}

// storedBounds returns the bounds that were found in the order of the leaf's type, or nil.
func (f *footer) storedBounds(l *leaf, stored *format.Statistics) (least, greatest []byte) {
	switch {
	case l.unordered, l.index < len(f.orders) && f.orders[l.index].TYPE_ORDER == nil:
		return nil, nil
	case l.stored == types.Binary && l.typ.Kind() == types.DecimalKind && strings.HasPrefix(f.writer, "parquet-cpp version"):
		return nil, nil // before it became parquet-cpp-arrow, it misordered these
	case stored.MinValue != nil || stored.MaxValue != nil:
		return stored.MinValue, stored.MaxValue
	case l.stored == types.Binary || l.unsigned:
		return nil, nil // the older fields compare everything as signed, bytes included
	default:
		return stored.Min, stored.Max
	}
}

func (l *leaf) decodeBound(data []byte) *vector.Vector {
	var bound *vector.Vector
	switch {
	case len(data) == 0, l.width > 0 && len(data) != l.width, l.stored == types.Boolean && data[0] > 1:
		return nil
	case l.stored == types.Binary:
		bound = vector.OfText(types.Binary, string(data))
	default:
		bound = vector.New(l.stored, 1)
		copy(bound.Raw(), data)
	}
	if l.typ == l.stored && l.convert == nil {
		return bound
	}
	return convertBound(bound, l.typ, l.convert)
}

func isNaN(bound *vector.Vector) bool {
	switch {
	case bound == nil:
		return false
	case bound.Type() == types.Float:
		return math.IsNaN(float64(vector.Values[float32](bound)[0]))
	default:
		return math.IsNaN(vector.Values[float64](bound)[0])
	}
}
