package decimal

import "math/bits"

// wide is an unsigned 256-bit integer, least word first. It holds any product of two decimals.
type wide [4]uint64

// wordDigits is the largest power of ten that a word holds.
const wordDigits = 19

func magnitude(a Int128) wide {
	a = a.Abs()
	return wide{a.Lo, uint64(a.Hi)}
}

func (w wide) signed(negative bool) (a Int128, ok bool) {
	a = Int128{w[0], int64(w[1])}
	ok = w[2]|w[3] == 0 && a.Hi >= 0
	if negative {
		a = a.Neg()
	}
	return a, ok
}

func (w wide) add(x wide) wide {
	var carry uint64
	for i := range w {
		w[i], carry = bits.Add64(w[i], x[i], carry)
	}
	return w
}

// sub returns w-x, wrapped if w is less than x.
func (w wide) sub(x wide) (difference wide, less bool) {
	var borrow uint64
	for i := range w {
		w[i], borrow = bits.Sub64(w[i], x[i], borrow)
	}
	return w, borrow != 0
}

// mulWord returns w*x and the word that carries out of it.
func (w wide) mulWord(x uint64) (product wide, carry uint64) {
	for i := range w {
		hi, lo := bits.Mul64(w[i], x)
		w[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	return w, carry
}

// mul requires that w and x have two words each.
func (w wide) mul(x wide) wide {
	low, _ := w.mulWord(x[0])
	high, _ := wide{0, w[0], w[1]}.mulWord(x[1])
	return low.add(high)
}

// shiftUp appends n zeros to w.
func (w wide) shiftUp(n int) (shifted wide, ok bool) {
	for ; n > 0 && w != (wide{}); n -= wordDigits {
		var carry uint64
		if w, carry = w.mulWord(powersOfTen[min(n, wordDigits)].Lo); carry != 0 {
			return wide{}, false
		}
	}
	return w, true
}

func (w wide) divWord(x uint64) (quotient wide, remainder uint64) {
	for i := len(w) - 1; i >= 0; i-- {
		if w[i]|remainder != 0 {
			w[i], remainder = bits.Div64(remainder, w[i], x)
		}
	}
	return w, remainder
}

// divMod is long division by d, which has one or two words.
func (w wide) divMod(d wide) (quotient, remainder wide) {
	if d[1] == 0 {
		quotient, remainder[0] = w.divWord(d[0])
		return quotient, remainder
	}
	// With the divisor's top bit set, its top word estimates each word of the quotient to within two.
	scale := uint64(1) << bits.LeadingZeros64(d[1])
	d, _ = d.mulWord(scale)
	w, remainder[0] = w.mulWord(scale)
	for i := len(w) - 1; i >= 0; i-- {
		remainder = wide{w[i], remainder[0], remainder[1]}
		estimate := ^uint64(0)
		if remainder[2] < d[1] {
			estimate, _ = bits.Div64(remainder[2], remainder[1], d[1])
		}
		for ; estimate > 0; estimate-- {
			product, _ := d.mulWord(estimate)
			if rest, less := remainder.sub(product); !less {
				remainder = rest
				break
			}
		}
		quotient[i] = estimate
	}
	remainder, _ = remainder.divWord(scale)
	return quotient, remainder
}

// shiftDown drops the last n digits, n > 0, of a number with this magnitude and the given sign.
func (w wide) shiftDown(n int, mode Rounding, negative bool) wide {
	var lost, rest uint64
	for ; n > wordDigits && w != (wide{}); n -= wordDigits {
		w, rest = w.divWord(powersOfTen[wordDigits].Lo)
		lost |= rest
	}
	unit := powersOfTen[min(n, wordDigits)].Lo
	w, rest = w.divWord(unit)
	var away bool
	switch mode {
	case HalfUp:
		away = rest >= unit/2
	case HalfEven:
		away = rest > unit/2 || rest == unit/2 && lost|w[0]&1 != 0
	case Floor, Ceiling:
		away = lost|rest != 0 && negative == (mode == Floor)
	}
	if away {
		return w.add(wide{1})
	}
	return w
}

// shift multiplies by ten to the power of n, which may be negative, and applies the sign.
func (w wide) shift(n int, mode Rounding, negative bool) (Int128, bool) {
	if n < 0 {
		return w.shiftDown(-n, mode, negative).signed(negative)
	}
	w, ok := w.shiftUp(n)
	if !ok {
		return Int128{}, false
	}
	return w.signed(negative)
}
