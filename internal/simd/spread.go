package simd

import "encoding/binary"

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

// BitsToBytes sets the eight bytes of dst to 0 or 1 by the bits of b, the least significant first.
func BitsToBytes(dst []byte, b byte) {
	// Copy b to all eight places, keep one bit in each, and carry that to the top of its place.
	const ones = 0x0101_0101_0101_0101
	binary.LittleEndian.PutUint64(dst, (uint64(b)*ones&0x8040_2010_0804_0201+0x7f*ones)>>7&ones)
}
