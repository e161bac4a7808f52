package parquet

import (
	"sync/atomic"

	"github.com/apache/thrift/lib/go/thrift"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// A page index only saves work, so one that is damaged counts as absent.

// indexInflation is about how much larger a page index is in memory than in the file.
const indexInflation = 4

// chunkIndex keeps the two halves of the page index of a column outside lists, each from its first use on.
type chunkIndex struct {
	places atomic.Pointer[[]pagePlace]
	stats  atomic.Pointer[pageStats]
}

// pagePlace is where a data page starts, in the file and in its row group.
type pagePlace struct{ offset, row int64 }

// pageStats has a row for each page of a chunk. A bound that is not known is NULL.
type pageStats struct {
	least, greatest *vector.Vector
	nulls           []int64
}

// readIndex reports whether the file has a sound structure at a place that the footer gives.
func readIndex(w *window, s thrift.TStruct, offset int64, size int32) (bool, error) {
	if !w.has(offset, int64(size)) || size > maxFooterSize {
		return false, nil
	}
	data, err := w.fetch(offset, int(size))
	if err != nil {
		return false, err
	}
	_, damage := new(thriftReader).read(s, data)
	return damage == nil, nil
}

// pagePlaces returns the places of a chunk's pages and then the end of its rows, or nil.
func (f *footer) pagePlaces(w *window, n *node, group int) ([]pagePlace, error) {
	kept := &f.chunkIndex(n, group).places
	if places := kept.Load(); places != nil {
		return *places, nil
	}
	var index format.OffsetIndex
	column := f.groups[group].Columns[n.leaf.index]
	found, err := readIndex(w, &index, column.GetOffsetIndexOffset(), column.GetOffsetIndexLength())
	if err != nil {
		return nil, err
	}
	var places []pagePlace
	if found {
		places = checkPlaces(index.PageLocations, f.groups[group].NumRows)
	}
	kept.Store(&places)
	return places, nil
}

func checkPlaces(locations []*format.PageLocation, rows int64) []pagePlace {
	places, last := make([]pagePlace, 0, len(locations)+1), pagePlace{row: -1}
	for _, l := range locations {
		if l.Offset <= last.offset || l.FirstRowIndex <= last.row {
			return nil
		}
		last = pagePlace{l.Offset, l.FirstRowIndex}
		places = append(places, last)
	}
	if len(places) == 0 || places[0].row != 0 || last.row >= rows {
		return nil
	}
	return append(places, pagePlace{row: rows})
}

func (f *footer) chunkIndex(n *node, group int) *chunkIndex {
	s := &f.stats[n.leaf.index]
	s.indexOnce.Do(func() { s.indexes = make([]chunkIndex, len(f.groups)) })
	return &s.indexes[group]
}

// pageStats describes the pages at places, or none of them.
func (f *footer) pageStats(w *window, n *node, group int, places []pagePlace) (*pageStats, error) {
	kept := &f.chunkIndex(n, group).stats
	if stats := kept.Load(); stats != nil {
		return stats, nil
	}
	var index format.ColumnIndex
	column, pages := f.groups[group].Columns[n.leaf.index], len(places)-1
	found, err := readIndex(w, &index, column.GetColumnIndexOffset(), column.GetColumnIndexLength())
	if err != nil {
		return nil, err
	}
	if !found || len(index.NullPages) != pages || len(index.MinValues) != pages || len(index.MaxValues) != pages {
		pages = 0
	}
	stats := &pageStats{least: vector.New(n.typ, 0), greatest: vector.New(n.typ, 0)}
	for i := range pages {
		var stored format.Statistics
		if !index.NullPages[i] {
			stored.MinValue, stored.MaxValue = index.MinValues[i], index.MaxValues[i]
		}
		if len(index.NullCounts) == pages {
			stored.NullCount = &index.NullCounts[i]
		}
		stats.add(f.decodeStats(n, &stored, places[i+1].row-places[i].row))
	}
	kept.Store(stats)
	return stats, nil
}

func (s *pageStats) add(page catalog.ColumnStats) {
	add := func(bounds, bound *vector.Vector) {
		if bound == nil {
			bounds.AppendNull()
		} else {
			bounds.Append(bound)
		}
	}
	add(s.least, page.Min)
	add(s.greatest, page.Max)
	s.nulls = append(s.nulls, page.Nulls)
}

// page describes page i, with views as its bounds.
func (s *pageStats) page(i int, views *[2]vector.Vector) catalog.ColumnStats {
	bound := func(view, bounds *vector.Vector) *vector.Vector {
		if bounds.IsNull(i) {
			return nil
		}
		view.Slice(bounds, i, i+1)
		return view
	}
	return catalog.ColumnStats{Min: bound(&views[0], s.least), Max: bound(&views[1], s.greatest), Nulls: s.nulls[i]}
}
