package exec

import (
	"context"
	"sync"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// maxQueuedBytes is how far the workers may run ahead of the cursor.
	maxQueuedBytes = 32 << 20
	// maxHeadBatches is how many batches the split being read may queue, however full the queue is.
	maxHeadBatches = 2
)

// resultQueue is the sink of the last stage. It copies batches to the Go heap and hands them to
// the cursor in the order of their splits.
type resultQueue struct {
	mu      sync.Mutex
	splits  map[int]*queuedSplit
	head    int // the split that the cursor reads
	bytes   int
	spare   []*vector.Batch
	changed chan struct{} // closed, and replaced, when a waiter should look again; nil if none waits
}

type queuedSplit struct {
	batches []*vector.Batch
	ended   bool
}

func newResultQueue() *resultQueue { return &resultQueue{splits: map[int]*queuedSplit{}} }

func (r *resultQueue) split(n int) *queuedSplit {
	if r.splits[n] == nil {
		r.splits[n] = &queuedSplit{}
	}
	return r.splits[n]
}

// watch returns a channel that is closed at the next change. The caller holds the lock.
func (r *resultQueue) watch() <-chan struct{} {
	if r.changed == nil {
		r.changed = make(chan struct{})
	}
	return r.changed
}

func (r *resultQueue) notify() {
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}

// take returns the next batch, or else a channel that tells when to try again. It takes back the previous one.
func (r *resultQueue) take(previous *vector.Batch) (*vector.Batch, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if previous != nil {
		r.spare = append(r.spare, previous)
	}
	for {
		s := r.split(r.head)
		if len(s.batches) > 0 {
			b := s.batches[0]
			s.batches, r.bytes = s.batches[1:], r.bytes-sizeOf(b)
			r.notify()
			return b, nil
		}
		if !s.ended {
			return nil, r.watch()
		}
		delete(r.splits, r.head)
		r.head++
		r.notify()
	}
}

func sizeOf(b *vector.Batch) int {
	const overhead = 512 // of a batch or a vector
	size := overhead
	for _, column := range b.Columns {
		size += overhead + column.Size()
	}
	return size
}

func (r *resultQueue) NewWriter(w *pipeline.Worker) pipeline.Operator { return resultWriter{r, w} }

type resultWriter struct {
	*resultQueue
	worker *pipeline.Worker
}

func (r resultWriter) Push(in *vector.Batch, _ pipeline.Emit) error {
	for first := 0; first < in.Rows; {
		end := vector.LightRows(in.Columns, first, in.Rows)
		if err := r.enqueue(in, first, end); err != nil {
			return err
		}
		first = end
	}
	return nil
}

func (r resultWriter) enqueue(in *vector.Batch, first, end int) error {
	b, full := r.reserve()
	for ; b == nil; b, full = r.reserve() {
		if err := r.worker.Block(func() error { return wait(r.worker.Context, full) }); err != nil {
			return err
		}
	}
	if b.Rows = end - first; b.Columns == nil {
		_, b.Columns = pipeline.Views(len(in.Columns))
	}
	for i, column := range in.Columns {
		b.Columns[i].Reset(column.Type(), 0)
		b.Columns[i].AppendRange(column, first, end)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.split(r.worker.Task.Split)
	s.batches, r.bytes = append(s.batches, b), r.bytes+sizeOf(b)
	r.notify()
	return nil
}

// reserve returns a batch to fill, or else a channel that tells when to try again.
func (r resultWriter) reserve() (*vector.Batch, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if split := r.worker.Task.Split; r.bytes >= maxQueuedBytes && (split != r.head || len(r.split(split).batches) >= maxHeadBatches) {
		return nil, r.watch()
	}
	if n := len(r.spare); n > 0 {
		b := r.spare[n-1]
		r.spare = r.spare[:n-1]
		return b, nil
	}
	return &vector.Batch{}, nil
}

func (r resultWriter) Flush(last bool, _ pipeline.Emit) error {
	if !last {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.split(r.worker.Task.Split).ended = true
		r.notify()
	}
	return nil
}

func wait(ctx context.Context, changed <-chan struct{}) error {
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
