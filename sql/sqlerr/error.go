// Package sqlerr defines Glint's errors. Each has a [Class], named as in Spark where Spark has one,
// and may point at a place in the statement. Match on the class; the wording is free to change.
//
//	if errors.Is(err, sqlerr.DivideByZero) { ... }
package sqlerr

import (
	"errors"
	"fmt"
	"strings"
)

// Class names a kind of error. It is itself an error so that [errors.Is] can match it.
type Class string

func (c Class) Error() string { return string(c) }

// Pos is a place in a statement's text: its byte offset plus one. Zero means unknown.
type Pos int32

// Error is a classed error.
type Error struct {
	Class   Class
	Message string
	Pos     Pos
	// Line and Column count from one, in characters. They and Excerpt are set by [Locate].
	Line, Column int
	// Excerpt is the offending line of the statement with a caret under it.
	Excerpt string

	cause error
}

// New returns an error of class c. A %w verb in format records the cause.
func (c Class) New(format string, args ...any) error { return c.At(0, format, args...) }

// At is like [Class.New], for a fault at a known place in the statement.
func (c Class) At(pos Pos, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Class: c, Message: err.Error(), Pos: pos, cause: errors.Unwrap(err)}
}

// Error returns "[CLASS] message", with the line and column where they are known.
func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("[%s] %s", e.Class, e.Message)
	}
	return fmt.Sprintf("[%s] %s (line %d, column %d)", e.Class, e.Message, e.Line, e.Column)
}

// Is reports whether target is e's class.
func (e *Error) Is(target error) bool { return target == error(e.Class) }

// Unwrap returns the error that caused e, if any.
func (e *Error) Unwrap() error { return e.cause }

// ClassOf returns the class of err, or "" if it has none.
func ClassOf(err error) Class {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Class
	}
	return ""
}

// WithPos returns err pointing at pos, unless it is unclassed or already has a position.
func WithPos(err error, pos Pos) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Pos != 0 {
		return err
	}
	placed := *e
	placed.Pos = pos
	return &placed
}

// excerptRadius is how many characters of a long line are shown on each side of the caret.
const excerptRadius = 60

// Locate turns err's position into a line, a column and an excerpt of the statement's text.
func Locate(err error, text string) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Pos == 0 || e.Line != 0 || int(e.Pos) > len(text)+1 {
		return err
	}
	head, tail := text[:e.Pos-1], text[e.Pos-1:]
	tail, _, _ = strings.Cut(tail, "\n")
	before := []rune(head[strings.LastIndexByte(head, '\n')+1:])
	after := []rune(strings.TrimSuffix(tail, "\r"))

	located := *e
	located.Line, located.Column = strings.Count(head, "\n")+1, len(before)+1
	before, after = before[max(0, len(before)-excerptRadius):], after[:min(len(after), excerptRadius)]
	line := strings.ReplaceAll(string(before)+string(after), "\t", " ")
	located.Excerpt = line + "\n" + strings.Repeat(" ", len(before)) + "^"
	return &located
}

// FromPanic turns a recovered value into an error. A classed error, which is how a refused
// allocation unwinds, stays as it is; anything else is a bug of ours and carries the stack.
func FromPanic(recovered any, stack []byte) error {
	if e, ok := recovered.(*Error); ok {
		return e
	}
	return &Error{Class: Internal, Message: fmt.Sprintf("panic: %v", recovered), Excerpt: string(stack)}
}
