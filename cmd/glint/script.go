package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/sqlerr"
)

// script cuts its input into statements as they arrive, and knows where in the input each starts.
type script struct {
	input   io.Reader
	prompts io.Writer // nil unless the input is typed
	scanner *bufio.Scanner
	split   bufio.SplitFunc

	// consumed is the end of what has been split off, and start the current statement's place.
	consumed, start place
	unfinished      bool // part of a statement has been read
}

// place counts the lines before a point in the input, and the characters before it on its line.
type place struct{ line, column int }

func (p place) after(text []byte) place {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return place{p.line + bytes.Count(text, []byte("\n")), utf8.RuneCount(text[last+1:])}
	}
	return place{p.line, p.column + utf8.RuneCount(text)}
}

func newScript(input io.Reader, prompts io.Writer) *script {
	if prompts == nil {
		input = transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	}
	s := &script{input: input, prompts: prompts, split: sql.SplitStatements()}
	s.scanner = bufio.NewScanner(s)
	s.scanner.Buffer(nil, 2*sql.MaxBytes)
	s.scanner.Split(s.splitAndCount)
	return s
}

// Read serves the scanner. A terminal gives one line for each read, so each read has a prompt.
func (s *script) Read(p []byte) (int, error) {
	if s.prompts != nil {
		prompt := "glint> "
		if s.unfinished {
			prompt = "    -> "
		}
		fmt.Fprint(s.prompts, prompt)
	}
	return s.input.Read(p)
}

func (s *script) splitAndCount(data []byte, atEOF bool) (int, []byte, error) {
	advance, token, err := s.split(data, atEOF)
	if token != nil {
		s.start = s.consumed.after(data[:max(0, bytes.LastIndex(data[:advance], token))])
	}
	s.consumed = s.consumed.after(data[:advance])
	s.unfinished = len(bytes.TrimSpace(data[advance:])) > 0
	return advance, token, err
}

func (s *script) next() bool { return s.scanner.Scan() }

func (s *script) statement() string { return s.scanner.Text() }

// err returns what kept the input from being read to its end.
func (s *script) err() error {
	switch err := s.scanner.Err(); {
	case err == nil || sqlerr.ClassOf(err) != "":
		return err
	case errors.Is(err, bufio.ErrTooLong):
		return sqlerr.LimitExceeded.New("a statement is longer than %d MiB", sql.MaxBytes>>20)
	default:
		return sqlerr.FailedReadFile.New("cannot read the statements: %w", err)
	}
}

// place makes an error of the current statement count its line and column from the start of the input.
func (s *script) place(err error) error {
	e, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || e.Line == 0 || s.prompts != nil {
		return err
	}
	moved := *e
	if moved.Line += s.start.line; e.Line == 1 {
		moved.Column += s.start.column
	}
	return &moved
}
