package columnar

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/hyperloglog"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const (
	segmentRows  = 32 << 10
	segmentBytes = 16 << 20
	sketchSize   = 4096
)

// Builder is the [catalog.Write] that makes a table.
type Builder struct {
	schema  types.Schema
	reserve func(bytes int64) error

	mu       sync.Mutex
	tasks    map[int][]*segment
	distinct []hyperloglog.Sketch
	table    *Table
}

// NewBuilder starts a table. It tells reserve the size of each part that it keeps, and stops if that refuses.
func NewBuilder(schema types.Schema, reserve func(bytes int64) error) *Builder {
	return &Builder{schema: schema, reserve: reserve, tasks: map[int][]*segment{}, distinct: newSketches(len(schema))}
}

func newSketches(n int) []hyperloglog.Sketch {
	sketches := make([]hyperloglog.Sketch, n)
	for i := range sketches {
		sketches[i] = make(hyperloglog.Sketch, sketchSize)
	}
	return sketches
}

// Table returns the table, once the write is committed.
func (b *Builder) Table() *Table { return b.table }

// Layout implements [catalog.Write].
func (*Builder) Layout() catalog.Layout { return catalog.Layout{} }

// Abort implements [catalog.Write].
func (*Builder) Abort(context.Context) error { return nil }

// Commit implements [catalog.Write].
func (b *Builder) Commit(context.Context) error {
	t := &Table{schema: b.schema, stats: make([]catalog.ColumnStats, len(b.schema))}
	for _, task := range slices.Sorted(maps.Keys(b.tasks)) {
		t.segments = append(t.segments, b.tasks[task]...)
	}
	for _, s := range t.segments {
		t.rows += int64(s.rows)
		for i, c := range s.columns {
			all := &t.stats[i]
			if all.Nulls += c.stats.Nulls; c.stats.Min == nil {
				continue
			}
			if all.Min == nil || vector.Compare(c.stats.Min, 0, all.Min, 0) < 0 {
				all.Min = c.stats.Min
			}
			if all.Max == nil || vector.Compare(c.stats.Max, 0, all.Max, 0) > 0 {
				all.Max = c.stats.Max
			}
		}
	}
	for i, sketch := range b.distinct {
		t.stats[i].Distinct = min(sketch.Estimate(), t.rows)
	}
	b.table = t
	return nil
}

// NewWriter implements [catalog.Write].
func (b *Builder) NewWriter(_ context.Context, task int, a vector.Allocator) (catalog.Writer, error) {
	w := &writer{builder: b, task: task, distinct: newSketches(len(b.schema))}
	for _, f := range b.schema {
		w.pending = append(w.pending, vector.NewIn(a, f.Type, 0))
	}
	return w, nil
}

type writer struct {
	builder  *Builder
	task     int
	pending  []*vector.Vector
	rows     int
	hashes   []uint64
	segments []*segment
	distinct []hyperloglog.Sketch
}

func (w *writer) Write(_ context.Context, batch *vector.Batch) error {
	size := 0
	for i, column := range batch.Columns {
		w.pending[i].Append(column)
		size += w.pending[i].Size()
	}
	if w.rows += batch.Rows; w.rows < segmentRows && size < segmentBytes {
		return nil
	}
	return w.endSegment()
}

func (w *writer) endSegment() error {
	if w.rows == 0 {
		return nil
	}
	s, size := &segment{rows: w.rows}, 0
	w.hashes, w.rows = scratch.Resize(w.hashes, w.rows), 0
	for i, values := range w.pending {
		values.Narrow()
		vector.Hash(w.hashes, values)
		for _, hash := range w.hashes {
			w.distinct[i].Add(vector.HashInt64(int64(hash))) // mixed again: consecutive integers hash too evenly
		}
		c := encode(values, w.hashes)
		s.columns, size = append(s.columns, c), size+c.size()
		values.Reset(values.Type(), 0)
	}
	w.segments = append(w.segments, s)
	return w.builder.reserve(int64(size))
}

func (w *writer) Close(context.Context) error {
	if err := w.endSegment(); err != nil {
		return err
	}
	b := w.builder
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tasks[w.task] = w.segments
	for i, sketch := range w.distinct {
		b.distinct[i].Merge(sketch)
		w.pending[i].Release()
	}
	return nil
}
