// Package simd holds the innermost loops. Each has a Go version that runs everywhere and, where it
// pays, generated AVX2 assembly that is chosen at run time. One loop, Snappy's search for tags, also
// has an AVX-512 form. The build tag purego leaves the assembly out.
package simd

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg simd

// Gather sets dst[i] to src[indexes[i]] for every index. The indexes must be within src.
func Gather[T any](dst, src []T, indexes []int32) {
	dst = dst[:len(indexes)]
	done := gatherFast(dst, src, indexes)
	indexes = indexes[done:]
	dst = dst[done:][:len(indexes)]
	for i, j := range indexes {
		dst[i] = src[j]
	}
}

// The Select functions write the ascending positions that pass a test to sel, which must be at
// least as long as the input, and return that part of sel. They may overwrite the rest of it.
//
// Each lets the assembly look at as many values as it can, and finishes in Go.

// SelectTrue selects the positions at which mask is true.
func SelectTrue(sel []int32, mask []bool) []int32 {
	i, n := selectTrueFast(sel[:len(mask)], mask)
	for ; i < len(mask); i++ {
		sel[n] = int32(i)
		if mask[i] {
			n++
		}
	}
	return sel[:n]
}

// SelectCodes selects the positions i at which table[codes[i]] is true. The codes must be within table.
func SelectCodes(sel, codes []int32, table []bool) []int32 {
	i, n := selectCodesFast(sel[:len(codes)], codes, table)
	for ; i < len(codes); i++ {
		sel[n] = int32(i)
		if table[codes[i]] {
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
	width := uint64(hi) - uint64(lo)
	i, n := selectRangeFast(sel[:len(values)], values, uint64(lo), width)
	for ; i < len(values); i++ {
		sel[n] = int32(i)
		if uint64(values[i])-uint64(lo) <= width {
			n++
		}
	}
	return sel[:n]
}

// SelectBitmap selects the positions at which bit values[i]-base of bitmap exists and is set.
func SelectBitmap[T int32 | int64](sel []int32, values []T, base int64, bitmap []uint64) []int32 {
	i, n := selectBitmapFast(sel[:len(values)], values, base, bitmap)
	for ; i < len(values); i++ {
		sel[n] = int32(i)
		if bit := uint64(int64(values[i]) - base); bit/64 < uint64(len(bitmap)) {
			n += int(bitmap[bit/64] >> (bit % 64) & 1)
		}
	}
	return sel[:n]
}
