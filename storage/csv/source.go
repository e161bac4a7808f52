package csv

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// source is a file seen as UTF-8 text. All offsets count the bytes of that text.
type source struct {
	files.File
	encoding encoding.Encoding
	// seekable says that the text is the file's own bytes from markSize on, so it can be read from anywhere.
	seekable bool
	markSize int64
}

func newSource(ctx context.Context, f files.File, e encoding.Encoding) (*source, error) {
	s := &source{File: f, encoding: e}
	switch extension := s.extension(); extension {
	case ".bz2", ".lz4", ".snappy", ".deflate", ".xz", ".zip":
		return nil, sqlerr.UnsupportedFeature.New("cannot read %s: %s compression is not supported; gzip and zstd are", f.Path, extension)
	case ".gz", ".zst", ".zstd":
		return s, nil
	}
	handle, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	var head [3]byte
	_, _ = handle.ReadAt(head[:], 0) // a fault shows again when the text is read
	if string(head[:]) == "\uFEFF" {
		s.markSize = int64(len(head))
	}
	s.seekable = e == nil && head[0] < 0xfe // both marks of UTF-16 start with a byte that UTF-8 lacks
	return s, nil
}

func (s *source) extension() string { return strings.ToLower(filepath.Ext(s.Path)) }

// text is an open source.
type text struct {
	io.Reader
	handle files.Handle
	zstd   *zstd.Decoder
}

func (t *text) close() {
	if t.zstd != nil {
		t.zstd.Close()
	}
	_ = t.handle.Close()
}

// open returns the text from an offset on.
func (s *source) open(ctx context.Context, offset int64) (*text, error) {
	handle, err := s.Open(ctx)
	if err != nil {
		return nil, err
	}
	t := &text{handle: handle}
	if s.seekable {
		t.Reader = io.NewSectionReader(handle, s.markSize+offset, max(s.Size-s.markSize-offset, 0))
		return t, nil
	}
	if err = s.decode(t); err == nil {
		_, err = io.CopyN(io.Discard, t, offset)
	}
	if err != nil {
		t.close()
		return nil, s.fail(err)
	}
	return t, nil
}

func (s *source) decode(t *text) (err error) {
	t.Reader = bufio.NewReaderSize(io.NewSectionReader(t.handle, 0, s.Size), 64<<10)
	switch extension := s.extension(); {
	case s.Size == 0:
	case extension == ".gz":
		t.Reader, err = gzip.NewReader(t.Reader)
	case extension == ".zst", extension == ".zstd":
		t.zstd, err = zstd.NewReader(t.Reader, zstd.WithDecoderConcurrency(1))
		t.Reader = t.zstd
	}
	decoder := transform.Transformer(transform.Nop)
	if s.encoding != nil {
		decoder = s.encoding.NewDecoder()
	}
	t.Reader = transform.NewReader(t.Reader, unicode.BOMOverride(decoder))
	return err
}

// fail gives err a class, unless it has one, and names the file.
func (s *source) fail(err error) error {
	if sqlerr.ClassOf(err) != "" {
		return err
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", s.Path, err)
}

// fault is something wrong at an offset. Its line is counted only if it comes to be reported.
type fault struct {
	class  sqlerr.Class
	offset int64
	cause  string
}

func newFault(offset int64, format string, args ...any) *fault {
	return &fault{sqlerr.FailedReadFile, offset, fmt.Sprintf(format, args...)}
}

func (f *fault) Error() string { return f.cause }

// report turns an error of reading into one for the user.
func (s *source) report(ctx context.Context, err error) error {
	f, isFault := err.(*fault) //nolint:errorlint // faults are never wrapped
	if !isFault {
		return s.fail(err)
	}
	line, err := s.lineAt(ctx, f.offset)
	if err != nil {
		return s.fail(err)
	}
	return f.class.New("cannot read %s: line %d: %s", s.Path, line, f.cause)
}

func (s *source) lineAt(ctx context.Context, offset int64) (int64, error) {
	t, err := s.open(ctx, 0)
	if err != nil {
		return 0, err
	}
	defer t.close()
	counter := lineCounter{line: 1}
	_, err = io.CopyN(&counter, t, offset)
	return counter.line, err
}

type lineCounter struct {
	line int64
	last byte
}

func (c *lineCounter) Write(text []byte) (int, error) {
	for _, b := range text {
		if b == '\r' || b == '\n' && c.last != '\r' {
			c.line++
		}
		c.last = b
	}
	return len(text), nil
}
