package numeric

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// numeral is a number as decimal digits: 0.digits times ten to the power of point.
type numeral struct {
	negative bool
	digits   []byte // neither the first nor the last is zero
	point    int
	float    float64 // the size of a float or a double; otherwise zero
}

// read makes n row i of a numeric vector, times ten to the power of shift.
func (n *numeral) read(v *vector.Vector, i, shift int) {
	var text []byte
	n.float, n.point = 0, shift
	switch t := v.Type(); {
	case t == types.Float:
		n.setFloat(float64(vector.Values[float32](v)[i])*math.Pow10(shift), -1)
		return
	case t == types.Double:
		n.setFloat(vector.Values[float64](v)[i]*math.Pow10(shift), -1)
		return
	case t.IsIntegral():
		text = strconv.AppendInt(n.digits[:0], v.Int64(i), 10)
	default:
		text = v.Decimal(i).Append(n.digits[:0], 0)
		n.point -= t.Scale()
	}
	if n.negative = text[0] == '-'; n.negative {
		text = append(text[:0], text[1:]...)
	}
	n.point += len(text)
	n.setDigits(text)
}

// setFloat takes the given digits of x after its first, or as few as tell it from other doubles if that is -1.
func (n *numeral) setFloat(x float64, precision int) {
	n.negative, n.float = math.Signbit(x), math.Abs(x)
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(n.digits[:0], n.float, 'e', precision, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	n.point = power + 1
	n.setDigits(append(mantissa[:1], mantissa[min(2, len(mantissa)):]...))
}

func (n *numeral) setDigits(digits []byte) {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if n.digits = digits; len(digits) == 0 {
		n.point = 0
	}
}

// digit returns the digit at a position, counting from the first.
func (n *numeral) digit(i int) byte {
	if i < 0 || i >= len(n.digits) {
		return '0'
	}
	return n.digits[i]
}

// round keeps so many digits. A tie goes to the even neighbour.
func (n *numeral) round(keep int) {
	const tieBreakingDigits = 60
	if keep >= len(n.digits) {
		return
	}
	if n.float != 0 && keep == len(n.digits)-1 && n.digit(keep) == '5' { // the double itself may be on either side
		negative, point := n.negative, n.point
		n.setFloat(n.float, tieBreakingDigits)
		n.negative, keep = negative, keep+n.point-point
	}
	first := n.digit(keep)
	up := first > '5' || first == '5' && (keep < len(n.digits)-1 || n.digit(keep-1)%2 == 1)
	kept := n.digits[:max(keep, 0)]
	if up {
		for len(kept) > 0 && kept[len(kept)-1] == '9' {
			kept = kept[:len(kept)-1]
		}
		if len(kept) == 0 {
			kept, n.point = append(kept, '0'), n.point+1
		}
		kept[len(kept)-1]++
	}
	n.setDigits(kept)
}

func (p *pattern) write(buf []byte, n *numeral) []byte {
	if math.IsNaN(n.float) {
		return append(buf, "NaN"...)
	}
	around := p.positive
	if n.negative {
		around = p.negative
	}
	switch buf = append(buf, around.prefix...); {
	case math.IsInf(n.float, 0):
		buf = append(buf, "∞"...)
	case p.exponentDigits > 0:
		buf = p.writeScientific(buf, n)
	default:
		n.round(n.point + p.maxFraction)
		fraction := max(p.minFraction, len(n.digits)-n.point)
		whole := max(p.minWhole, n.point)
		if whole+fraction == 0 {
			whole = 1
		}
		buf = p.writeDigits(buf, n, whole, fraction, p.grouping)
	}
	return append(buf, around.suffix...)
}

// writeDigits writes so many digits on each side of n's point.
func (p *pattern) writeDigits(buf []byte, n *numeral, whole, fraction, grouping int) []byte {
	for left := whole; left > 0; left-- {
		if grouping > 0 && left < whole && left%grouping == 0 {
			buf = append(buf, ',')
		}
		buf = append(buf, n.digit(n.point-left))
	}
	if fraction > 0 || p.alwaysPoint {
		buf = append(buf, '.')
	}
	for i := range fraction {
		buf = append(buf, n.digit(n.point+i))
	}
	return buf
}

func (p *pattern) writeScientific(buf []byte, n *numeral) []byte {
	n.round(p.maxWhole + p.maxFraction)
	whole := p.minWhole
	if p.maxWhole > max(p.minWhole, 1) { // the exponent is a multiple of maxWhole
		if whole = 1; len(n.digits) > 0 {
			whole += int(datetime.FloorMod(int64(n.point-1), int64(p.maxWhole)))
		}
	}
	exponent := n.point - whole
	if len(n.digits) == 0 {
		exponent = 0
	}
	n.point = whole
	buf = append(p.writeDigits(buf, n, whole, max(len(n.digits), p.minWhole+p.minFraction)-whole, 0), 'E')
	if exponent < 0 {
		buf = append(buf, '-')
	}
	return fmt.Appendf(buf, "%0*d", p.exponentDigits, max(exponent, -exponent))
}
