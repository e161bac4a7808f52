package text

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/glintsql/glint/sql/decimal"
)

// digits is a number in decimal. Java rounds a float's shortest digits, half up, not its binary value.
type digits struct {
	negative bool
	text     []byte // with no leading zero; empty for zero
	point    int    // how many of them come before the point, which may be outside them
}

func (n *digits) setInteger(x int64) *digits { return n.setDecimal(decimal.FromInt64(x), 0) }

func (n *digits) setDecimal(x decimal.Int128, scale int) *digits {
	n.negative, n.text, n.point = x.Sign() < 0, n.text[:0], 1
	if !x.IsZero() {
		n.text = x.Abs().Append(n.text, 0)
		n.point = len(n.text) - scale
	}
	return n
}

func (n *digits) setFloat(x float64) *digits {
	n.negative, n.text, n.point = math.Signbit(x), n.text[:0], 1
	if x != 0 {
		mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(n.text, math.Abs(x), 'e', -1, 64), []byte("e"))
		power, _ := strconv.Atoi(string(exponent))
		n.text, n.point = slices.Delete(mantissa, 1, min(2, len(mantissa))), power+1
	}
	return n
}

// round keeps the first keep digits.
func (n *digits) round(keep int) {
	if keep >= len(n.text) {
		return
	}
	up := keep >= 0 && n.text[keep] >= '5'
	if n.text = n.text[:max(keep, 0)]; !up {
		return
	}
	if kept := len(bytes.TrimRight(n.text, "9")); kept > 0 {
		n.text = n.text[:kept]
		n.text[kept-1]++
	} else {
		n.text, n.point = append(n.text[:0], '1'), n.point+1
	}
}

// appendFixed appends the digits with the point after the first point of them.
func (n *digits) appendFixed(buf []byte, point, decimals int, d *directive) []byte {
	for at := min(0, point-1); at < point+decimals; at++ {
		digit := byte('0')
		if 0 <= at && at < len(n.text) {
			digit = n.text[at]
		}
		buf = append(buf, digit)
		if left := point - 1 - at; left == 0 && (decimals > 0 || d.has('#')) {
			buf = append(buf, '.')
		} else if left > 0 && left%3 == 0 && d.has(',') {
			buf = append(buf, ',')
		}
	}
	return buf
}

func (n *digits) appendScientific(buf []byte, decimals int, d *directive) []byte {
	n.round(decimals + 1)
	exponent, sign := n.point-1, "e+"
	if exponent < 0 {
		exponent, sign = -exponent, "e-"
	}
	buf = append(n.appendFixed(buf, 1, decimals, d), sign...)
	if exponent < 10 {
		buf = append(buf, '0')
	}
	return strconv.AppendInt(buf, int64(exponent), 10)
}

// signs returns what comes before and after a number.
func (d *directive) signs(negative bool) (before, after string) {
	switch {
	case negative && d.has('('):
		return "(", ")"
	case negative:
		return "-", ""
	case d.has('+'):
		return "+", ""
	case d.has(' '):
		return " ", ""
	default:
		return "", ""
	}
}

func (d *directive) appendFloat(buf []byte, x float64, scratch *digits) []byte {
	switch {
	case math.IsNaN(x):
		return append(buf, "NaN"...)
	case math.IsInf(x, 0):
		before, after := d.signs(x < 0)
		return append(buf, before+"Infinity"+after...)
	default:
		return d.appendNumber(buf, scratch.setFloat(x))
	}
}

// appendNumber fills an empty buf.
func (d *directive) appendNumber(buf []byte, n *digits) []byte {
	precision := d.precision
	if precision < 0 && d.verb != 'd' {
		precision = 6
	}
	before, after := d.signs(n.negative)
	buf = append(buf, before...)
	switch precision = max(precision, 0); d.verb {
	case 'e':
		buf = n.appendScientific(buf, precision, d)
	case 'g':
		precision = max(precision, 1)
		if n.round(precision); n.point < -3 || n.point > precision {
			buf = n.appendScientific(buf, precision-1, d)
		} else {
			buf = n.appendFixed(buf, n.point, precision-n.point, d)
		}
	default:
		n.round(n.point + precision)
		buf = n.appendFixed(buf, n.point, precision, d)
	}
	return d.fillZeros(append(buf, after...), len(before))
}

// appendUnsigned fills an empty buf.
func (d *directive) appendUnsigned(buf []byte, x uint64) []byte {
	base, prefix := 16, "0x"
	if d.verb == 'o' {
		base, prefix = 8, "0"
	}
	if d.has('#') {
		buf = append(buf, prefix...)
	}
	return d.fillZeros(strconv.AppendUint(buf, x, base), len(buf))
}

func (d *directive) fillZeros(field []byte, at int) []byte {
	missing := d.width - len(field)
	if missing <= 0 || !d.has('0') {
		return field
	}
	field = appendFill(field, '0', missing)
	copy(field[at+missing:], field[at:])
	appendFill(field[:at], '0', missing)
	return field
}
