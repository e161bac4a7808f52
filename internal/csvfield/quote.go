package csvfield

import (
	"strings"
	"unicode/utf8"
)

// Quoting puts fields in quotes if they are empty or hold a special character.
type Quoting struct {
	quote, escape string
	special       [256]byte // 1 or 0
}

// NewQuoting returns a quoting under which the quote, line ends and the bytes of separators are special.
// If escape is the quote, that is doubled as in RFC 4180.
func NewQuoting(separators, quote, escape string) *Quoting {
	q := &Quoting{quote: quote, escape: escape}
	for _, b := range []byte(separators + quote + "\r\n") {
		q.special[b] = 1
	}
	return q
}

// Needed reports whether a field must be quoted.
func (q *Quoting) Needed(field string) bool {
	var found byte
	special, rest := &q.special, field
	for ; len(rest) >= 4; rest = rest[4:] {
		found |= special[rest[0]] | special[rest[1]] | special[rest[2]] | special[rest[3]]
	}
	for i := range len(rest) {
		found |= special[rest[i]]
	}
	return found != 0 || field == ""
}

// Append appends a field, in quotes if need be.
func (q *Quoting) Append(buf []byte, field string) []byte {
	if q.Needed(field) {
		return AppendQuoted(buf, field, q.quote, q.escape)
	}
	return append(buf, field...)
}

// AppendQuoted appends a field in quotes, with the escape before each quote and escape in it.
func AppendQuoted(buf []byte, field, quote, escape string) []byte {
	buf = append(buf, quote...)
	if strings.Contains(field, quote) || escape != quote && strings.Contains(field, escape) {
		for field != "" {
			_, size := utf8.DecodeRuneInString(field)
			if char := field[:size]; char == quote || char == escape {
				buf = append(buf, escape...)
			}
			buf, field = append(buf, field[:size]...), field[size:]
		}
	}
	return append(append(buf, field...), quote...)
}
