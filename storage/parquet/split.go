package parquet

import (
	"context"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
)

const (
	// splitRows is the size of the splits that a much larger row group is cut into.
	splitRows = 128 << 10
	mostParts = 64
	// smallChunk is the size up to which it costs little if several readers each decompress a whole chunk.
	smallChunk = 256 << 10
)

// Splits returns the rows that statistics, Bloom filters and page indexes do not rule out, by row group and
// the large ones in parts. A split's Index is that of its row group, and its Offset and Length are rows within that.
func (t *Table) Splits(ctx context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	splits, groups := make([][]catalog.Split, len(t.files)), make([][]int, len(t.files))
	var indexed []int
	for i, f := range t.files {
		groups[i] = f.possibleGroups(t.schema, predicates)
		if slices.ContainsFunc(groups[i], func(group int) bool { return f.mayPrune(t.schema, predicates, group) }) {
			indexed = append(indexed, i)
			continue
		}
		for _, group := range groups[i] {
			splits[i] = f.appendSplits(splits[i], group, rowRange{0, f.groups[group].NumRows})
		}
	}
	err := inParallel(ctx, indexed, func(ctx context.Context, i int) (err error) {
		if splits[i], err = t.files[i].prunedSplits(ctx, t.schema, predicates, groups[i]); err != nil {
			return readError(t.files[i].Path, err)
		}
		return nil
	})
	return slices.Concat(splits...), err
}

// possibleGroups returns the row groups that their statistics do not rule out.
func (f *file) possibleGroups(schema types.Schema, predicates []catalog.Predicate) (possible []int) {
	for i, group := range f.groups {
		rulesOut := func(p catalog.Predicate) bool {
			return !p.MayHold(f.groupStats(p.Column, schema[p.Column].Type, i), group.NumRows)
		}
		if group.NumRows > 0 && !slices.ContainsFunc(predicates, rulesOut) {
			possible = append(possible, i)
		}
	}
	return possible
}

// appendSplits adds splits that cover ascending ranges of a row group. Each costs its reader a start on
// the chunks, so ranges that lie close are joined, and all are where lists must be gone through from the start.
func (f *file) appendSplits(splits []catalog.Split, index int, ranges ...rowRange) []catalog.Split {
	group := f.groups[index]
	most, gap := (group.NumRows-1)/countParts(group)+1, group.NumRows/mostParts
	if len(ranges) > 1 && slices.ContainsFunc(group.Columns, func(c *format.ColumnChunk) bool { return !isFlat(c, group) }) {
		gap = group.NumRows
	}
	for len(ranges) > 0 {
		r := ranges[0]
		for ranges = ranges[1:]; len(ranges) > 0 && ranges[0].from-r.to < gap; ranges = ranges[1:] {
			r.to = ranges[0].to
		}
		for r.from < r.to {
			length := min(most, r.to-r.from)
			splits = append(splits, catalog.Split{Path: f.Path, Index: index, Offset: r.from, Length: length})
			r.from += length
		}
	}
	return splits
}

// isFlat reports whether a chunk has one entry for each row.
func isFlat(c *format.ColumnChunk, group *format.RowGroup) bool {
	return c.MetaData != nil && c.MetaData.NumValues == group.NumRows
}

// countParts returns how many splits to make of a row group, so that a file of one or two still keeps
// all threads busy. Each reader must be able to find its rows by page headers, and share few pages.
func countParts(group *format.RowGroup) int64 {
	const pagesPerPart = 2
	parts := min(group.NumRows/splitRows, mostParts)
	if parts < 2 {
		return 1
	}
	for _, column := range group.Columns {
		switch meta := column.MetaData; {
		case !isFlat(column, group):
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
