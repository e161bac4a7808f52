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

// Round returns x over the divisor, rounded half up.
func (d Divisor) Round(x int64) int64 { return d.quo(x, d.value/2) }

func (d Divisor) quo(x int64, bias uint64) int64 {
	sign := x >> 63
	size := uint64(x^sign-sign) + bias
	quotient, _ := bits.Mul64(size, d.reciprocal) // right, or one too small
	if size-quotient*d.value >= d.value {
		quotient++
	}
	return int64(quotient) ^ sign - sign
}
