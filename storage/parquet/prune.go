package parquet

import (
	"context"
	"errors"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// rowRange is some rows of a row group.
type rowRange struct{ from, to int64 }

// pruner finds the rows of one file that its Bloom filters and page index leave possible.
type pruner struct {
	*file
	schema     types.Schema
	predicates []catalog.Predicate

	probes                  []bloomProbe
	filters, places, bounds window
	views                   [2]vector.Vector
}

// lazyFile opens a file when it is first read.
type lazyFile struct {
	open   func() (files.Handle, error)
	handle files.Handle
}

func (l *lazyFile) ReadAt(buf []byte, offset int64) (int, error) {
	if l.handle == nil {
		handle, err := l.open()
		if err != nil {
			return 0, err
		}
		l.handle = handle
	}
	return l.handle.ReadAt(buf, offset)
}

// prunedSplits returns the splits of the parts of some row groups in which the predicates may hold.
func (f *file) prunedSplits(ctx context.Context, schema types.Schema, predicates []catalog.Predicate, groups []int) (splits []catalog.Split, err error) {
	source, memory := &lazyFile{open: func() (files.Handle, error) { return f.Open(ctx) }}, new(arena)
	defer func() {
		if source.handle != nil {
			err = errors.Join(err, source.handle.Close())
		}
	}()
	p := &pruner{file: f, schema: schema, predicates: predicates, probes: f.bloomProbes(schema, predicates, memory)}
	p.filters, p.places, p.bounds = newWindow(bloomReadAhead, memory), newWindow(readAhead, memory), newWindow(readAhead, memory)
	for _, w := range []*window{&p.filters, &p.places, &p.bounds} {
		w.aim(source, f.dataEnd)
	}
	for _, group := range groups {
		if err := checkCanceled(ctx, f.Path); err != nil {
			return nil, err
		}
		ranges, err := p.possibleRows(group)
		if err != nil {
			return nil, err
		}
		splits = f.appendSplits(splits, group, ranges...)
	}
	return splits, nil
}

func (p *pruner) possibleRows(group int) ([]rowRange, error) {
	for i := range p.probes {
		if absent, err := p.probes[i].rulesOut(&p.filters, p.groups[group]); absent || err != nil {
			return nil, err
		}
	}
	var excluded []rowRange
	for _, predicate := range p.predicates {
		if !p.indexMayHelp(predicate, p.schema, group) {
			continue
		}
		pages, err := p.excludedPages(predicate, group)
		if err != nil {
			return nil, err
		}
		excluded = append(excluded, pages...)
	}
	return complement(excluded, p.groups[group].NumRows), nil
}

// mayPrune reports, from the footer alone, whether it is worth looking at a row group's filters and indexes.
func (f *file) mayPrune(schema types.Schema, predicates []catalog.Predicate, group int) bool {
	return slices.ContainsFunc(predicates, func(p catalog.Predicate) bool {
		n := f.columns[p.Column]
		return f.indexMayHelp(p, schema, group) || suitsBloom(p, n, schema[p.Column].Type) && bloomOffset(f.groups[group], n.leaf) != 0
	})
}

// negations has, for an inequality, the one that holds for the other values.
var negations = map[catalog.Op]catalog.Op{
	catalog.Less: catalog.GreaterOrEqual, catalog.LessOrEqual: catalog.Greater,
	catalog.Greater: catalog.LessOrEqual, catalog.GreaterOrEqual: catalog.Less, catalog.IsNotNull: catalog.IsNull,
}

// indexMayHelp reports whether a predicate's chunk has an index of several pages, and rows that may fail it.
func (f *file) indexMayHelp(p catalog.Predicate, schema types.Schema, group int) bool {
	n := f.columns[p.Column]
	if n == nil || n.leaf == nil || n.leaf.refusal != nil {
		return false
	}
	column := f.groups[group].Columns[n.leaf.index]
	if column.ColumnIndexOffset == nil || column.MetaData == nil || dataPages(column.MetaData) == 1 {
		return false
	}
	negation, negatable := negations[p.Op]
	p.Op = negation
	return !negatable || p.MayHold(f.groupStats(p.Column, schema[p.Column].Type, group), f.groups[group].NumRows)
}

func (p *pruner) excludedPages(predicate catalog.Predicate, group int) (excluded []rowRange, _ error) {
	n := p.columns[predicate.Column]
	places, err := p.pagePlaces(&p.places, n, group)
	if places == nil {
		return nil, err
	}
	stats, err := p.pageStats(&p.bounds, n, group, places)
	if err != nil {
		return nil, err
	}
	for i := range stats.nulls {
		page := rowRange{places[i].row, places[i+1].row}
		if !predicate.MayHold(widenStats(stats.page(i, &p.views), n.typ, p.schema[predicate.Column].Type), page.to-page.from) {
			excluded = append(excluded, page)
		}
	}
	return excluded, nil
}

// complement returns, in order, the rows that none of the excluded ranges has.
func complement(excluded []rowRange, rows int64) (left []rowRange) {
	slices.SortFunc(excluded, func(a, b rowRange) int { return int(a.from - b.from) })
	at := int64(0)
	for _, r := range append(excluded, rowRange{rows, rows}) {
		if r.from > at {
			left = append(left, rowRange{at, r.from})
		}
		at = max(at, r.to)
	}
	return left
}
