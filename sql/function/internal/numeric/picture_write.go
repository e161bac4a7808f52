package numeric

import (
	"bytes"
	"slices"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
)

func (p *picture) writeAll(f *function.Frame) error {
	scale := f.Args[0].Type().Scale()
	return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) { return p.write(buf, f.Args[0].Decimal(i), scale), nil })
}

// write appends x to an empty buf. Signs and brackets stay next to the digits; spaces pad outside them.
func (p *picture) write(buf []byte, x decimal.Int128, scale int) []byte {
	var text [decimal.MaxDigits + 4]byte
	whole, fraction, _ := bytes.Cut(x.Abs().Append(text[:0], scale), []byte("."))
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	if len(whole) > p.whole || len(fraction) > p.decimal {
		whole, fraction = bytes.Repeat([]byte("#"), p.whole), bytes.Repeat([]byte("#"), p.decimal)
	}
	negative := x.Sign() < 0
	if p.closing == "PR" && negative {
		buf = append(buf, '<')
	}
	if buf = appendSign(buf, p.opening, negative); p.currency {
		buf = append(buf, '$')
	}
	if buf = p.writeWhole(buf, whole); p.point {
		if last := len(buf) - 1; last >= 0 && buf[last] == ' ' {
			buf[last] = '0'
		}
		buf = appendZeros(append(append(buf, '.'), fraction...), p.decimal-len(fraction))
		if p.decimal == 0 {
			buf[len(buf)-1] = ' '
		}
	}
	return appendSign(buf, p.closing, negative)
}

func (p *picture) writeWhole(buf, digits []byte) []byte {
	next := len(digits) - p.whole // negative while there is only padding
	for g, group := range p.groups {
		if g > 0 {
			if last := buf[len(buf)-1]; '0' <= last && last <= '9' {
				buf = append(buf, ',')
			} else {
				buf = appendPadding(buf)
			}
		}
		for range group.size {
			switch {
			case next >= 0:
				buf = append(buf, digits[next])
			case group.padded:
				buf = append(buf, '0')
			default:
				buf = appendPadding(buf)
			}
			next++
		}
	}
	return buf
}

// appendPadding adds a space, before any signs that buf ends with.
func appendPadding(buf []byte) []byte {
	return slices.Insert(buf, len(bytes.TrimRight(buf, "+-<")), ' ')
}

// appendSign adds a sign of the given kind, before any spaces that buf ends with.
func appendSign(buf []byte, kind string, negative bool) []byte {
	end := len(bytes.TrimRight(buf, " "))
	switch {
	case kind == "":
		return buf
	case kind == "PR" && negative:
		return slices.Insert(buf, end, '>')
	case kind == "PR":
		return append(buf, "  "...)
	case negative:
		return slices.Insert(buf, end, '-')
	case kind == "S":
		return slices.Insert(buf, end, '+')
	default:
		return append(buf, ' ')
	}
}

func appendZeros(buf []byte, n int) []byte {
	for range n {
		buf = append(buf, '0')
	}
	return buf
}
