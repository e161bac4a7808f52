package pipeline

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

// timeSlice is how long a worker keeps its token while others wait for one.
const timeSlice = 2 * time.Millisecond

// Tokens bounds how many goroutines of an engine compute at once. Waiters are served in turn.
type Tokens struct {
	taken   chan struct{}
	waiting atomic.Int32
}

// NewTokens returns n tokens.
func NewTokens(n int) *Tokens { return &Tokens{taken: make(chan struct{}, n)} }

// Query is what the workers of one query share.
type Query struct {
	Context   context.Context
	Fail      context.CancelCauseFunc // ends Context with the query's first error
	Plan      *plan.Context
	Tokens    *Tokens
	Threads   int // the most workers that one pipeline uses
	BatchRows int
	Profile   bool // measure each operator's time
}

// Worker is a goroutine that works for a query and holds a CPU token.
type Worker struct {
	*Query
	// Task.Split is the split being read, numbered across all pipelines of the stage.
	Task function.Task
	// Run is the first of the consecutive splits that the worker took together with that one.
	Run int

	holding bool
	blocked time.Duration // in all
	since   time.Time     // when it noticed that others wait; zero if it has not
}

// Compiler returns a compiler of expressions over batches of the columns.
func (w *Worker) Compiler(input []plan.Column) eval.Compiler {
	return eval.Compiler{Context: w.Plan, Task: &w.Task, Input: eval.Positions(input)}
}

func (w *Worker) acquire() error {
	w.Tokens.waiting.Add(1)
	defer w.Tokens.waiting.Add(-1)
	select {
	case w.Tokens.taken <- struct{}{}:
		w.holding, w.since = true, time.Time{}
		return nil
	case <-w.Context.Done():
		return context.Cause(w.Context)
	}
}

func (w *Worker) release() {
	if w.holding {
		w.holding = false
		<-w.Tokens.taken
	}
}

// Block gives up the worker's token while wait runs.
func (w *Worker) Block(wait func() error) error {
	w.release()
	defer func(start time.Time) { w.blocked += time.Since(start) }(time.Now())
	if err := wait(); err != nil {
		return err
	}
	return w.acquire()
}

// Check returns the query's error if it has ended, and otherwise lets waiting workers have a turn.
// The driver calls it between batches; a step that runs long without emitting one calls it too.
func (w *Worker) Check() error {
	switch {
	case w.Context.Err() != nil:
		return context.Cause(w.Context)
	case w.Tokens.waiting.Load() == 0:
		return nil
	case w.since.IsZero():
		w.since = time.Now()
		return nil
	case time.Since(w.since) < timeSlice:
		return nil
	default:
		return w.Block(func() error { return nil })
	}
}

// Guard runs fn and makes its error, or its panic, the end of the query.
func (q *Query) Guard(fn func() error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			q.Fail(sqlerr.FromPanic(recovered, debug.Stack()))
		}
	}()
	if err := fn(); err != nil {
		q.Fail(err)
	}
}

// Workers runs work on up to n workers at once and waits for them. The caller holds no token.
// It returns the query's error, if it has one by then.
func (q *Query) Workers(n int, work func(w *Worker) error) error {
	run := func() {
		w := &Worker{Query: q, Task: function.Task{Context: q.Context}}
		defer w.release()
		q.Guard(func() error {
			if err := w.acquire(); err != nil {
				return err
			}
			return work(w)
		})
	}
	var others sync.WaitGroup
	for range min(n, q.Threads) - 1 {
		others.Go(run)
	}
	if n > 0 {
		run()
	}
	others.Wait()
	return context.Cause(q.Context)
}

// Alone runs a step that is not parallel, with a token.
func (q *Query) Alone(step func()) error {
	return q.Workers(1, func(*Worker) error {
		step()
		return nil
	})
}

// minParallelRows is the size of job below which waking another goroutine costs more than it saves.
const minParallelRows = 8 << 10

// Each calls do for 0 to n-1, in parallel if together they cover enough rows to be worth it.
func (q *Query) Each(n, rows int, do func(w *Worker, i int) error) error {
	var next atomic.Int64
	return q.Workers(min(n, 1+rows/minParallelRows), func(w *Worker) error {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := w.Check(); err != nil {
				return err
			}
			if err := do(w, i); err != nil {
				return err
			}
		}
		return nil
	})
}
