package glint

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/glintsql/glint/internal/arrowconv"
	"github.com/glintsql/glint/internal/session"
	"github.com/glintsql/glint/sql/vector"
)

// Records runs df and streams its rows as Arrow records. Check the reader's Err when Next returns false.
// Releasing the reader, or ending ctx, stops the query. The records are copies that the garbage
// collector owns, so they outlive the engine; as usual in Arrow, Retain one to keep it past Next.
func (df *DataFrame) Records(ctx context.Context) (array.RecordReader, error) {
	cursor, err := df.query.Start(ctx)
	if err != nil {
		return nil, err
	}
	r := &recordReader{cursor: cursor, schema: arrowconv.Schema(cursor.Schema)}
	r.references.Store(1)
	// A reader that is dropped without Release would otherwise hold its query until the engine closes.
	r.cleanup = runtime.AddCleanup(r, (*session.Cursor).Close, cursor)
	return r, nil
}

type recordReader struct {
	cursor     *session.Cursor
	schema     *arrow.Schema
	references atomic.Int64
	cleanup    runtime.Cleanup
	record     arrow.Record
	err        error
}

func (r *recordReader) Retain() { r.references.Add(1) }

func (r *recordReader) Release() {
	if r.references.Add(-1) == 0 {
		r.cleanup.Stop()
		r.cursor.Close()
		r.record = nil
	}
}

func (r *recordReader) Schema() *arrow.Schema { return r.schema }

func (r *recordReader) Next() (more bool) {
	r.record = nil
	more, r.err = r.cursor.Next(func(batch *vector.Batch) (err error) {
		r.record, err = arrowconv.Record(r.schema, batch)
		return err
	})
	return more
}

func (r *recordReader) Record() arrow.Record { return r.record }

func (r *recordReader) Err() error { return r.err }
