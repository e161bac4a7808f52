package textfile

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/transform"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// RowsAppender appends the text of the rows of some flat columns from one up to another, on one goroutine.
type RowsAppender func(buf []byte, columns []*vector.Vector, from, to int) ([]byte, error)

// Output returns the encoding of files that hold header and then rows, under the options compression
// and encoding. Its error is the first fault in any option that was read.
func (r *Options) Output(extension string, header []byte, newAppender func() (RowsAppender, error)) (files.Encoding, error) {
	charset := r.Encoding()
	suffix, compress, err := compressor(r.Text("compression", "none"))
	if err = cmp.Or(r.Err, err); err == nil {
		_, err = newAppender()
	}
	return files.Encoding{Extension: extension + suffix, NewEncoder: func(w io.Writer, _ vector.Allocator) (_ files.Encoder, err error) {
		e := &encoder{w: w, buf: slices.Clone(header)}
		if compress != nil {
			e.wrap(compress(e.w))
		}
		if charset != nil {
			e.wrap(transform.NewWriter(e.w, charset.NewEncoder()))
		}
		e.appendRows, err = newAppender()
		return e, err
	}}, err
}

func compressor(name string) (suffix string, compress func(io.Writer) io.WriteCloser, err error) {
	switch strings.ToLower(name) {
	case "none", "uncompressed":
		return "", nil, nil
	case "gzip":
		return ".gz", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }, nil
	case "zstd":
		return ".zst", func(w io.Writer) io.WriteCloser {
			z, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)) // only a bad option fails
			return z
		}, nil
	}
	return "", nil, sqlerr.CodecNotAvailable.New("the compression `%s` is not available; none, gzip and zstd are", name)
}

type encoder struct {
	w          io.Writer
	wrappers   []io.Closer // from the outermost
	appendRows RowsAppender
	columns    []*vector.Vector
	buf        []byte
}

func (e *encoder) wrap(w io.WriteCloser) {
	e.w, e.wrappers = w, slices.Insert(e.wrappers, 0, io.Closer(w))
}

// Write implements [files.Encoder].
func (e *encoder) Write(batch *vector.Batch) (err error) {
	const step = 16 // rows between looks at the size of the buffer
	e.columns = e.columns[:0]
	for _, v := range batch.Columns {
		e.columns = append(e.columns, v.Flat())
	}
	for from := 0; from < batch.Rows && err == nil; from += step {
		if e.buf, err = e.appendRows(e.buf, e.columns, from, min(from+step, batch.Rows)); err == nil && len(e.buf) >= WindowBytes {
			err = e.flush()
		}
	}
	return err
}

func (e *encoder) flush() error {
	_, err := e.w.Write(e.buf)
	e.buf = e.buf[:0]
	return err
}

// Close implements [files.Encoder].
func (e *encoder) Close() error {
	err := e.flush()
	for _, w := range e.wrappers {
		err = cmp.Or(err, w.Close())
	}
	return err
}
