package number

import "math"

// FromFloat16 returns the number that IEEE 754's half precision stores as the given bits.
func FromFloat16(bits uint16) float32 {
	const sign, exponent = 0x8000, 0x7c00
	half := uint32(bits)
	single := half&sign<<16 | half&^sign<<13
	if half&exponent == exponent {
		return math.Float32frombits(single | 0x7f80_0000) // an infinity or NaN
	}
	return math.Float32frombits(single) * 0x1p112 // the difference of the exponents' biases
}
