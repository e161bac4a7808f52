package partition

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// bufferBytes gathers an encoder's small writes.
const bufferBytes = 64 << 10

// writer is the [catalog.Writer] of one task.
type writer struct {
	sink      *Sink
	task      int
	allocator vector.Allocator
	codec     Codec
	columns   []int    // the positions of those that files hold
	begun     []string // relative to the sink's folder

	file    *openFile
	buffer  *bufio.Writer
	buckets []int32
	run     vector.Batch
}

var _ catalog.Writer = (*writer)(nil)

// openFile is a file that is being written.
type openFile struct {
	Written
	location string
	out      io.WriteCloser
	cancel   context.CancelFunc
}

func (f *openFile) Write(p []byte) (int, error) {
	n, err := f.out.Write(p)
	f.Size += int64(n)
	return n, files.WriteError(f.location, err)
}

func (w *writer) Write(ctx context.Context, batch *vector.Batch) error {
	w.findBuckets(batch)
	for from := 0; from < batch.Rows; {
		to := w.endOfRun(batch, from)
		if to == from {
			if err := w.next(ctx, batch, from); err != nil {
				return err
			}
			continue
		}
		if err := w.file.Encoder.Write(w.slice(batch, from, to)); err != nil {
			return files.WriteError(w.file.location, err)
		}
		w.file.Rows, from = w.file.Rows+int64(to-from), to
	}
	return nil
}

func (w *writer) findBuckets(batch *vector.Batch) {
	layout := w.sink.Layout
	if layout.Buckets == 0 {
		return
	}
	keys := make([]*vector.Vector, len(layout.BucketBy))
	for i, column := range layout.BucketBy {
		keys[i] = batch.Columns[column].Flat()
	}
	w.buckets = slices.Grow(w.buckets[:0], batch.Rows)[:batch.Rows]
	bucketRows(w.buckets, keys, layout.Buckets)
}

func (w *writer) bucket(row int) int {
	if w.sink.Layout.Buckets == 0 {
		return NoBucket
	}
	return int(w.buckets[row])
}

// endOfRun returns the first row, at or after from, that does not go into the open file.
func (w *writer) endOfRun(batch *vector.Batch, from int) int {
	if w.file == nil {
		return from
	}
	layout, end := w.sink.Layout, batch.Rows
	if limit := w.sink.MaxRecords; limit > 0 {
		end = from + int(min(int64(end-from), limit-w.file.Rows))
	}
	if layout.Buckets == 0 && len(layout.Partition) == 0 {
		return end
	}
	for row := from; row < end; row++ {
		if w.bucket(row) != w.file.Bucket {
			return row
		}
		for i, column := range layout.Partition {
			if vector.Compare(batch.Columns[column], row, w.file.Values[i], 0) != 0 {
				return row
			}
		}
	}
	return end
}

// slice returns some rows of the columns that files hold.
func (w *writer) slice(batch *vector.Batch, from, to int) *vector.Batch {
	for i, column := range w.columns {
		if i == len(w.run.Columns) {
			w.run.Columns = append(w.run.Columns, new(vector.Vector))
		}
		w.run.Columns[i].Slice(batch.Columns[column], from, to)
	}
	w.run.Rows = to - from
	return &w.run
}

// next finishes the open file, and starts the one for a row.
func (w *writer) next(ctx context.Context, batch *vector.Batch, row int) error {
	if err := w.finish(); err != nil {
		return err
	}
	values := make([]*vector.Vector, len(w.sink.Layout.Partition))
	for i, column := range w.sink.Layout.Partition {
		values[i] = batch.Columns[column].Row(row)
	}
	return w.start(ctx, values, w.bucket(row))
}

// name returns the next file's name, which is as Spark's are.
func (w *writer) name(bucket int) string {
	separator := "-"
	if bucket != NoBucket {
		separator = fmt.Sprintf("_%05d.", bucket)
	} else if len(w.sink.Layout.Partition) > 0 {
		separator = "."
	}
	return fmt.Sprintf("part-%05d-%s%sc%03d%s", w.task, w.sink.ID, separator, len(w.begun), w.sink.Encoding.Extension)
}

func (w *writer) start(ctx context.Context, values []*vector.Vector, bucket int) (err error) {
	s, f := w.sink, &openFile{Written: Written{Task: w.task, Values: values, Bucket: bucket}}
	f.Path = path.Join(w.codec.Directory(Columns(s.Schema, s.Layout.Partition), values), w.name(bucket))
	staged := f.Path
	if s.Stage != nil {
		staged = s.Stage(staged)
	}
	if err := ctx.Err(); err != nil {
		return files.WriteError(s.Folder, err)
	}
	f.location, w.begun = files.Join(s.Folder, staged), append(w.begun, staged)
	ctx, f.cancel = context.WithCancel(ctx)
	if f.out, err = s.System.Create(ctx, f.location); err != nil {
		f.cancel()
		w.begun = w.begun[:len(w.begun)-1]
		return files.WriteError(f.location, err)
	}
	if w.file = f; w.buffer == nil {
		w.buffer = bufio.NewWriterSize(f, bufferBytes)
	}
	w.buffer.Reset(f)
	f.Encoder, err = s.Encoding.NewEncoder(w.buffer, w.allocator)
	return files.WriteError(f.location, err)
}

func (w *writer) finish() error {
	f := w.file
	if f == nil {
		return nil
	}
	err := f.Encoder.Close()
	if err == nil {
		err = w.buffer.Flush()
	}
	if err != nil {
		return files.WriteError(f.location, err)
	}
	w.file, err = nil, f.out.Close()
	if f.cancel(); err != nil {
		return files.WriteError(f.location, err)
	}
	return w.sink.finished(f.Written)
}

func (w *writer) Close(context.Context) error {
	err := w.finish()
	w.buffer, w.buckets, w.run = nil, nil, vector.Batch{}
	return err
}

// abandon drops the open file. Its encoder is left alone, because its memory went with the query's.
func (w *writer) abandon() {
	if w.file != nil {
		w.file.cancel()
		_ = w.file.out.Close()
		w.file = nil
	}
}
