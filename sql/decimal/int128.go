// Package decimal provides the 128-bit integers that hold wide decimals, and exact arithmetic on
// them. A decimal is its unscaled value; precision and scale belong to its type. An operation that
// returns ok is false when the result needs more than 127 bits; [Int128.Fits] checks a precision.
package decimal

import (
	"cmp"
	"math/bits"
)

// Int128 is a two's-complement integer, laid out as in Arrow.
type Int128 struct {
	Lo uint64
	Hi int64
}

// FromInt64 sign-extends v.
func FromInt64(v int64) Int128 { return Int128{uint64(v), v >> 63} }

// Int64 returns a's low half, and whether that is all of a.
func (a Int128) Int64() (v int64, fits bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Add returns a+b, wrapping on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int128{lo, a.Hi + b.Hi + int64(carry)}
}

// Sub returns a-b, wrapping on overflow.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Int128{lo, a.Hi - b.Hi - int64(borrow)}
}

// Neg returns -a.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Cmp(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// IsZero reports whether a is zero.
func (a Int128) IsZero() bool { return a == Int128{} }

// Sign returns -1, 0 or 1.
func (a Int128) Sign() int { return a.Cmp(Int128{}) }

// Abs returns the distance of a from zero.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Mul64 returns the whole product of x and y.
func Mul64(x, y int64) Int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return Int128{lo, int64(hi) - x>>63&y - y>>63&x}
}

const (
	// MaxDigits is the most digits for which every number fits an Int128.
	MaxDigits = 38
	// MaxDigits64 is the most digits for which every number fits an int64.
	MaxDigits64 = 18
)

var powersOfTen = func() (powers [MaxDigits + 1]Int128) {
	powers[0] = Int128{Lo: 1}
	for i := 1; i <= MaxDigits; i++ {
		carry, lo := bits.Mul64(powers[i-1].Lo, 10)
		powers[i] = Int128{lo, powers[i-1].Hi*10 + int64(carry)}
	}
	return powers
}()

// Pow10 returns ten to the power of n, for n from 0 to MaxDigits.
func Pow10(n int) Int128 { return powersOfTen[n] }

// Pow10Int64 is Pow10 for n up to MaxDigits64.
func Pow10Int64(n int) int64 { return int64(powersOfTen[n].Lo) }

// Fits reports whether a has at most the given digits.
func (a Int128) Fits(precision int) bool {
	a = a.Abs()
	return a.Hi >= 0 && a.Sub(powersOfTen[precision]).Hi < 0
}

// Digits returns the number of digits in a. Zero has one.
func (a Int128) Digits() int {
	n := 1
	for n <= MaxDigits && !a.Fits(n) {
		n++
	}
	return n
}
