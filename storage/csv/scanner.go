package csv

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sort"
	"unsafe"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/textfile"
)

const (
	// MaxRecordBytes is the size of the longest record, with its line end.
	MaxRecordBytes = 64 << 20
	// MaxColumns is the most columns that a file may have.
	MaxColumns = 20480
	// windowBytes is how much text is divided at a time: little enough to stay in a core's cache.
	windowBytes = 256 << 10
)

// scanner steps through a stretch of a source, one window of whole records at a time.
type scanner struct {
	tokenizer
	allocator vector.Allocator

	input  *textfile.Text
	buffer []byte // the window and then the start of the next record
	used   int    // the length of the window
	offset int64  // of the buffer in the source
	stop   int64  // records that start here or later are not part of the stretch
	size   int    // how full the buffer is made
	atEnd  bool
}

// open starts on the records that begin from start up to stop.
func (s *scanner) open(ctx context.Context, src *textfile.Source, d dialect, start, stop int64) (err error) {
	s.close()
	s.dialect, s.buffer, s.used, s.offset, s.stop, s.atEnd = d, s.buffer[:0], 0, start, stop, false
	const overrun = 1 << 10 // usually enough for the record that straddles stop
	if s.size = int(min(stop-start, windowBytes-overrun)) + overrun; src.Seekable {
		s.size = int(min(int64(s.size), src.Size+1))
	}
	s.input, err = src.From(ctx, start)
	return err
}

func (s *scanner) close() {
	if s.input != nil {
		s.input.Close()
		s.input = nil
	}
}

// position returns the offset that follows the window.
func (s *scanner) position() int64 { return s.offset + int64(s.used) }

// next moves to the next window, and reports whether there is one.
func (s *scanner) next(ctx context.Context) (bool, error) {
	for s.records = s.records[:0]; s.position() < s.stop; s.size = min(2*s.size, MaxRecordBytes) {
		if err := s.fill(ctx); err != nil || len(s.buffer) == 0 {
			return false, err
		}
		if s.tokenize(s.buffer, s.atEnd); len(s.records) > 0 {
			s.records = s.records[:sort.Search(len(s.records), func(i int) bool { return s.offsetOf(s.records[i]) >= s.stop })]
			s.used = int(s.starts[s.records[len(s.records)-1].end])
			return true, nil
		}
		if s.size == MaxRecordBytes {
			return false, &textfile.Fault{Class: sqlerr.LimitExceeded, Offset: s.offset,
				Cause: fmt.Sprintf("a record is longer than %d MiB, or a quote is never closed", MaxRecordBytes>>20)}
		}
	}
	return false, nil
}

// skipLine moves past the next line end, whether or not that is within quotes.
func (s *scanner) skipLine(ctx context.Context) error {
	for s.position() < s.stop {
		if err := s.fill(ctx); err != nil || len(s.buffer) == 0 {
			return err
		}
		if s.used = bytes.IndexAny(s.buffer, "\r\n") + 1; s.used > 0 {
			break
		}
		s.used = len(s.buffer)
	}
	return nil
}

// fill drops the window and reads on. It ends the last line if the source does not.
func (s *scanner) fill(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("reading CSV: %w", err)
	}
	rest := s.buffer[s.used:]
	s.offset, s.used = s.position(), 0
	if old := s.buffer; cap(old) < s.size {
		s.buffer = vector.Alloc[byte](s.allocator, s.size)
		defer vector.Free(s.allocator, old)
	}
	s.buffer = append(s.buffer[:0], rest...)
	for !s.atEnd && len(s.buffer) < s.size {
		n, err := s.input.Read(s.buffer[len(s.buffer):s.size])
		s.buffer = s.buffer[:len(s.buffer)+n]
		if err != nil && err != io.EOF { //nolint:errorlint // readers return EOF itself
			return err
		}
		s.atEnd = err != nil && len(s.buffer) < s.size // a full buffer meets the end again
	}
	if last := len(s.buffer) - 1; s.atEnd && last >= 0 && !isLineEnd(s.buffer[last]) {
		s.buffer = append(s.buffer, '\n')
	}
	return nil
}

func (s *scanner) offsetOf(r record) int64 { return s.offset + int64(s.starts[r.first]) }

// line returns a record as it is written, without its line end.
func (s *scanner) line(r record) string { return view(s.buffer[s.starts[r.first] : s.starts[r.end]-1]) }

// span returns where field k of a record is written, quotes included. One that the record lacks is empty.
func (s *scanner) span(r record, k int) vector.Span {
	i := r.first + uint32(k)
	if i >= r.end {
		return vector.Span{}
	}
	delimiter := uint32(len(s.separator))
	if i+1 == r.end {
		delimiter = 1
	}
	return vector.Span{Start: s.starts[i], Len: s.starts[i+1] - s.starts[i] - delimiter}
}

func (s *scanner) written(span vector.Span) string { return view(s.buffer[span.Start:span.End()]) }

// view returns b as a string that is valid until b changes.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
