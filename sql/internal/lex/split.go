package lex

import (
	"bytes"
	"unicode/utf8"
)

// Splitter finds the semicolons that end statements, in text that arrives piece by piece.
// It follows the rules of [Scan], but can stop and resume at any byte, so it reads each only once.
type Splitter struct {
	at       int  // how much of the statement has been read
	quote    byte // the quote that is open, or zero
	raw      bool // backslashes escape nothing in the open quote
	comments int  // the depth of block comments
	inLine   bool // in a line comment
	hasToken bool
}

// Split is a [bufio.SplitFunc]. It yields statements without their semicolons, and skips empty ones.
func (s *Splitter) Split(data []byte, atEOF bool) (advance int, statement []byte, err error) {
	for {
		rest := data[advance:]
		found := s.seekSemicolon(rest, atEOF)
		if !found && (!atEOF || len(rest) == 0) {
			return advance, nil, nil
		}
		end, empty := min(s.at, len(rest)), !s.hasToken && s.comments == 0
		advance += min(end+1, len(rest))
		*s = Splitter{}
		if !empty {
			return advance, bytes.TrimFunc(rest[:end], IsSpace), nil
		}
	}
}

func (s *Splitter) seekSemicolon(data []byte, atEOF bool) bool {
	for s.at < len(data) {
		rest := data[s.at:]
		if !atEOF && undecided(rest) {
			return false
		}
		switch {
		case s.inLine:
			s.inLine = rest[0] != '\r' && (rest[0] != '\n' || data[s.at-1] == '\\')
			s.at++
		case s.quote != 0:
			s.stepInQuote(rest)
		case opensComment(string(rest[:min(len(rest), 3)])):
			s.comments++
			s.at += 2
		case s.comments > 0:
			if bytes.HasPrefix(rest, []byte("*/")) {
				s.comments--
				s.at++
			}
			s.at++
		case rest[0] == ';':
			return true
		default:
			s.stepInCode(data)
		}
	}
	return false
}

// undecided reports whether the meaning of rest depends on bytes that have yet to arrive.
func undecided(rest []byte) bool {
	switch string(rest) {
	case "-", "/", "/*", "*":
		return true
	}
	return len(rest) < utf8.UTFMax && !utf8.FullRune(rest) && rest[len(rest)-1] >= utf8.RuneSelf
}

// stepInQuote needs no rule for a doubled quote, which closes the string and opens another.
func (s *Splitter) stepInQuote(rest []byte) {
	if rest[0] == s.quote {
		s.quote = 0
	} else if rest[0] == '\\' && !s.raw {
		s.at++
	}
	s.at++
}

func (s *Splitter) stepInCode(data []byte) {
	r, size := utf8.DecodeRune(data[s.at:])
	switch {
	case bytes.HasPrefix(data[s.at:], []byte("--")):
		s.inLine = true
	case r == '\'' || r == '"' || r == '`':
		s.quote, s.raw, s.hasToken = byte(r), r == '`' || endsInRawPrefix(data[:s.at]), true
	case !IsSpace(r):
		s.hasToken = true
	}
	s.at += size
}

// endsInRawPrefix reports whether the last word of text is the letter r.
func endsInRawPrefix(text []byte) bool {
	if len(text) == 0 || text[len(text)-1]|0x20 != 'r' {
		return false
	}
	before, _ := utf8.DecodeLastRune(text[:len(text)-1])
	return wordSize(string(before)) == 0
}
