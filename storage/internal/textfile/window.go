package textfile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"unsafe"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

const (
	// MaxRecordBytes is the size of the longest record, with its line end.
	MaxRecordBytes = 64 << 20
	// WindowBytes is how much text is divided at a time: little enough to stay in a core's cache.
	WindowBytes = 256 << 10
	// ToEnd is the length of a split that runs to the end of its source.
	ToEnd = math.MaxInt64 / 2
)

// Splits divides a source evenly, for [Lines] to move the bounds to the starts of lines.
// The size of a split goes by that of the file if it is zero.
func (s *Source) Splits(size int64) (splits []catalog.Split) {
	size = cmp.Or(size, files.SplitBytes(s.Size))
	var start int64
	for ; s.Seekable && start+size < s.TextSize(); start += size {
		splits = append(splits, catalog.Split{Path: s.Path, Index: len(splits), Offset: start, Length: size})
	}
	return append(splits, catalog.Split{Path: s.Path, Index: len(splits), Offset: start, Length: ToEnd})
}

// Window is a view that moves along a stretch of a source.
type Window struct {
	Allocator vector.Allocator
	Bytes     []byte
	Offset    int64 // of Bytes in the source
	AtEnd     bool  // nothing of the stretch follows Bytes

	input *Text
	size  int // how full the window is made
}

// Open starts on a stretch, with an empty window.
func (w *Window) Open(ctx context.Context, src *Source, start, length int64) (err error) {
	w.closeInput()
	w.Bytes, w.Offset, w.AtEnd, w.size = w.Bytes[:0], start, false, int(min(length+1, WindowBytes))
	if src.Seekable {
		w.size = int(min(int64(w.size), src.Size+1))
	}
	if w.input, err = src.From(ctx, start); err == nil {
		w.input.Reader = io.LimitReader(w.input.Reader, length)
	}
	return err
}

// Text returns Bytes as a string that is valid until the window moves.
func (w *Window) Text() string { return unsafe.String(unsafe.SliceData(w.Bytes), len(w.Bytes)) }

// Advance drops the first used bytes and reads on. If none of a full window was used, the window grows.
func (w *Window) Advance(ctx context.Context, used int) error {
	if err := ctx.Err(); err != nil {
		return sqlerr.Canceled.New("reading files: %w", err)
	}
	rest := w.Bytes[used:]
	if w.Offset += int64(used); len(rest) == w.size {
		if w.size > MaxRecordBytes {
			return &Fault{sqlerr.LimitExceeded, w.Offset, fmt.Sprintf("a record is longer than %d MiB", MaxRecordBytes>>20)}
		}
		w.size = min(2*w.size, MaxRecordBytes+1)
	}
	if old := w.Bytes; cap(old) < w.size {
		w.Bytes = vector.Alloc[byte](w.Allocator, w.size)
		defer vector.Free(w.Allocator, old)
	}
	for w.Bytes = append(w.Bytes[:0], rest...); !w.AtEnd && len(w.Bytes) < w.size; {
		n, err := w.input.Read(w.Bytes[len(w.Bytes):w.size])
		if w.Bytes, w.AtEnd = w.Bytes[:len(w.Bytes)+n], err != nil; err != nil && err != io.EOF { //nolint:errorlint // readers return EOF itself
			return err
		}
	}
	return nil
}

func (w *Window) closeInput() {
	if w.input != nil {
		w.input.Close()
		w.input = nil
	}
}

// Close closes the source and frees the window.
func (w *Window) Close() {
	w.closeInput()
	vector.Free(w.Allocator, w.Bytes)
	w.Bytes = nil
}
