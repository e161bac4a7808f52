// Package textfile holds what the text formats share: compression, character sets, options, and faults
// that are reported by their line.
package textfile

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/storage/files"
)

// Source is a file seen as UTF-8 text. All offsets count the bytes of that text.
type Source struct {
	files.File
	encoding encoding.Encoding
	// Seekable says that the text is the file's own bytes from markSize on, so it can be read from anywhere.
	Seekable bool
	markSize int64
}

// NewSource looks at the start of a file. Its character set is UTF-8 if e is nil.
func NewSource(ctx context.Context, f files.File, e encoding.Encoding) (*Source, error) {
	s := &Source{File: f, encoding: e}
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
	s.Seekable = e == nil && head[0] < 0xfe // both marks of UTF-16 start with a byte that UTF-8 lacks
	return s, nil
}

// TextSize returns the length of a seekable source.
func (s *Source) TextSize() int64 { return s.Size - s.markSize }

func (s *Source) extension() string { return strings.ToLower(filepath.Ext(s.Path)) }

// Text is an open source.
type Text struct {
	io.Reader
	handle files.Handle
	zstd   *zstd.Decoder
}

// Close closes the file.
func (t *Text) Close() {
	if t.zstd != nil {
		t.zstd.Close()
	}
	_ = t.handle.Close()
}

// From returns the text from an offset on.
func (s *Source) From(ctx context.Context, offset int64) (*Text, error) {
	handle, err := s.Open(ctx)
	if err != nil {
		return nil, err
	}
	t := &Text{handle: handle}
	if s.Seekable {
		t.Reader = io.NewSectionReader(handle, s.markSize+offset, max(s.Size-s.markSize-offset, 0))
		return t, nil
	}
	if err = s.decode(t); err == nil {
		_, err = io.CopyN(io.Discard, t, offset)
	}
	if err != nil {
		t.Close()
		return nil, s.Fail(err)
	}
	return t, nil
}

func (s *Source) decode(t *Text) (err error) {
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

// Fail gives err a class, unless it has one, and names the file.
func (s *Source) Fail(err error) error {
	if sqlerr.ClassOf(err) != "" {
		return err
	}
	return sqlerr.FailedReadFile.New("cannot read %s: %w", s.Path, err)
}

// Fault is something wrong at an offset. Its line is counted only if it comes to be reported.
type Fault struct { //nolint:errname // it only becomes an error for the user in Report
	Class  sqlerr.Class
	Offset int64
	Cause  string
}

// NewFault returns a fault of class FAILED_READ_FILE.
func NewFault(offset int64, format string, args ...any) *Fault {
	return &Fault{sqlerr.FailedReadFile, offset, fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return f.Cause }

// Report turns an error of reading into one for the user.
func (s *Source) Report(ctx context.Context, err error) error {
	f, isFault := err.(*Fault) //nolint:errorlint // faults are never wrapped
	if !isFault {
		return s.Fail(err)
	}
	line, err := s.lineAt(ctx, f.Offset)
	if err != nil {
		return s.Fail(err)
	}
	return f.Class.New("cannot read %s: line %d: %s", s.Path, line, f.Cause)
}

func (s *Source) lineAt(ctx context.Context, offset int64) (int64, error) {
	t, err := s.From(ctx, 0)
	if err != nil {
		return 0, err
	}
	defer t.Close()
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

// CheckUTF8 tests text that is at an offset.
func CheckUTF8(text string, offset int64) error {
	if utf8.ValidString(text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return NewFault(offset+int64(i),
				"the byte 0x%02X is not valid UTF-8; name the file's character set, such as windows-1252, in the option `encoding`", text[i])
		}
		i += size
	}
}

// Excerpt quotes the start of a text for a message.
func Excerpt(text string) string { return fmt.Sprintf("%q", Shorten(text)) }

// Shorten returns the start of a text for a message.
func Shorten(text string) string {
	const most = 80
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}
