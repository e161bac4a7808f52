package pipeline

import (
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/glintsql/glint/sql/vector"
)

// Meter counts what one node of a plan has done.
type Meter struct {
	Rows  atomic.Int64 // given out; for a sink, taken in
	Nanos atomic.Int64 // spent in the node itself, over all workers, if the query is profiled
}

// Step is an operator's place in a pipeline.
type Step struct {
	Meter *Meter
	New   func(w *Worker) (Operator, error)
}

// Pipeline is a source and the operators that its rows pass through. The last is a sink's writer.
type Pipeline struct {
	Meter *Meter // the source's
	// Open returns the source. It is called when the pipeline starts, without a token.
	Open  func() (Source, error)
	Steps []Step
}

// Run runs the pipelines in turn, numbering their splits in one sequence, until they end or the
// sink has enough. Workers take one split at a time, or with inRuns a few long runs of them.
func (q *Query) Run(pipelines []Pipeline, inRuns bool) error {
	first := 0
	for _, p := range pipelines {
		source, err := p.Open()
		if err != nil {
			return err
		}
		r := &run{Pipeline: p, source: source, first: first, stride: 1}
		if inRuns {
			r.stride = int64(min(1+(source.Splits()-1)/(runsPerThread*q.Threads), maxRun))
		}
		r.wanted.Store(int64(source.Splits()))
		if err := q.Workers(source.Splits(), r.work); err != nil || r.wanted.Load() < int64(source.Splits()) {
			return err
		}
		first += source.Splits()
	}
	return nil
}

const (
	runsPerThread = 2
	maxRun        = 256
)

// run is one pipeline while it runs.
type run struct {
	Pipeline
	source Source
	first  int          // the stage's number for the source's first split
	stride int64        // how many splits a worker takes at a time
	next   atomic.Int64 // the next split to be read
	wanted atomic.Int64 // the sink wants only the splits before this one
}

func (r *run) work(w *Worker) (err error) {
	split := r.after(w, -1)
	if split >= r.wanted.Load() {
		return nil
	}
	c, err := r.newChain(w, &split)
	if err != nil {
		return err
	}
	reader, err := r.source.NewReader(w)
	if err != nil {
		return err
	}
	if closer, ok := reader.(io.Closer); ok {
		defer func() {
			if closeErr := closer.Close(); err == nil {
				err = closeErr
			}
		}()
	}
	for ; split < r.wanted.Load(); split = r.after(w, split) {
		w.Task.Split = r.first + int(split)
		err := w.timed(nil, r.Meter, func() error { return reader.Read(int(split), c.emits[0]) })
		if err == nil {
			err = c.flush(false)
		}
		if errors.Is(err, ErrEnough) {
			r.stopAt(split)
			return nil
		} else if err != nil {
			return err
		}
	}
	split = -1 // what is flushed now belongs to splits that were wanted
	return c.flush(true)
}

// after returns the split that a worker reads after another, or after -1 at first.
func (r *run) after(w *Worker, split int64) int64 {
	if (split+1)%r.stride != 0 {
		return split + 1
	}
	split = r.next.Add(r.stride) - r.stride
	w.Run = r.first + int(split)
	return split
}

func (r *run) stopAt(split int64) {
	for wanted := r.wanted.Load(); split < wanted && !r.wanted.CompareAndSwap(wanted, split); {
		wanted = r.wanted.Load()
	}
}

// chain is one worker's operators. Place 0 is the source, and place i+1 is operator i.
type chain struct {
	worker    *Worker
	operators []Operator
	meters    []*Meter // by place
	emits     []Emit   // by place: where its output goes
}

func (r *run) newChain(w *Worker, split *int64) (*chain, error) {
	c := &chain{worker: w, meters: []*Meter{r.Meter}}
	for place, step := range r.Steps {
		op, err := step.New(w)
		if err != nil {
			return nil, err
		}
		c.operators, c.meters = append(c.operators, op), append(c.meters, step.Meter)
		c.emits = append(c.emits, func(b *vector.Batch) error {
			if *split >= r.wanted.Load() {
				return ErrEnough
			}
			if err := w.Check(); err != nil || b.Rows == 0 {
				return err
			}
			c.meters[place].Rows.Add(int64(b.Rows))
			if place == len(r.Steps)-1 {
				step.Meter.Rows.Add(int64(b.Rows))
			}
			return w.timed(c.meters[place], step.Meter, func() error { return op.Push(b, c.emits[place+1]) })
		})
	}
	c.emits = append(c.emits, nil) // the sink's
	return c, nil
}

func (c *chain) flush(last bool) error {
	for i, op := range c.operators {
		if f, ok := op.(Flusher); ok {
			if err := c.worker.timed(nil, c.meters[i+1], func() error { return f.Flush(last, c.emits[i+1]) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// Timed charges the time of a step that is no worker's own, such as finishing a sink, to a meter.
func (q *Query) Timed(m *Meter, fn func() error) error { return (&Worker{Query: q}).timed(nil, m, fn) }

// timed charges the time that fn holds a token to a meter. If it runs within another's time, it takes it from there.
func (w *Worker) timed(within, m *Meter, fn func() error) error {
	if !w.Profile {
		return fn()
	}
	start, blocked := time.Now(), w.blocked
	err := fn()
	elapsed := int64(time.Since(start) - (w.blocked - blocked))
	if m.Nanos.Add(elapsed); within != nil {
		within.Nanos.Add(-elapsed)
	}
	return err
}
