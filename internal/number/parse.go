// Package number reads and writes numbers and booleans as text, by the rules of Spark's casts.
// Nothing here allocates for valid input or keeps the strings that it is given.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/decimal"
)

// Trim removes the ASCII spaces and control characters that a cast allows around a value.
func Trim(s string) string {
	for s != "" && isBlank(s[0]) {
		s = s[1:]
	}
	for s != "" && isBlank(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isBlank(c byte) bool { return c <= ' ' || c == 0x7f }

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// ParseInt reads a sign and digits. It is not ok for a fraction, an exponent or a value that T cannot hold.
func ParseInt[T int8 | int16 | int32 | int64](s string) (value T, ok bool) {
	s = Trim(s)
	digits, negative := cutSign(s)
	if digits == "" || len(digits) > decimal.MaxDigits64 {
		x, err := strconv.ParseInt(s, 10, 64)
		return T(x), err == nil && int64(T(x)) == x
	}
	var x int64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		x = x*10 + int64(digit)
	}
	if negative {
		x = -x
	}
	return T(x), int64(T(x)) == x
}

// ParseDecimal reads a number as a decimal(precision, scale), rounding half up. Its error is
// [decimal.ErrSyntax] or [decimal.ErrRange].
func ParseDecimal(s string, precision, scale int) (decimal.Int128, error) {
	x, err := decimal.Parse(Trim(s), scale)
	if err == nil && !x.Fits(precision) {
		return decimal.Int128{}, decimal.ErrRange
	}
	return x, err
}

// ParseFloat64 reads a number as Java spells it, which allows a suffix of d or f, or one of NaN, Inf
// and Infinity in any case. A number that is too large is infinite.
func ParseFloat64(s string) (value float64, ok bool) {
	if x, ok := parsePlainFloat(s); ok {
		return x, true
	}
	return parseFloat(s, 64)
}

// ParseFloat32 is ParseFloat64 for the nearest float32.
func ParseFloat32(s string) (value float32, ok bool) {
	x, ok := parseFloat(s, 32)
	return float32(x), ok
}

// parsePlainFloat reads the usual number: so few digits that one division rounds rightly.
func parsePlainFloat(s string) (float64, bool) {
	const exactDigits = 15
	s, negative := cutSign(s)
	if s == "" || len(s) > exactDigits || s == "." {
		return 0, false
	}
	var mantissa int64
	scale := -1
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			mantissa = mantissa*10 + int64(digit)
		case s[i] == '.' && scale < 0:
			scale = len(s) - i - 1
		default:
			return 0, false
		}
	}
	x := float64(mantissa) / float64(decimal.Pow10Int64(max(scale, 0)))
	if negative {
		x = -x
	}
	return x, true
}

func parseFloat(s string, bitSize int) (float64, bool) {
	s = Trim(s)
	if s == "+NaN" || s == "-NaN" {
		return math.NaN(), true
	}
	if last := len(s) - 1; last > 0 && s[last-1] <= '9' && (s[last]|0x20 == 'd' || s[last]|0x20 == 'f') {
		s = s[:last]
	}
	x, err := strconv.ParseFloat(s, bitSize)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(s, "_")
}

// ParseBool reads true, t, yes, y or 1, and false, f, no, n or 0, in any case.
func ParseBool(s string) (value, ok bool) {
	var lower [len("false")]byte
	if s = Trim(s); len(s) > len(lower) {
		return false, false
	}
	for i := range len(s) {
		if lower[i] = s[i]; 'A' <= s[i] && s[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(s)]) {
	case "true", "t", "yes", "y", "1":
		return true, true
	case "false", "f", "no", "n", "0":
		return false, true
	default:
		return false, false
	}
}
