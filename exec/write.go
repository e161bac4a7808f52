package exec

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/sql/vector"
)

// writeSink hands the result to a table. Each run of consecutive splits that one worker reads is a
// task, numbered by its first split, so the tasks' files hold the rows in order.
type writeSink struct {
	target    catalog.Write
	allocator vector.Allocator
}

func (s writeSink) NewWriter(w *pipeline.Worker) pipeline.Operator {
	return &taskWriter{writeSink: s, worker: w}
}

type taskWriter struct {
	writeSink
	worker *pipeline.Worker
	writer catalog.Writer // nil until a task has a row
	task   int
}

func (t *taskWriter) Push(in *vector.Batch, _ pipeline.Emit) (err error) {
	if t.task != t.worker.Run {
		if err := t.endTask(); err != nil {
			return err
		}
	}
	if t.task = t.worker.Run; t.writer == nil {
		if t.writer, err = t.target.NewWriter(t.worker.Context, t.task, t.allocator); err != nil {
			return err
		}
	}
	return t.writer.Write(t.worker.Context, in)
}

func (t *taskWriter) Flush(last bool, _ pipeline.Emit) error {
	if !last {
		return nil
	}
	return t.endTask()
}

func (t *taskWriter) endTask() error {
	writer := t.writer
	if t.writer = nil; writer == nil {
		return nil
	}
	return writer.Close(t.worker.Context)
}
