package exec

import (
	"errors"
	"fmt"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// Cursor reads a running query's result. One goroutine reads it. While it does not, the query
// stops a little ahead and holds no CPU token.
type Cursor struct {
	query   *query
	current *vector.Batch
}

var errCursorClosed = errors.New("the result was closed")

// Next returns the next batch, or nil at the end. Its vectors are flat, on the Go heap, and valid
// until the next call.
func (c *Cursor) Next() (*vector.Batch, error) {
	q := c.query
	for {
		ended, err := c.state()
		if err != nil {
			return nil, err
		}
		var changed <-chan struct{}
		if c.current, changed = q.results.take(c.current); c.current != nil || ended {
			return c.current, nil
		}
		select {
		case <-changed:
		case <-q.done:
		}
	}
}

// state reports whether the query has ended, and its error if it has one, waiting for it to wind down if so.
func (c *Cursor) state() (ended bool, _ error) {
	q := c.query
	if q.Context.Err() == nil {
		return false, nil
	}
	if <-q.done; q.err == nil || sqlerr.ClassOf(q.err) != "" {
		return true, q.err
	}
	if errors.Is(q.err, errCursorClosed) || errors.Is(q.err, errRuntimeClosed) || q.caller.Err() != nil {
		return true, sqlerr.Canceled.New("the query was stopped: %w", q.err)
	}
	return true, q.err // a table's own
}

// Close stops the query if it still runs, and returns once it holds nothing.
func (c *Cursor) Close() {
	c.query.Fail(errCursorClosed)
	<-c.query.done
}

// Metrics is what one node of the plan has done.
type Metrics struct {
	// Rows is the number that it gave out or, for a sink, took in.
	Rows int64
	// Time is that of the node alone, summed over the workers. It is zero unless Options.Profile is set.
	Time time.Duration
	// Memory is the most bytes of the budget that it held.
	Memory int64
}

func (m Metrics) String() string {
	return fmt.Sprintf("rows %d, time %.2f ms, memory %d KiB", m.Rows, m.Time.Seconds()*1e3, m.Memory>>10)
}

// Metrics returns the figures so far of the node with the ID.
func (c *Cursor) Metrics(nodeID int) Metrics {
	node := c.query.nodes[nodeID]
	return Metrics{node.meter.Rows.Load(), time.Duration(node.meter.Nanos.Load()), node.account.Peak()}
}
