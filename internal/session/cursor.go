package session

import (
	"cmp"
	"context"
	"time"

	"github.com/glintsql/glint/exec"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Cursor reads one run of a query, on one goroutine. It must be closed.
type Cursor struct {
	Schema types.Schema
	// Context has the functions and the time zone with which the values are to be converted.
	Context *plan.Context

	ctx       context.Context // a cursor is one call, spread over many
	statement *statement
	running   *exec.Cursor // nil once closed
	started   time.Time
	rows      int64
	err       error
}

// Start plans the query and sets it running. The run ends when ctx does.
func (q *Query) Start(ctx context.Context) (*Cursor, error) {
	st, started := q.statement, time.Now()
	cursor, err := Guard(func() (*Cursor, error) {
		if err := cmp.Or(st.engine.checkOpen(), ctx.Err()); err != nil {
			return nil, err
		}
		analyzed, err := q.plan(ctx)
		if err != nil {
			return nil, err
		}
		_, stages, err := st.compile(analyzed)
		if err != nil {
			return nil, err
		}
		return &Cursor{
			Schema: q.schema, Context: analyzed.context,
			ctx: ctx, statement: st, running: st.start(ctx, stages, false), started: started,
		}, nil
	})
	return cursor, st.report(ctx, err)
}

func (st *statement) start(ctx context.Context, stages *physical.Plan, profile bool) *exec.Cursor {
	options := st.execOptions()
	options.Profile = profile
	return st.engine.Runtime.Start(ctx, stages, options)
}

func (st *statement) execOptions() exec.Options {
	return exec.Options{BatchRows: st.engine.Variant.BatchRows, Threads: st.settings.Threads}
}

// Next passes the next batch to use and reports whether there was one. The batch has at least one row,
// and its flat vectors are on loan until use returns. The end, an error or a panic closes the cursor.
func (c *Cursor) Next(use func(*vector.Batch) error) (bool, error) {
	if c.running == nil {
		return false, c.err
	}
	more, err := Guard(func() (bool, error) {
		for {
			batch, err := c.running.Next()
			if batch == nil || err != nil {
				return false, err
			}
			if c.rows += int64(batch.Rows); batch.Rows > 0 {
				return true, use(batch)
			}
		}
	})
	if !more || err != nil {
		c.err = c.statement.report(c.ctx, err)
		c.Close()
		return false, c.err
	}
	return true, nil
}

// Each passes all the remaining batches to use, as [Cursor.Next] does.
func (c *Cursor) Each(use func(*vector.Batch) error) error {
	for {
		if more, err := c.Next(use); !more {
			return err
		}
	}
}

// Close stops the run and frees all that it holds. It may be called more than once.
func (c *Cursor) Close() {
	if c.running == nil {
		return
	}
	c.running.Close()
	c.running = nil
	// The text is left out, since its literals may be secrets.
	c.statement.engine.Logger.DebugContext(c.ctx, "query ended",
		"rows", c.rows, "elapsed", time.Since(c.started), "error_class", string(sqlerr.ClassOf(c.err)))
}
