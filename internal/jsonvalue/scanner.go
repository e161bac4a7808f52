// Package jsonvalue moves values between JSON text and vectors, and infers their types, by Spark's rules.
//
// It has its own tokenizer because Spark reads more than JSON, such as single quotes and NaN, which
// Go's libraries refuse.
package jsonvalue

import (
	"fmt"
	"strings"
)

// Syntax says which departures from JSON a [Scanner] allows.
type Syntax struct {
	SingleQuotes  bool
	Comments      bool
	UnquotedNames bool
	LeadingZeros  bool
	NonNumbers    bool // NaN and the infinities, unquoted
	AnyEscape     bool // a backslash before any character
	ControlChars  bool // unescaped, in strings
}

// Token is a kind of piece of JSON text.
type Token uint8

// The tokens. Those from String on are whole values.
const (
	End Token = iota // of the text, or of what can be read of it
	ObjectEnd
	ArrayEnd
	Name
	ObjectStart
	ArrayStart
	String
	Integer
	Float
	True
	False
	Null
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 1000

// Scanner reads JSON text a token at a time. After a fault it gives only End.
type Scanner struct {
	Syntax
	input string
	at    int
	start int    // of the last value
	open  []byte // the closing bracket of each open array and object
	token Token
	// text is the current token as it is written, without its quotes.
	text     string
	escaped  bool
	plain    []byte
	fault    string
	cutShort bool // the fault may be that the text ends
}

// Reset starts on a new text.
func (s *Scanner) Reset(text string) {
	s.input, s.at, s.open, s.token, s.text, s.escaped, s.fault = text, 0, s.open[:0], End, "", false, ""
}

// Token returns the current token.
func (s *Scanner) Token() Token { return s.token }

// Failed reports whether the text has turned out to be malformed.
func (s *Scanner) Failed() bool { return s.fault != "" }

// Err says how the text is malformed, or is nil.
func (s *Scanner) Err() error {
	if !s.Failed() {
		return nil
	}
	return fmt.Errorf("%s at byte %d", s.fault, s.at+1)
}

func (s *Scanner) fail(fault string) Token {
	if !s.Failed() {
		s.fault, s.cutShort = fault, fault == unclosedString || s.at == len(s.input) || s.Comments && s.input[s.at] == '/'
	}
	s.open, s.input = s.open[:0], s.input[:s.at]
	return End
}

// Next moves to the next token and returns it.
func (s *Scanner) Next() Token {
	s.token = s.scan()
	return s.token
}

// More moves to the next name of an object or element of an array, and reports whether there is one.
func (s *Scanner) More() bool { return s.Next() >= Name }

// Skip moves from the first token of a value to its last.
func (s *Scanner) Skip() {
	if s.token == ObjectStart || s.token == ArrayStart {
		s.skipNested()
	}
}

func (s *Scanner) skipNested() {
	end := skipNested(s.input, s.start, MaxDepth-len(s.open)+1)
	if end == unusual {
		s.Leave()
		return
	}
	s.at, s.open, s.token = end, s.open[:len(s.open)-1], s.token-ObjectStart+ObjectEnd
}

// Leave moves to the end of the innermost open array or object.
func (s *Scanner) Leave() {
	for depth := len(s.open); len(s.open) >= depth && !s.Failed(); {
		s.Next()
	}
}

func (s *Scanner) scan() Token {
	b := s.peek()
	if len(s.open) == 0 {
		if s.at == len(s.input) {
			return End
		}
		return s.value(b)
	}
	switch closer := s.open[len(s.open)-1]; {
	case s.token == Name:
		if b != ':' {
			return s.fail("a colon is missing")
		}
		s.at++
		return s.value(s.peek())
	case b == closer:
		s.at, s.open = s.at+1, s.open[:len(s.open)-1]
		if b == '}' {
			return ObjectEnd
		}
		return ArrayEnd
	case s.token != ObjectStart && s.token != ArrayStart:
		if b != ',' {
			return s.fail("a comma or closing bracket is missing")
		}
		s.at++
		b = s.peek()
		fallthrough
	default:
		if closer == '}' {
			return s.name(b)
		}
		return s.value(b)
	}
}

// peek passes over white space and comments, and returns the next byte, or zero at the end.
func (s *Scanner) peek() byte {
	for s.at < len(s.input) {
		switch b := s.input[s.at]; {
		case b > '/':
			return b
		case b == ' ' || b == '\n' || b == '\t' || b == '\r':
			s.at++
		case b != '/' || !s.Comments || !s.skipComment():
			return b
		}
	}
	return 0
}

func (s *Scanner) skipComment() bool {
	rest, found := s.input[s.at:], false
	if strings.HasPrefix(rest, "//") {
		_, rest, _ = strings.Cut(rest, "\n")
		found = true
	} else if strings.HasPrefix(rest, "/*") {
		_, rest, found = strings.Cut(rest[2:], "*/")
	}
	if found {
		s.at = len(s.input) - len(rest)
	}
	return found
}

func (s *Scanner) isQuote(b byte) bool { return b == '"' || b == '\'' && s.SingleQuotes }

func (s *Scanner) name(b byte) Token {
	if s.isQuote(b) {
		return s.quoted(Name)
	}
	if s.word(); !s.UnquotedNames || s.text == "" {
		return s.fail("a name in quotes is missing")
	}
	return Name
}

func (s *Scanner) value(b byte) Token {
	switch s.start = s.at; {
	case s.isQuote(b):
		return s.quoted(String)
	case b-'0' <= 9 || b == '-':
		if end, kind := skipNumber(s.input, s.at); end != unusual && end < len(s.input) && !inWord[s.input[end]] {
			s.text, s.at, s.escaped = s.input[s.at:end], end, false
			return kind
		}
	case b == '{' || b == '[':
		if len(s.open) == MaxDepth {
			return s.fail(fmt.Sprintf("values nest more than %d deep", MaxDepth))
		}
		s.at, s.open = s.at+1, append(s.open, b+2) // which is the closing bracket
		if b == '{' {
			return ObjectStart
		}
		return ArrayStart
	}
	switch s.word(); s.text {
	case "true":
		return True
	case "false":
		return False
	case "null":
		return Null
	}
	if token := s.number(); token != End {
		return token
	}
	s.at -= len(s.text)
	return s.fail("a value is missing or malformed")
}

// word takes the characters that a number, a keyword or an unquoted name may have.
func (s *Scanner) word() {
	end := s.at
	for end < len(s.input) && inWord[s.input[end]] {
		end++
	}
	s.text, s.at, s.escaped = s.input[s.at:end], end, false
}

var inWord = func() (table [256]bool) {
	for b := range table {
		table[b] = b >= 0x80 || 'a' <= b|0x20 && b|0x20 <= 'z' || strings.ContainsRune("0123456789+-._$@#*", rune(b))
	}
	return table
}()

// number returns the kind of number that the word is, or End.
func (s *Scanner) number() Token {
	unsigned := strings.TrimPrefix(s.text, "-")
	rest, ok := cutDigits(unsigned)
	switch {
	case !ok && s.NonNumbers && isNonNumber(s.text):
		return Float
	case !ok, unsigned[0] == '0' && len(unsigned)-len(rest) > 1 && !s.LeadingZeros:
		return End
	case rest == "":
		return Integer
	case rest[0] == '.':
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && rest[0]|0x20 == 'e' {
		if rest = rest[1:]; rest[0] == '+' || rest[0] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	if !ok || rest != "" {
		return End
	}
	return Float
}

func cutDigits(s string) (rest string, found bool) {
	n := skipDigits(s, 0)
	return s[n:], n > 0
}

func isNonNumber(text string) bool {
	switch text {
	case "NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF":
		return true
	default:
		return false
	}
}
