package store

import (
	"sync"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/sql/vector"
)

// Limited is a sink that stops its input as soon as a store holds the first Rows of it.
type Limited struct {
	Store *Store
	Rows  int64

	mu      sync.Mutex
	total   int64
	bySplit []int64
}

// NewWriter implements [pipeline.Sink].
func (l *Limited) NewWriter(w *pipeline.Worker) pipeline.Operator {
	writer := l.Store.NewWriter(w)
	return pipeline.OperatorFunc(func(in *vector.Batch, emit pipeline.Emit) error {
		if err := writer.Push(in, emit); err != nil {
			return err
		}
		return l.count(w.Task.Split, int64(in.Rows))
	})
}

// count notes rows of a split. If that split and those before it have enough, then whatever the
// earlier ones go on to add, nothing more of this one or of a later one can be among the first.
func (l *Limited) count(split int, rows int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bySplit = append(l.bySplit, make([]int64, max(0, split+1-len(l.bySplit)))...)
	l.bySplit[split] += rows
	l.total += rows
	sofar := l.total
	for _, later := range l.bySplit[split+1:] {
		sofar -= later
	}
	if sofar >= l.Rows {
		return pipeline.ErrEnough
	}
	return nil
}
