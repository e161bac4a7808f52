package jsonvalue

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// The characters that have short escapes, and the letters of those.
const (
	shortEscaped = "\"\\\b\f\n\r\t/"
	shortEscapes = `"\bfnrt/`
)

const unclosedString = "a string is not closed"

// quoted reads the string whose opening quote comes next.
func (s *Scanner) quoted(token Token) Token {
	input, quote := s.input, s.input[s.at]
	s.escaped = false
	for at := s.at; ; {
		switch at = skipPlain(input, at+1, quote); {
		case at == len(input):
			return s.fail(unclosedString)
		case input[at] == quote:
			s.text, s.at = input[s.at+1:at], at+1
			return token
		case input[at] == '\\':
			if at++; !s.isEscape(input[at:]) {
				return s.fail("a string has a malformed escape")
			}
			s.escaped = true
		case !s.ControlChars:
			return s.fail("a string has an unescaped control character")
		}
	}
}

// eachByte has a one in each byte.
const eachByte = 0x0101_0101_0101_0101

// eightBytes returns the bytes at a position that the caller knows to have as many, the first lowest.
func eightBytes(text string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at))[:])
}

// skipPlain returns the position of the next quote, backslash or control character, or else the end.
// Subtracting n from a byte below 0x80 sets its high bit if it is less than n.
func skipPlain(text string, at int, quote byte) int {
	for quotes := uint64(quote) * eachByte; len(text)-at >= 8; at += 8 {
		w := eightBytes(text, at)
		special := ((w ^ quotes) - eachByte) | ((w ^ '\\'*eachByte) - eachByte) | (w - ' '*eachByte)
		if special = special &^ w & (0x80 * eachByte); special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != quote && text[at] != '\\' {
		at++
	}
	return at
}

func (s *Scanner) isEscape(rest string) bool {
	return isStandardEscape(rest) || rest != "" && rest[0] != 'u' && (s.AnyEscape || s.isQuote(rest[0]))
}

func isStandardEscape(rest string) bool {
	return rest != "" && (strings.IndexByte(shortEscapes, rest[0]) >= 0 || rest[0] == 'u' && codeUnit(rest[1:]) >= 0)
}

// codeUnit reads four hexadecimal digits, or returns -1.
func codeUnit(s string) rune {
	n, err := strconv.ParseUint(s[:min(4, len(s))], 16, 16)
	if err != nil || len(s) < 4 {
		return -1
	}
	return rune(n)
}

// Text returns the current name or string without its escapes, or the current number or keyword as it
// is written. It is valid until the next call.
func (s *Scanner) Text() string {
	if !s.escaped {
		return s.text
	}
	return s.unescape()
}

func (s *Scanner) unescape() string {
	s.plain = s.plain[:0]
	for rest := s.text; ; {
		before, after, found := strings.Cut(rest, `\`)
		if s.plain = append(s.plain, before...); !found {
			return view(s.plain)
		}
		s.plain, rest = appendEscaped(s.plain, after)
	}
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// appendEscaped appends the character whose escape, after the backslash, starts s.
func appendEscaped(buf []byte, s string) (_ []byte, rest string) {
	if at := strings.IndexByte(shortEscapes, s[0]); at >= 0 {
		return append(buf, shortEscaped[at]), s[1:]
	}
	if s[0] != 'u' {
		return append(buf, s[0]), s[1:]
	}
	r, rest := codeUnit(s[1:]), s[5:]
	if low, found := strings.CutPrefix(rest, `\u`); found {
		if pair := utf16.DecodeRune(r, codeUnit(low)); pair != utf8.RuneError {
			r, rest = pair, low[4:]
		}
	}
	return utf8.AppendRune(buf, r), rest
}

// appendQuoted appends s as a JSON string in which the characters past limit are escaped.
func appendQuoted(buf []byte, s string, limit rune) []byte {
	buf = append(buf, '"')
	if skipPlain(s, 0, '"') == len(s) && limit == utf8.MaxRune && utf8.ValidString(s) {
		return append(append(buf, s...), '"')
	}
	done := 0
	for at, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && r <= limit && r != utf8.RuneError {
			continue
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		buf, done = append(buf, s[done:at]...), at+size
		switch short := strings.IndexRune(shortEscaped, r); {
		case short >= 0:
			buf = append(buf, '\\', shortEscapes[short])
		case r >= ' ' && r <= limit:
			buf = utf8.AppendRune(buf, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				buf = fmt.Appendf(buf, `\u%04X`, unit)
			}
		}
	}
	return append(append(buf, s[done:]...), '"')
}
