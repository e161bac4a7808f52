package csv

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/types"
)

const (
	intDigits   = 9  // an int holds any integer of so many digits
	exactDigits = 15 // and so does a double
	phoneDigits = 7  // after a plus sign, so many are taken for a telephone number
)

func isDigit(c byte) bool { return c-'0' <= 9 }

func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func (n *inference) numberReadings(value string, e *evidence) readings {
	likeSpark, unsigned := n.inferSchema == yes, value
	if value[0] == '-' || value[0] == '+' {
		unsigned = value[1:]
	}
	digits := skipDigits(unsigned, 0)
	switch {
	case !likeSpark && digits > 1 && unsigned[0] == '0':
		return 0 // a code
	case !likeSpark && digits > exactDigits && digits < len(unsigned):
		return 0 // a double would lose whole units
	case digits == len(unsigned) && digits > 0:
		e.digits = max(e.digits, digits)
		if digits < phoneDigits {
			return asNumber
		}
		if !likeSpark && value[0] == '+' {
			return 0
		}
		return integerReadings(value, digits, likeSpark)
	case digits > 0 && unsigned[digits] == '.' && skipDigits(unsigned, digits+1) == len(unsigned):
		e.hasPoint = true
		if len(unsigned)-digits == len(".000") && isGrouped(unsigned, '.') {
			return asDouble | asGroupedDouble | asCommaDouble
		}
		return asDouble | asGroupedDouble
	}
	e.hasComma = e.hasComma || strings.Contains(value, ",")
	e.hasPoint = e.hasPoint || strings.Contains(value, ".")
	return n.rareNumberReadings(value, unsigned)
}

func integerReadings(value string, digits int, likeSpark bool) readings {
	found := asNumber
	if digits <= intDigits {
		return found
	}
	if _, ok := number.ParseInt[int32](value); !ok {
		found &^= asInt
	}
	if _, ok := number.ParseInt[int64](value); !ok {
		found &^= asBigInt
	}
	if digits > types.MaxPrecision {
		found &^= asLongInteger
	}
	if digits > exactDigits && !likeSpark {
		found &^= asDouble | asCommaDouble | asGroupedDouble
	}
	return found
}

func (n *inference) rareNumberReadings(value, unsigned string) (found readings) {
	if value == n.floats.NaN || value == n.floats.Infinity || value == n.floats.MinusInfinity || unsigned == "Infinity" || value == "NaN" {
		return asDouble | asCommaDouble
	}
	if unsigned == "" || strings.Trim(unsigned, "0123456789.,eE+-"+thinSpaces) != "" {
		return 0
	}
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		found |= asDouble
	}
	var buffer [64]byte
	if plain, ok := withDecimalPoint(buffer[:0], value); ok {
		if _, err := strconv.ParseFloat(view(plain), 64); err == nil {
			found |= asCommaDouble
		}
	}
	if whole, fraction, _ := strings.Cut(unsigned, "."); isGrouped(whole, ',') && skipDigits(fraction, 0) == len(fraction) {
		found |= asGroupedDouble
	}
	return found
}

// isGrouped reports whether s is digits that mark divides into thousands.
func isGrouped(s string, mark byte) bool {
	i := skipDigits(s, 0)
	if i == 0 || i > 3 || i == len(s) || s[0] == '0' {
		return false
	}
	for i < len(s) && s[i] == mark && skipDigits(s, i+1) == i+4 {
		i += 4
	}
	return i == len(s)
}

// thinSpaces are the spaces with which spreadsheets mark thousands.
const thinSpaces = "\u00a0\u202f"

var spacesToPoints = strings.NewReplacer("\u00a0", ".", "\u202f", ".")

// withDecimalPoint respells a number such as -1.234,5 as -1234.5. It is not ok if a point does not mark thousands.
func withDecimalPoint(dst []byte, value string) (_ []byte, ok bool) {
	if strings.ContainsAny(value, thinSpaces) {
		value = spacesToPoints.Replace(value)
	}
	whole, _, _ := strings.Cut(value, ",")
	if last := strings.LastIndexByte(value, '.'); last >= 0 && (last > len(whole) || !isGrouped(strings.TrimLeft(whole, "+-"), '.')) {
		return dst, false
	}
	for i := range len(value) {
		switch c := value[i]; c {
		case ',':
			dst = append(dst, '.')
		case '.':
		default:
			dst = append(dst, c)
		}
	}
	return dst, true
}
