package parquet

import (
	"context"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
)

const (
	// splitRows is the size of the splits that a much larger row group is cut into.
	splitRows = 128 << 10
	// smallChunk is the size up to which it costs little if several readers each decompress a whole chunk.
	smallChunk = 256 << 10
)

// Splits returns the row groups that their statistics do not rule out, the large ones in parts.
// A split's Index is that of its row group, and its Offset and Length are rows within that.
func (t *Table) Splits(_ context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	var splits []catalog.Split
	for _, f := range t.files {
		for i, group := range f.groups {
			rulesOut := func(p catalog.Predicate) bool {
				return !p.MayHold(f.groupStats(p.Column, t.schema[p.Column].Type, i), group.NumRows)
			}
			if group.NumRows == 0 || slices.ContainsFunc(predicates, rulesOut) {
				continue
			}
			parts := countParts(group)
			size := (group.NumRows-1)/parts + 1
			for part := range parts {
				splits = append(splits, catalog.Split{Path: f.Path, Index: i, Offset: part * size, Length: min(size, group.NumRows-part*size)})
			}
		}
	}
	return splits, nil
}

// countParts returns how many splits to make of a row group, so that a file of one or two still keeps
// all threads busy. Each reader must be able to find its rows by page headers, and share few pages.
func countParts(group *format.RowGroup) int64 {
	const pagesPerPart, mostParts = 2, 64
	parts := min(group.NumRows/splitRows, mostParts)
	if parts < 2 {
		return 1
	}
	for _, column := range group.Columns {
		switch meta := column.MetaData; {
		case meta == nil || meta.NumValues != group.NumRows:
			return 1
		case meta.TotalUncompressedSize > smallChunk:
			parts = min(parts, dataPages(meta)/pagesPerPart)
		}
	}
	return max(parts, 1)
}

// dataPages returns the number of a chunk's data pages, or zero if the writer has not recorded it.
func dataPages(meta *format.ColumnMetaData) (pages int64) {
	for _, stats := range meta.EncodingStats {
		if stats.PageType != format.PageType_DICTIONARY_PAGE {
			pages += int64(stats.Count)
		}
	}
	return pages
}
