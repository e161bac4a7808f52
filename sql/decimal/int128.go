// Package decimal provides the 128-bit integers that hold wide decimals. A decimal is its
// unscaled value; precision and scale belong to its type.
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
