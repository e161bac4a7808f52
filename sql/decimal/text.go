package decimal

import (
	"errors"
	"strconv"
)

// The errors of Parse.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits for a decimal")
)

// Parse reads a sign, digits with an optional point, and an optional exponent, with no space around
// them. It returns the value at the given scale, rounded half up, which has at most MaxDigits.
func Parse(s string, scale int) (Int128, error) {
	s, negative := cutSign(s)
	var value uint64
	point, end := -1, 0
	for ; end < len(s); end++ {
		if digit := s[end] - '0'; digit <= 9 {
			value = value*10 + uint64(digit)
		} else if s[end] == '.' && point < 0 {
			point = end
		} else {
			break
		}
	}
	digits, shift := end, scale
	if point >= 0 {
		digits, shift = digits-1, shift-(end-point-1)
	}
	if digits == 0 {
		return Int128{}, ErrSyntax
	}
	if end < len(s) {
		exponent, err := strconv.ParseInt(s[end+1:], 10, 32)
		if s[end]|0x20 != 'e' || err != nil {
			return Int128{}, ErrSyntax
		}
		shift += int(exponent)
	}
	if shift < 0 || digits+shift > MaxDigits64 {
		return parseLong(s[:end], digits, shift, negative)
	}
	result := int64(value) * Pow10Int64(shift)
	if negative {
		result = -result
	}
	return FromInt64(result), nil
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// parseLong returns the digits of mantissa times ten to the power of shift.
func parseLong(mantissa string, digits, shift int, negative bool) (Int128, error) {
	var w wide
	keep := digits + min(shift+1, 0) // the first digit that is dropped settles the rounding
	for i := 0; keep > 0; i++ {
		if mantissa[i] == '.' {
			continue
		}
		w, _ = w.mulWord(10)
		if w = w.add(wide{uint64(mantissa[i] - '0')}); w[3] != 0 {
			return Int128{}, ErrRange
		}
		keep--
	}
	result, ok := w.shift(max(shift, -1), HalfUp, negative)
	if !ok || !result.Fits(MaxDigits) {
		return Int128{}, ErrRange
	}
	return result, nil
}

// Append appends a with scale digits after the point, and never an exponent.
func (a Int128) Append(buf []byte, scale int) []byte {
	var text [MaxDigits + 3]byte
	at := len(text)
	for w := magnitude(a); w != (wide{}); {
		var group uint64
		w, group = w.divWord(powersOfTen[wordDigits].Lo)
		for end := at; group > 0 || w != (wide{}) && end-at < wordDigits; group /= 10 {
			at--
			text[at] = byte('0' + group%10)
		}
	}
	point := len(text) - scale
	for at >= point {
		at--
		text[at] = '0'
	}
	if a.Hi < 0 {
		buf = append(buf, '-')
	}
	if buf = append(buf, text[at:point]...); scale > 0 {
		buf = append(append(buf, '.'), text[point:]...)
	}
	return buf
}

// Text is Append as a string.
func (a Int128) Text(scale int) string { return string(a.Append(nil, scale)) }
