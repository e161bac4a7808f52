package decimal

import "math/bits"

// Rounding says which way a number goes when it loses digits.
type Rounding uint8

// The ways to round.
const (
	HalfUp   Rounding = iota // to the nearest; a tie goes away from zero
	HalfEven                 // to the nearest; a tie goes to the even neighbour
	Down                     // towards zero
	Floor                    // towards negative infinity
	Ceiling                  // towards positive infinity
)

// Shift returns a times ten to the power of n. A negative n drops digits, rounding by mode.
func (a Int128) Shift(n int, mode Rounding) (shifted Int128, ok bool) {
	if x, narrow := a.Int64(); narrow && 0 <= n && n <= MaxDigits64 {
		return Mul64(x, Pow10Int64(n)), true
	}
	return magnitude(a).shift(n, mode, a.Hi < 0)
}

// Rescale moves a from one scale to another, rounding half up.
func (a Int128) Rescale(from, to int) (rescaled Int128, ok bool) { return a.Shift(to-from, HalfUp) }

// Mul returns a*b.
func (a Int128) Mul(b Int128) (product Int128, ok bool) { return a.MulShift(b, 0) }

// MulShift returns a*b times ten to the power of n, rounded half up once, at the end.
func (a Int128) MulShift(b Int128, n int) (product Int128, ok bool) {
	x, narrowA := a.Int64()
	y, narrowB := b.Int64()
	if narrowA && narrowB && n == 0 {
		return Mul64(x, y), true
	}
	return magnitude(a).mul(magnitude(b)).shift(n, HalfUp, a.Hi^b.Hi < 0)
}

// Div returns a times ten to the power of n, over b, rounded half up. b is not zero. To divide
// decimals, n is the result's scale, less a's, plus b's.
func (a Int128) Div(b Int128, n int) (quotient Int128, ok bool) {
	x, narrowA := a.Int64()
	if y, narrowB := b.Int64(); narrowA && narrowB {
		return Div64(x, y, n)
	}
	return a.divide(b, n, HalfUp)
}

// Div64 is [Int128.Div] for narrow operands.
func Div64(x, y int64, n int) (quotient Int128, ok bool) {
	if n < 0 || n > MaxDigits {
		return FromInt64(x).divide(FromInt64(y), n, HalfUp)
	}
	size, divisor := uint64(max(x, -x)), uint64(max(y, -y))
	carry, low := bits.Mul64(size, powersOfTen[n].Lo)
	top, high := bits.Mul64(size, uint64(powersOfTen[n].Hi))
	if top != 0 || (high|carry)>>62 != 0 {
		return FromInt64(x).divide(FromInt64(y), n, HalfUp)
	}
	low, rounding := bits.Add64(low, divisor/2, 0)
	if high += carry + rounding; high >= divisor {
		quotient.Hi, high = int64(high/divisor), high%divisor
	}
	quotient.Lo, _ = bits.Div64(high, low, divisor)
	sign := FromInt64((x ^ y) >> 63)
	return Int128{quotient.Lo ^ sign.Lo, quotient.Hi ^ sign.Hi}.Sub(sign), true
}

// Quo is like Div, but rounds towards zero.
func (a Int128) Quo(b Int128, n int) (quotient Int128, ok bool) { return a.divide(b, n, Down) }

func (a Int128) divide(b Int128, n int, mode Rounding) (Int128, bool) {
	dividend, ok := magnitude(a).shiftUp(n)
	if !ok {
		return Int128{}, false
	}
	divisor := magnitude(b)
	quotient, remainder := dividend.divMod(divisor)
	if _, less := remainder.add(remainder).sub(divisor); !less && n >= 0 && mode == HalfUp {
		quotient = quotient.add(wide{1})
	}
	return quotient.shift(min(n, 0), mode, a.Hi^b.Hi < 0)
}

// Scaled is a decimal with its scale, for operations on two scales at once.
type Scaled struct {
	Value Int128
	Scale int // from 0 to MaxDigits
}

// align returns the magnitudes of a and b at the larger of their scales.
func align(a, b Scaled) (x, y wide) {
	x, _ = magnitude(a.Value).shiftUp(b.Scale - a.Scale)
	y, _ = magnitude(b.Value).shiftUp(a.Scale - b.Scale)
	return x, y
}

// alignNarrow is align, with signs, for values that each stay far from the limit of an Int128.
func alignNarrow(a, b Scaled) (x, y Int128, ok bool) {
	scale := max(a.Scale, b.Scale)
	narrowA, okA := a.Value.Int64()
	narrowB, okB := b.Value.Int64()
	if !okA || !okB || scale-min(a.Scale, b.Scale) > MaxDigits64 {
		return x, y, false
	}
	return Mul64(narrowA, Pow10Int64(scale-a.Scale)), Mul64(narrowB, Pow10Int64(scale-b.Scale)), true
}

// Add returns a+b at the given scale, rounded half up.
func (a Scaled) Add(b Scaled, scale int) (sum Int128, ok bool) {
	if x, y, narrow := alignNarrow(a, b); narrow && scale == max(a.Scale, b.Scale) {
		return x.Add(y), true
	}
	x, y := align(a, b)
	negative := a.Value.Hi < 0
	total := x.add(y)
	if negative != (b.Value.Hi < 0) {
		var less bool
		if total, less = x.sub(y); less {
			total, _ = y.sub(x)
			negative = !negative
		}
	}
	return total.shift(scale-max(a.Scale, b.Scale), HalfUp, negative)
}

// Rem returns the remainder of a over b, which is not zero, with a's sign and the larger scale.
func (a Scaled) Rem(b Scaled) Int128 {
	if x, y, narrow := alignNarrow(a, b); narrow {
		dividend, narrowX := x.Int64()
		if divisor, narrowY := y.Int64(); narrowX && narrowY {
			return FromInt64(dividend % divisor)
		}
	}
	x, y := align(a, b)
	if _, less := x.sub(y); !less {
		_, x = x.divMod(y) // only one of them was shifted, so the lesser has two words
	}
	remainder, _ := x.signed(a.Value.Hi < 0)
	return remainder
}

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Scaled) Cmp(b Scaled) int {
	if a.Scale < b.Scale {
		return -b.Cmp(a)
	}
	aligned, ok := b.Value.Rescale(b.Scale, a.Scale)
	if !ok {
		return -b.Value.Sign()
	}
	return a.Value.Cmp(aligned)
}
