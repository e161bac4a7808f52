// Package plainvalue is the quick way through a column of numbers or dates that are written as nearly all are.
package plainvalue

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Convert sets the rows of v from i on from their spans of a text, for as long as those are plain, and returns
// the first row that it leaves.
func Convert(v *vector.Vector, text string, spans []vector.Span, i int) int {
	switch spans = spans[i:]; v.Type().Kind() {
	case types.IntKind:
		i += plainIntegers(vector.Values[int32](v)[i:], text, spans)
	case types.BigIntKind:
		i += plainIntegers(vector.Values[int64](v)[i:], text, spans)
	case types.DoubleKind:
		i += plainDoubles(vector.Values[float64](v)[i:], text, spans)
	case types.DateKind:
		i += plainDates(vector.Values[int32](v)[i:], text, spans)
	case types.DecimalKind:
		if v.Layout() == vector.Int64Layout {
			i += plainDecimals(vector.Values[int64](v)[i:], text, spans, v.Type())
		}
	}
	return i
}

// plainNumber reads up to 18 digits with an optional minus and point. Scale is -1 if there is no point.
func plainNumber(s string) (unscaled int64, scale int, ok bool) {
	if s == "" || len(s) > decimal.MaxDigits64 || s[len(s)-1]-'0' > 9 {
		return 0, 0, false
	}
	scale = -1
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			unscaled = unscaled*10 + int64(digit)
		case s[i] == '.' && scale < 0:
			scale = len(s) - i - 1
		case s[i] != '-' || i > 0:
			return 0, 0, false
		}
	}
	if s[0] == '-' {
		return -unscaled, scale, unscaled != 0 // a double's zero has a sign
	}
	return unscaled, scale, true
}

func plainIntegers[T int32 | int64](dst []T, text string, spans []vector.Span) int {
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		if !ok || scale >= 0 || int64(T(x)) != x {
			return i
		}
		dst[i] = T(x)
	}
	return len(spans)
}

func plainDoubles(dst []float64, text string, spans []vector.Span) int {
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		if !ok || max(x, -x) > 1<<53 { // up to there both operands are exact, so the quotient is rounded rightly
			return i
		}
		dst[i] = float64(x) / float64(decimal.Pow10Int64(max(scale, 0)))
	}
	return len(spans)
}

func plainDecimals(dst []int64, text string, spans []vector.Span, t types.Type) int {
	precision := min(t.Precision(), decimal.MaxDigits64)
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		shift := t.Scale() - max(scale, 0)
		if !ok || shift < 0 || shift > precision || max(x, -x) >= decimal.Pow10Int64(precision-shift) {
			return i
		}
		dst[i] = x * decimal.Pow10Int64(shift)
	}
	return len(spans)
}

func plainDates(dst []int32, text string, spans []vector.Span) int {
	for i, span := range spans {
		days, ok := datetime.ParseDate(text[span.Start:span.End()])
		if !ok {
			return i
		}
		dst[i] = days
	}
	return len(spans)
}
