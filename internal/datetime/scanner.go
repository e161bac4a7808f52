package datetime

import "strings"

// scanner reads text from left to right.
type scanner struct {
	text string
	pos  int
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func isBlank(b byte) bool { return b <= ' ' || b == 0x7f }

// trim drops the spaces and control characters that casts ignore around a value.
func trim(text string) string {
	for text != "" && isBlank(text[0]) {
		text = text[1:]
	}
	for text != "" && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func (s *scanner) done() bool { return s.pos == len(s.text) }

func (s *scanner) rest() string { return s.text[s.pos:] }

// accept consumes b if it comes next.
func (s *scanner) accept(b byte) bool {
	if s.pos < len(s.text) && s.text[s.pos] == b {
		s.pos++
		return true
	}
	return false
}

// acceptFold consumes word, in any case, if it comes next.
func (s *scanner) acceptFold(word string) bool {
	if rest := s.rest(); len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) {
		s.pos += len(word)
		return true
	}
	return false
}

// blanks consumes white space and reports whether there was any.
func (s *scanner) blanks() bool {
	start := s.pos
	for !s.done() && isBlank(s.text[s.pos]) {
		s.pos++
	}
	return s.pos > start
}

// sign consumes an optional sign and returns 1 or -1.
func (s *scanner) sign() int {
	if s.accept('-') {
		return -1
	}
	s.accept('+')
	return 1
}

// number consumes up to most digits, no more than 18, and reports whether there were at least least.
func (s *scanner) number(least, most int) (n int, ok bool) {
	i, end := s.pos, min(len(s.text), s.pos+most)
	for ; i < end && isDigit(s.text[i]); i++ {
		n = 10*n + int(s.text[i]-'0')
	}
	ok, s.pos = i-s.pos >= least, i
	return n, ok
}

// fraction consumes the digits after a point. It returns them as microseconds, rounded down.
func (s *scanner) fraction() (micros int64, digits int) {
	start := s.pos
	n, _ := s.number(0, 6)
	micros = int64(n * powersOfTen[6-(s.pos-start)])
	for !s.done() && isDigit(s.text[s.pos]) {
		s.pos++
	}
	return micros, s.pos - start
}

var powersOfTen = [...]int{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}
