package decimal

import (
	"math"
	"math/bits"
)

// Divisor divides many numbers by one, with a multiplication in place of each division.
type Divisor struct{ value, reciprocal uint64 }

// NewDivisor prepares to divide by d, which is positive.
func NewDivisor(d int64) Divisor { return Divisor{uint64(d), math.MaxUint64 / uint64(d)} }

// Quo returns x over the divisor, rounded towards zero.
func (d Divisor) Quo(x int64) int64 { return d.quo(x, 0) }

func (d Divisor) quo(x int64, bias uint64) int64 {
	sign := x >> 63
	size := uint64(x^sign-sign) + bias
	quotient, _ := bits.Mul64(size, d.reciprocal) // right, or one too small
	if size-quotient*d.value >= d.value {
		quotient++
	}
	return int64(quotient) ^ sign - sign
}

// RoundAll sets each of dst to that of src without its last digits, of which there are from 1 to MaxDigits64.
func RoundAll(dst, src []int64, digits int, mode Rounding) {
	unit := NewDivisor(Pow10Int64(digits))
	// A size is rounded by adding a bias, which may depend on the sign, and dividing.
	var positive, negative uint64
	switch mode {
	case HalfUp, HalfEven:
		positive, negative = unit.value/2, unit.value/2
	case Floor:
		negative = unit.value - 1
	case Ceiling:
		positive = unit.value - 1
	}
	for i, x := range src[:len(dst)] {
		rounded := unit.quo(x, positive^(positive^negative)&uint64(x>>63))
		if mode == HalfEven && rounded&1 != 0 {
			rounded = unit.quo(x, positive-1)
		}
		dst[i] = rounded
	}
}
