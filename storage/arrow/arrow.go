// Package arrow reads Arrow IPC files and streams as a table, and writes IPC files.
//
// Arrow's library decodes the messages. It believes every length that they claim, so this package
// reads them itself and checks those first.
package arrow

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	arrowlib "github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/arrowconv"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
	"github.com/glintsql/glint/storage/internal/typedfile"
)

const (
	// MaxMessageBytes is the size of the largest record batch or dictionary, both as stored and decompressed.
	MaxMessageBytes = 2 << 30
	// MaxDepth is how deep a schema's types may nest.
	MaxDepth = 64
	// maxMetadataBytes bounds a footer, and the description of a message.
	maxMetadataBytes = 64 << 20
)

func readOptions(given map[string]string) *textfile.Options {
	return textfile.NewOptions("arrow", given, []string{"compression"}, nil)
}

// Opener opens the Arrow tables of one engine. It is safe for concurrent use.
type Opener struct{ files typedfile.Opener }

// NewOpener returns an opener that reads the schemas of up to threads files at once, or GOMAXPROCS if that is zero.
func NewOpener(threads int) *Opener {
	return &Opener{typedfile.Opener{Threads: threads, Describe: describe}}
}

// Open returns the table of some files. With no schema in the descriptor, it has the columns of all of them.
func (o *Opener) Open(ctx context.Context, list []files.File, d catalog.Descriptor) (catalog.Table, error) {
	if err := readOptions(d.Options).Err; err != nil {
		return nil, err
	}
	return o.files.Open(ctx, list, d.Schema)
}

// NewEncoding returns the encoding of IPC files of a descriptor's schema.
func NewEncoding(d catalog.Descriptor) (files.Encoding, error) {
	o, schema := readOptions(d.Options), arrowconv.Schema(d.Schema)
	options := []ipc.Option{ipc.WithSchema(schema)}
	switch name := strings.ToLower(o.Text("compression", "none")); name {
	case "none", "uncompressed":
	case "lz4":
		options = append(options, ipc.WithLZ4())
	case "zstd":
		options = append(options, ipc.WithZstd())
	default:
		return files.Encoding{}, sqlerr.CodecNotAvailable.New("the compression `%s` is not available; none, lz4 and zstd are", name)
	}
	return files.Encoding{Extension: ".arrow", NewEncoder: func(w io.Writer, a vector.Allocator) (_ files.Encoder, err error) {
		e := &encoder{schema: schema}
		for _, f := range d.Schema {
			e.held.Columns = append(e.held.Columns, vector.NewIn(a, f.Type, 0))
		}
		e.file, err = ipc.NewFileWriter(&countingWriter{Writer: w}, options...)
		return e, err
	}}, o.Err
}

// encoder gathers batches into records, because readers pay for each record.
type encoder struct {
	schema *arrowlib.Schema
	file   *ipc.FileWriter
	held   vector.Batch
}

// Write implements [files.Encoder].
func (e *encoder) Write(batch *vector.Batch) error {
	const recordRows, recordBytes = 64 << 10, 4 << 20
	size := 0
	for k, v := range e.held.Columns {
		v.Append(batch.Columns[k])
		size += v.Size()
	}
	if e.held.Rows += batch.Rows; e.held.Rows < recordRows && size < recordBytes {
		return nil
	}
	return e.flush()
}

func (e *encoder) flush() error {
	record, err := arrowconv.Record(e.schema, &e.held)
	if err != nil {
		return err
	}
	e.held.Rows = 0
	for _, v := range e.held.Columns {
		v.Reset(v.Type(), 0)
	}
	return e.file.Write(record)
}

// Close implements [files.Encoder].
func (e *encoder) Close() (err error) {
	if e.held.Rows > 0 {
		err = e.flush()
	}
	for _, v := range e.held.Columns {
		v.Release()
	}
	return cmp.Or(err, e.file.Close())
}

// countingWriter can tell its position, which is all that the library seeks for.
type countingWriter struct {
	io.Writer
	written int64
}

func (w *countingWriter) Write(b []byte) (int, error) {
	n, err := w.Writer.Write(b)
	w.written += int64(n)
	return n, err
}

func (w *countingWriter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return w.written, nil
}
