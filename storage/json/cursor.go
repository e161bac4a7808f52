package json

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// cursor steps through the records of a split, one window at a time. It goes by lines or, in a
// stream, by the records' own brackets.
type cursor struct {
	lines textfile.Lines
	scan  jsonvalue.Scanner
	mode  textfile.Mode
	line  vector.Span // that of the current record, unless in a stream
	err   error

	isStream bool
	used     int  // where the last whole record of a stream's window ends
	inArray  bool // whether that is within an array
	isLast   bool // the split ends where the file does
}

// found is what a cursor has come to.
type found uint8

const (
	nothing   found = iota // the end of the window, or an error
	record                 // whose opening brace is the current token
	malformed              // a line, in a mode that goes on after one
)

func (c *cursor) open(ctx context.Context, o *options, f *survey, p part) error {
	c.lines.Framing, c.scan.Syntax, c.mode, c.err = o.framing, o.blank.Syntax, o.mode, nil
	c.isStream, c.used, c.inArray, c.isLast = f.isStream, 0, p.inArray, p.Length == textfile.ToEnd
	c.scan.Reset("")
	if c.isStream {
		return c.lines.Window.Open(ctx, f.Source, p.Offset, p.Length)
	}
	return c.lines.Open(ctx, f.Source, p.Split)
}

// fill moves to the next window, and reports whether there is one.
func (c *cursor) fill(ctx context.Context) (bool, error) {
	switch {
	case c.err != nil:
		return false, c.err
	case !c.isStream:
		c.scan.Reset("")
		return c.lines.Fill(ctx)
	case c.lines.AtEnd:
		return false, nil
	}
	if err := c.lines.Advance(ctx, c.used); err != nil {
		return false, err
	}
	text := c.lines.Text()
	if c.used = 0; !c.lines.AtEnd {
		text = text[:strings.LastIndexByte(text, '}')+1] // so that no number, keyword or character is cut in two
	}
	c.scan.Resume(text, 0, c.inArray)
	return true, textfile.CheckUTF8(text, c.lines.Offset)
}

// next moves on within the window. A record is to be read to its end, and then confirmed.
func (c *cursor) next() found {
	for !c.scan.NextRecord() {
		if c.scan.Failed() {
			c.fail()
			return nothing
		}
		var ok bool
		if c.isStream {
			return nothing
		} else if c.line, ok = c.lines.Next(); !ok {
			return nothing
		}
		if c.mode != textfile.FailFast && !c.isWellFormed() {
			c.scan.Reset("")
			return malformed
		}
		c.startLine()
	}
	return record
}

func (c *cursor) startLine() { c.scan.Resume(c.lines.Text()[:c.line.End()], int(c.line.Start), false) }

func (c *cursor) isWellFormed() bool {
	for c.startLine(); c.scan.NextRecord(); {
		c.scan.Skip()
	}
	return !c.scan.Failed()
}

// confirm reports whether the record that was just read was whole. If not, the window has no more.
func (c *cursor) confirm() bool {
	if c.scan.Failed() {
		return false
	}
	c.used, c.inArray = c.scan.Position()
	return true
}

// fail notes the scanner's fault, unless that only comes of where a stream's window ends.
func (c *cursor) fail() {
	fault, isCutShort := c.scan.Fault()
	advice := "the option `mode`"
	switch {
	case c.isStream && isCutShort && (!c.lines.AtEnd || !c.isLast):
		return
	case c.isStream && isCutShort:
		fault = "the file ends within a record or array"
	case isCutShort:
		fault, advice = "the line ends within a record", "the options `multiLine` and `mode`"
	}
	at, _ := c.scan.Position()
	c.err = c.faultAt(at, "%s; see %s", fault+c.near(at), advice)
}

func (c *cursor) faultAt(at int, format string, args ...any) error {
	return textfile.NewFault(c.lines.Offset+int64(at), format, args...)
}

// near shows the text around a position in the window.
func (c *cursor) near(at int) string {
	const before = 30
	text := c.lines.Text()
	lineStart := strings.LastIndexAny(text[:at], "\r\n") + 1
	around := text[max(lineStart, at-before):]
	if end := strings.IndexAny(around, "\r\n"); end >= 0 {
		around = around[:end]
	}
	if around = textfile.Excerpt(strings.ToValidUTF8(around, "")); lineStart == 0 && c.isStream && c.lines.Offset > 0 {
		return ", near " + around // the line started before the window
	}
	return fmt.Sprintf(" at column %d, near %s", utf8.RuneCountInString(text[lineStart:at])+1, around)
}
