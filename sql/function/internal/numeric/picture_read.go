package numeric

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (p *picture) readAll(f *function.Frame) error {
	var r pictureReader
	return function.Fill(f, func(i int) (decimal.Int128, error) {
		switch x, ok := r.read(p, f.Args[0].Text(i)); {
		case ok:
			return x, nil
		case f.Tolerates(i):
			return x, function.ErrNull
		default:
			return x, sqlerr.InvalidFormat.New("%.100q does not match the format %q; try_to_number gives NULL instead", f.Args[0].Text(i), p.text)
		}
	})
}

// pictureReader reads numbers one after another. It passes over white space anywhere.
type pictureReader struct {
	rest     string
	negative bool
	number   []byte // the digits and the point
	sizes    []int  // of the groups that were last read
}

func (r *pictureReader) read(p *picture, text string) (decimal.Int128, bool) {
	r.rest, r.negative, r.number = text, false, r.number[:0]
	bracketed := p.closing == "PR" && r.take('<')
	r.sign(p.opening)
	if p.currency && !r.take('$') || !r.digits(p.groups) {
		return decimal.Int128{}, false
	}
	if p.point && r.take('.') {
		r.number = append(r.number, '.')
		if !r.digits([]digitGroup{{size: p.decimal}}) {
			return decimal.Int128{}, false
		}
	}
	r.sign(p.closing)
	if bracketed && !r.take('>') || r.peek() != 0 || r.rest != "" {
		return decimal.Int128{}, false
	}
	x, err := decimal.Parse(string(r.number), p.decimal)
	if r.negative != bracketed {
		x = x.Neg()
	}
	return x, err == nil
}

// peek returns the next character, or zero at the end.
func (r *pictureReader) peek() byte {
	if r.rest != "" && r.rest[0] <= ' ' {
		r.rest = strings.TrimLeft(r.rest, " \t\n\v\f\r")
	}
	if r.rest == "" {
		return 0
	}
	return r.rest[0]
}

func (r *pictureReader) take(c byte) bool {
	found := r.peek() == c
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *pictureReader) sign(kind string) {
	if (kind == "S" || kind == "MI") && r.take('-') {
		r.negative = !r.negative
	} else if kind == "S" {
		r.take('+')
	}
}

// digits reads groups of digits, and reports whether they match the last of the wanted groups.
func (r *pictureReader) digits(groups []digitGroup) bool {
	r.sizes = append(r.sizes[:0], 0)
	for {
		if c := r.peek(); '0' <= c && c <= '9' {
			r.number, r.rest = append(r.number, c), r.rest[1:]
			r.sizes[len(r.sizes)-1]++
		} else if r.take(',') {
			r.sizes = append(r.sizes, 0)
		} else {
			break
		}
	}
	sizes := r.sizes
	if len(sizes) == 1 && sizes[0] == 0 {
		sizes = nil
	}
	for _, group := range slices.Backward(groups) {
		size := 0
		if last := len(sizes) - 1; last >= 0 {
			size, sizes = sizes[last], sizes[:last]
		}
		if size > group.size || group.padded && size < group.size {
			return false
		}
	}
	return len(sizes) == 0
}
