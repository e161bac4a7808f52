// Package pipeline runs batches from a source through operators into a sink, on as many goroutines
// as there are CPU tokens. It owns scheduling, cancellation, panics and metrics, so operators need not.
package pipeline

import (
	"errors"

	"github.com/glintsql/glint/sql/vector"
)

// Emit passes a batch downstream. The batch is on loan until Emit returns, and may be empty.
type Emit func(*vector.Batch) error

// Source is rows in numbered splits. The order of the rows is that of the splits, and within a split
// that of the batches, whichever worker reads them.
type Source interface {
	Splits() int
	NewReader(w *Worker) (Reader, error)
}

// Reader reads splits for one worker, in ascending order. If it is an io.Closer it is closed at the end.
type Reader interface {
	Read(split int, emit Emit) error
}

// ReaderFunc is a [Reader].
type ReaderFunc func(split int, emit Emit) error

// Read calls f.
func (f ReaderFunc) Read(split int, emit Emit) error { return f(split, emit) }

// Operator transforms batches for one worker, so it needs no locks.
type Operator interface {
	// Push may emit any number of batches. The input is not empty and is on loan: copy what you keep.
	Push(in *vector.Batch, emit Emit) error
}

// OperatorFunc is an [Operator].
type OperatorFunc func(in *vector.Batch, emit Emit) error

// Push calls f.
func (f OperatorFunc) Push(in *vector.Batch, emit Emit) error { return f(in, emit) }

// Flusher is an operator that holds rows back.
type Flusher interface {
	// Flush is called at the end of each split, and once more, with last set, when the worker has no
	// more splits.
	Flush(last bool, emit Emit) error
}

// Sink ends a pipeline. Its workers share it.
type Sink interface {
	// NewWriter returns the operator that takes one worker's rows. It emits nothing.
	NewWriter(w *Worker) Operator
}

// ErrEnough is returned by a sink's writer that wants no more of this split, nor any later one.
var ErrEnough = errors.New("the sink has enough rows")

// Sliced emits a batch of any length in pieces of at most a worker's batch size.
type Sliced struct {
	views []vector.Vector
	out   vector.Batch
}

// Emit emits rows from up to to of the columns.
func (s *Sliced) Emit(w *Worker, columns []*vector.Vector, from, to int, emit Emit) error {
	if len(s.views) != len(columns) {
		s.views, s.out.Columns = Views(len(columns))
	}
	for ; from < to; from += s.out.Rows {
		s.out.Rows = min(w.BatchRows, to-from)
		for i, column := range columns {
			s.views[i].Slice(column, from, from+s.out.Rows)
		}
		if err := emit(&s.out); err != nil {
			return err
		}
	}
	return nil
}

// Selected shows chosen rows and columns of other batches without copying them.
type Selected struct {
	views []vector.Vector
	out   vector.Batch
}

// Of returns the given rows of the columns at the positions. It is valid until the next call.
func (s *Selected) Of(columns []*vector.Vector, positions []int, rows []int32) *vector.Batch {
	if len(s.views) < len(positions) {
		s.views = make([]vector.Vector, len(positions))
	}
	s.out.Rows, s.out.Columns = len(rows), s.out.Columns[:0]
	for i, position := range positions {
		s.views[i].Select(columns[position], rows)
		s.out.Columns = append(s.out.Columns, &s.views[i])
	}
	return &s.out
}

// Subset is like Of for ascending, distinct rows of a batch. If they are all of them, the columns pass as they are.
func (s *Selected) Subset(in *vector.Batch, positions []int, rows []int32) *vector.Batch {
	if len(rows) < in.Rows {
		return s.Of(in.Columns, positions, rows)
	}
	return s.All(in, positions)
}

// All is like Of for all rows of a batch.
func (s *Selected) All(in *vector.Batch, positions []int) *vector.Batch {
	s.out.Rows, s.out.Columns = in.Rows, s.out.Columns[:0]
	for _, position := range positions {
		s.out.Columns = append(s.out.Columns, in.Columns[position])
	}
	return &s.out
}

// Views returns n vectors, and pointers to them.
func Views(n int) ([]vector.Vector, []*vector.Vector) {
	views, pointers := make([]vector.Vector, n), make([]*vector.Vector, n)
	for i := range views {
		pointers[i] = &views[i]
	}
	return views, pointers
}
