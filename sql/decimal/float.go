package decimal

import (
	"math"
	"strconv"
	"unsafe"
)

// Where a float holds both the unscaled value and the power of ten exactly, one division gives the
// nearest float to their quotient.
const (
	// MaxExactScale is the largest power of ten that a float64 holds exactly.
	MaxExactScale = 22
	// MaxExactInteger is the integer up to which a float64 holds all exactly.
	MaxExactInteger = 1 << 53

	maxExactScale32   = 10
	maxExactInteger32 = 1 << 24
)

// Float64 returns the nearest float64 to a at the given scale.
func (a Int128) Float64(scale int) float64 {
	if x, narrow := a.Int64(); narrow && -MaxExactInteger <= x && x <= MaxExactInteger && scale <= MaxExactScale {
		return float64(x) / math.Pow10(scale)
	}
	return a.nearestFloat(scale, 64)
}

// Float32 returns the nearest float32 to a at the given scale.
func (a Int128) Float32(scale int) float32 {
	if x, narrow := a.Int64(); narrow && -maxExactInteger32 <= x && x <= maxExactInteger32 && scale <= maxExactScale32 {
		return float32(x) / float32(math.Pow10(scale))
	}
	return float32(a.nearestFloat(scale, 32))
}

func (a Int128) nearestFloat(scale, bitSize int) float64 {
	var buf [MaxDigits + 4]byte
	x, _ := strconv.ParseFloat(borrowText(a.Append(buf[:0], scale)), bitSize) // a decimal is always in range
	return x
}

// FromFloat64 returns the shortest decimal number that reads back as x, rounded half up to the given
// scale. It is not ok for NaN, an infinity, or a result of more than MaxDigits.
func FromFloat64(x float64, scale int) (a Int128, ok bool) {
	// Away from a tie, the error of the product cannot change how it rounds.
	if scaled := x * math.Pow10(scale); math.Abs(scaled) < 1<<40 && math.Abs(scaled-math.RoundToEven(scaled)) < 0.499 {
		return FromInt64(int64(math.RoundToEven(scaled))), true
	}
	var buf [32]byte
	a, err := Parse(borrowText(strconv.AppendFloat(buf[:0], x, 'e', -1, 64)), scale)
	return a, err == nil
}

func borrowText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
