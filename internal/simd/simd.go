// Package simd holds the innermost loops. Each has a Go version that runs everywhere and, where it
// pays, generated AVX2 assembly that is chosen at run time.
package simd

// Gather sets dst[i] to src[indexes[i]] for every index. The indexes must be within src.
func Gather[T any](dst, src []T, indexes []int32) {
	dst = dst[:len(indexes)]
	for i, j := range indexes {
		dst[i] = src[j]
	}
}

// The Select functions write the ascending positions that pass a test to sel, which must be at
// least as long as the input, and return that part of sel. They may overwrite the rest of it.

// SelectTrue selects the positions at which mask is true.
func SelectTrue(sel []int32, mask []bool) []int32 {
	n := 0
	for i, keep := range mask {
		sel[n] = int32(i)
		if keep {
			n++
		}
	}
	return sel[:n]
}

// SelectCodes selects the positions i at which table[codes[i]] is true.
func SelectCodes(sel, codes []int32, table []bool) []int32 {
	n := 0
	for i, code := range codes {
		sel[n] = int32(i)
		if table[code] {
			n++
		}
	}
	return sel[:n]
}

// SelectRange selects the positions at which lo <= values[i] <= hi.
func SelectRange[T int32 | int64](sel []int32, values []T, lo, hi T) []int32 {
	if lo > hi {
		return sel[:0]
	}
	n, width := 0, uint64(hi)-uint64(lo)
	for i, v := range values {
		sel[n] = int32(i)
		if uint64(v)-uint64(lo) <= width {
			n++
		}
	}
	return sel[:n]
}

// SelectBitmap selects the positions at which bit values[i]-base of bitmap exists and is set.
func SelectBitmap[T int32 | int64](sel []int32, values []T, base int64, bitmap []uint64) []int32 {
	n := 0
	for i, v := range values {
		sel[n] = int32(i)
		if bit := uint64(int64(v) - base); bit/64 < uint64(len(bitmap)) {
			n += int(bitmap[bit/64] >> (bit % 64) & 1)
		}
	}
	return sel[:n]
}
