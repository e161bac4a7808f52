package decimal

// FromBigEndian reads a two's-complement integer of any length, and reports whether it fits.
func FromBigEndian(b []byte) (x Int128, ok bool) {
	if len(b) > 0 {
		x = FromInt64(int64(int8(b[0])) >> 7)
	}
	for _, next := range b {
		if x.Hi>>55 != x.Hi>>63 {
			return x, false
		}
		x = Int128{Hi: x.Hi<<8 | int64(x.Lo>>56), Lo: x.Lo<<8 | uint64(next)}
	}
	return x, true
}
