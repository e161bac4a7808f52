// Package store holds the rows that one stage leaves for others, in their order.
package store

import (
	"cmp"
	"slices"
	"sync"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

// segmentRows is the size at which a worker starts new vectors instead of growing its old ones.
const segmentRows = 64 << 10

// Store is a sink that keeps some columns of its input.
type Store struct {
	columns   []plan.Column
	positions []int // of the columns in the input
	allocator vector.Allocator

	mu     sync.Mutex
	chunks []chunk
	rows   int
}

// chunk is one batch, as a stretch of a worker's segment.
type chunk struct {
	segment  []*vector.Vector
	split    int
	from, to int
	// bounds is set by a shuffle: partition p is the rows from from+bounds[p] up to from+bounds[p+1].
	bounds []int32
}

// New returns a store of the columns, which are at the positions of its input.
func New(a vector.Allocator, columns []plan.Column, positions []int) *Store {
	return &Store{columns: columns, positions: positions, allocator: a}
}

// Rows returns the number of rows, once the writers are done.
func (s *Store) Rows() int { return s.rows }

// size returns the bytes that the rows take.
func (s *Store) size() (bytes int) {
	for _, c := range s.chunks {
		for i := 0; c.from == 0 && i < len(c.segment); i++ {
			bytes += c.segment[i].Size()
		}
	}
	return bytes
}

// NewWriter implements [pipeline.Sink].
func (s *Store) NewWriter(w *pipeline.Worker) pipeline.Operator {
	writer := &writer{store: s, worker: w}
	return pipeline.OperatorFunc(func(in *vector.Batch, _ pipeline.Emit) error {
		writer.write(in, nil, nil)
		return nil
	})
}

type writer struct {
	store   *Store
	worker  *pipeline.Worker
	segment []*vector.Vector
	rows    int // in segment
}

// write adds a batch, with its rows in the given order if that is not nil.
func (w *writer) write(in *vector.Batch, order, bounds []int32) {
	s := w.store
	if full := w.rows+in.Rows > segmentRows; w.segment == nil || full {
		capacity := 0
		if full {
			capacity = segmentRows
		}
		w.segment, w.rows = s.newVectors(capacity), 0
	}
	for i, position := range s.positions {
		if order == nil {
			w.segment[i].Append(in.Columns[position])
		} else {
			w.segment[i].AppendRows(in.Columns[position], order)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chunks = append(s.chunks, chunk{w.segment, w.worker.Task.Split, w.rows, w.rows + in.Rows, bounds})
	s.rows += in.Rows
	w.rows += in.Rows
}

// newVectors returns an empty vector for each column, with room for capacity rows.
func (s *Store) newVectors(capacity int) []*vector.Vector {
	vectors := make([]*vector.Vector, len(s.columns))
	for i, c := range s.columns {
		vectors[i] = vector.NewIn(s.allocator, c.Type, 0)
		vectors[i].Reserve(capacity)
	}
	return vectors
}

// Seal puts the rows in order. It is called once, after the writers are done.
func (s *Store) Seal() {
	slices.SortStableFunc(s.chunks, func(a, b chunk) int { return cmp.Compare(a.split, b.split) })
}

// Trim keeps only the rows from up to to of a sealed store.
func (s *Store) Trim(from, to int64) {
	kept, at := s.chunks[:0], int64(0)
	s.rows = 0
	for _, c := range s.chunks {
		size := int64(c.to - c.from)
		if lo, hi := max(from-at, 0), min(to-at, size); lo < hi {
			c.from, c.to = c.from+int(lo), c.from+int(hi)
			kept, s.rows = append(kept, c), s.rows+int(hi-lo)
		}
		at += size
	}
	s.chunks = kept
}

// Concat empties a sealed store into one flat vector for each column.
func (s *Store) Concat(q *pipeline.Query) ([]*vector.Vector, error) {
	runs := s.runs(segmentRows)
	s.chunks = nil
	if len(runs) == 1 && runs[0].from == 0 && len(s.columns) > 0 && runs[0].segment[0].Len() == s.rows {
		return runs[0].segment, nil
	}
	columns := make([]*vector.Vector, len(s.columns))
	return columns, q.Each(len(columns), s.rows, func(w *pipeline.Worker, i int) error {
		columns[i] = vector.NewIn(s.allocator, s.columns[i].Type, 0)
		columns[i].Reserve(s.rows)
		for _, run := range runs {
			if err := w.Check(); err != nil {
				return err
			}
			columns[i].AppendRange(run.segment[i], run.from, run.to)
		}
		for _, run := range runs {
			run.segment[i].Release()
		}
		return nil
	})
}

func sameSegment(a, b []*vector.Vector) bool {
	return len(a) == len(b) && (len(a) == 0 || a[0] == b[0])
}

// runs returns the chunks, with neighbours in a segment joined up to the given size.
func (s *Store) runs(size int) []chunk {
	var runs []chunk
	for _, c := range s.chunks {
		if n := len(runs); n > 0 && runs[n-1].to == c.from && c.to-runs[n-1].from <= size && sameSegment(runs[n-1].segment, c.segment) {
			runs[n-1].to = c.to
		} else {
			runs = append(runs, c)
		}
	}
	return runs
}
