package simd

import "encoding/binary"

// Packed integers lie end to end, the least significant bit first, as in Parquet.

// Unpack fills dst with the packed integers of src from number first on, and returns the largest.
// Each has width bits, at most 32, and src must hold them all. Spare bytes after them make it faster.
func Unpack(dst []int32, src []byte, first, width int) (largest uint32) {
	if head := min(-first&7, len(dst)); head > 0 { // groups of eight start on a byte
		largest = unpackGo(dst[:head], src, first, width)
		dst, first = dst[head:], first+head
	}
	done, inGroups := unpackFast(dst, src[first>>3*width:], width)
	return max(largest, inGroups, unpackGo(dst[done:], src, first+done, width))
}

func unpackGo(dst []int32, src []byte, first, width int) (largest uint32) {
	for i := range dst {
		x := uint32(Bits(src, (first+i)*width, width))
		dst[i], largest = int32(x), max(largest, x)
	}
	return largest
}

// UnpackRuns is a shortcut for a reader of Parquet's mix of repeated and bit-packed runs, which is
// its twin. It decodes as many whole runs from the start of src as it quickly can, maybe none, and
// returns the number of their values, of their bytes, and the largest value. It may overwrite the rest of dst.
func UnpackRuns(dst []int32, src []byte, width int) (done, size int, largest uint32) {
	return unpackRunsFast(dst, src, width)
}

// Widen sets dst[i] to src[i] for every value of src.
func Widen(dst []int64, src []int32) {
	dst = dst[:len(src)]
	for i := widenFast(dst, src); i < len(src); i++ {
		dst[i] = int64(src[i])
	}
}

// Bits returns width bits of src, at most 57, from bit at on. Bits past the end of src are zero.
func Bits(src []byte, at, width int) uint64 {
	src = src[at>>3:]
	if len(src) < 8 {
		var padded [8]byte
		copy(padded[:], src)
		src = padded[:]
	}
	return binary.LittleEndian.Uint64(src) >> (at & 7) & (1<<(width&63) - 1)
}
