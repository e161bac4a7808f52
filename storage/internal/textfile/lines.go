package textfile

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// Framing says how text divides into lines. The zero value ends them at LF, CRLF and CR.
type Framing struct {
	Separator string
	Whole     bool // the whole file is one line
}

// Framing reads the option lineSep.
func (r *Options) Framing() Framing {
	if r.Text("lineSep", "\n") == "" {
		r.Reject("lineSep", "one character or more")
	}
	return Framing{Separator: r.Options["lineSep"]}
}

// Splits divides a source into splits of about size bytes, as far as the framing allows.
func (f Framing) Splits(src *Source, size int64) []catalog.Split {
	if f.Whole || f.Separator != "" && f.Separator != "\n" {
		size = ToEnd
	}
	return src.Splits(size)
}

// Lines steps through the lines that start in a split, one window at a time.
type Lines struct {
	Window
	Framing
	at, end int // the window's whole lines that are yet to come
	// lf and cr are where the next of those bytes is, or end. They are found again once at has passed them.
	lf, cr int
}

// Open starts on a split.
func (l *Lines) Open(ctx context.Context, src *Source, split catalog.Split) error {
	l.at, l.end = 0, 0
	stop := split.Offset + split.Length
	start, err := src.lineStart(ctx, split.Offset, stop)
	if err == nil && start < stop && split.Length != ToEnd {
		stop, err = src.lineStart(ctx, stop, ToEnd)
	}
	if err != nil {
		return err
	}
	return l.Window.Open(ctx, src, start, stop-start)
}

// lineStart returns the first offset from the given one on that follows LF or ends the text, or else limit.
func (s *Source) lineStart(ctx context.Context, offset, limit int64) (int64, error) {
	if offset == 0 {
		return 0, nil
	}
	t, err := s.From(ctx, offset-1)
	if err != nil {
		return 0, err
	}
	defer t.Close()
	input := bufio.NewReader(io.LimitReader(t, limit-offset+1))
	for offset--; ; {
		piece, err := input.ReadSlice('\n')
		if offset += int64(len(piece)); err == nil || errors.Is(err, io.EOF) {
			return offset, nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
	}
}

// Fill moves to the next window of whole lines, and reports whether there is one.
func (l *Lines) Fill(ctx context.Context) (bool, error) {
	for !l.AtEnd {
		if err := l.Advance(ctx, l.end); err != nil {
			return false, err
		}
		if l.at, l.end, l.lf, l.cr = 0, l.wholeLines(), -1, -1; l.end > 0 {
			return true, CheckUTF8(l.Text()[:l.end], l.Offset)
		}
	}
	return false, nil
}

// wholeLines returns the length of the lines that surely end in the window.
func (l *Lines) wholeLines() (end int) {
	switch text := l.Text(); {
	case l.AtEnd:
		return len(text)
	case l.Whole:
		return 0
	case l.Separator == "":
		return strings.LastIndexAny(strings.TrimSuffix(text, "\r"), "\r\n") + 1
	default: // from the start, because a separator may overlap itself
		for found := true; found; {
			end = len(l.Bytes) - len(text)
			_, text, found = strings.Cut(text, l.Separator)
		}
		return end
	}
}

// Next returns where the window's next line is, without its line end, and reports whether there is one.
func (l *Lines) Next() (line vector.Span, ok bool) {
	if l.at >= l.end {
		return line, false
	}
	start, end := l.at, l.end
	switch {
	case l.Whole:
		l.at = end
	case l.Separator != "":
		end = l.find(l.Separator)
		l.at = end + len(l.Separator)
	default:
		if l.lf < start {
			l.lf = l.find("\n")
		}
		if l.cr < start {
			l.cr = l.find("\r")
		}
		if end, l.at = min(l.lf, l.cr), l.lf+1; l.cr < l.lf-1 || l.cr < l.lf && l.lf == l.end {
			l.at = l.cr + 1
		}
	}
	return vector.Span{Start: uint32(start), Len: uint32(end - start)}, true
}

func (l *Lines) find(separator string) int {
	if i := strings.Index(l.Text()[l.at:l.end], separator); i >= 0 {
		return l.at + i
	}
	return l.end
}
