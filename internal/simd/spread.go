package simd

// Spread puts the values of src, in order, at the positions of dst whose bit is set, and fill at
// the others. src must have a value for each such position.
func Spread(dst, src []int32, bitmap []uint64, fill int32) {
	i, used := spreadFast(dst, src, bitmap[:(len(dst)+63)/64], fill)
	for ; i < len(dst); i++ {
		dst[i] = fill
		if bitmap[i/64]>>(i%64)&1 != 0 {
			dst[i] = src[used]
			used++
		}
	}
}

// ExpandBits sets byte i of dst to bit i of src. dst is eight times as long as src.
func ExpandBits(dst, src []byte) {
	for i, b := range src {
		*(*[8]byte)(dst[8*i:]) = expandedBits[b]
	}
}

var expandedBits = func() (table [256][8]byte) {
	for i := range 8 * len(table) {
		table[i/8][i%8] = byte(i / 8 >> (i % 8) & 1)
	}
	return table
}()
