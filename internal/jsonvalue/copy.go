package jsonvalue

import (
	"math"
	"strings"

	"github.com/glintsql/glint/internal/number"
)

// AppendText appends the value that starts at the current token: a string as it is, and any other
// value as [Scanner.AppendJSON] does.
func (s *Scanner) AppendText(buf []byte) []byte {
	if s.token == String {
		return append(buf, s.Text()...)
	}
	return s.AppendJSON(buf)
}

// AppendJSON appends the value that starts at the current token as compact JSON, and moves to its last
// token. As in Spark, fractions are respelled as doubles, and characters past U+FFFF are escaped.
func (s *Scanner) AppendJSON(buf []byte) []byte {
	const lastPlain = 0xffff
	switch s.token {
	case ObjectStart, ArrayStart:
		closer := s.open[len(s.open)-1]
		buf = append(buf, closer-2)
		for first := true; s.More(); first = false {
			if !first {
				buf = append(buf, ',')
			}
			if s.token == Name {
				buf = append(appendQuoted(buf, s.Text(), lastPlain), ':')
				s.Next()
			}
			buf = s.AppendJSON(buf)
		}
		return append(buf, closer)
	case String:
		return appendQuoted(buf, s.Text(), lastPlain)
	case Integer:
		digits := strings.TrimLeft(s.text, "-0")
		if digits == "" {
			return append(buf, '0')
		} else if s.text[0] == '-' {
			buf = append(buf, '-')
		}
		return append(buf, digits...)
	case Float:
		x, _ := number.ParseFloat64(s.text)
		return appendFloat(buf, x, number.AppendFloat64)
	default:
		return append(buf, s.text...)
	}
}

// appendFloat quotes what JSON has no number for.
func appendFloat[T float32 | float64](buf []byte, x T, format func([]byte, T) []byte) []byte {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return append(format(append(buf, '"'), x), '"')
	}
	return format(buf, x)
}
