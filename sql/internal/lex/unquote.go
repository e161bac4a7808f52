package lex

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unquote returns what the text of a String or QuotedName token stands for.
func Unquote(token string) string {
	quote, body := token[0], token[1:len(token)-1]
	switch {
	case quote == '`':
		return strings.ReplaceAll(body, "``", "`")
	case quote|0x20 == 'r':
		return body[1:]
	case strings.IndexByte(body, '\\') < 0 && strings.IndexByte(body, quote) < 0:
		return body
	}
	out := make([]byte, 0, len(body))
	for len(body) > 0 {
		size := 1
		switch body[0] {
		case '\\':
			out, size = appendEscape(out, body)
		case quote:
			out, size = append(out, quote), 2
		default:
			out = append(out, body[0])
		}
		body = body[size:]
	}
	return string(out)
}

// escapes has the escapes that stand for something other than their second character.
// Those of LIKE keep their backslash.
var escapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// appendEscape decodes the escape that s starts with, and returns its size.
func appendEscape(out []byte, s string) ([]byte, int) {
	if r, ok := codePoint(s, `\u`, 4, 16); ok {
		if low, ok := codePoint(s[6:], `\u`, 4, 16); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf8.AppendRune(out, utf16.DecodeRune(r, low)), 12
		}
		if utf16.IsSurrogate(r) {
			r = '?' // as Java encodes half a pair
		}
		return utf8.AppendRune(out, r), 6
	}
	if r, ok := codePoint(s, `\U`, 8, 16); ok {
		return utf8.AppendRune(out, r), 10
	}
	if r, ok := codePoint(s, `\`, 3, 8); ok && r < utf8.RuneSelf {
		return append(out, byte(r)), 4
	}
	if decoded, ok := escapes[s[1]]; ok {
		return append(out, decoded...), 2
	}
	return append(out, s[1]), 2
}

func codePoint(s, prefix string, digits, base int) (rune, bool) {
	s, ok := strings.CutPrefix(s, prefix)
	if !ok || len(s) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:digits], base, 31)
	return rune(n), err == nil
}
