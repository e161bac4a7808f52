//go:build !purego

package simd

import "unsafe"

// arithmeticAVX2 has each operation for lanes of four bytes and of eight.
var arithmeticAVX2 = [...][2]func(dst, a, b *byte, size int, factor, offset int64) (spreadsA, spreadsB uint64){
	linear:    {linear32AVX2, linear64AVX2},
	addScaled: {addScaled32AVX2, addScaled64AVX2},
	multiply:  {multiply32AVX2, multiply64AVX2},
}

// arithmeticFast requires slices of one length.
func arithmeticFast[T Integer](op operation, dst, a, b []T, factor, offset T) (done int, spreadsA, spreadsB T) {
	width := int(unsafe.Sizeof(factor))
	size := len(dst) * width &^ 31
	if !hasAVX2 || width < 4 || size == 0 {
		return 0, 0, 0
	}
	x, y := arithmeticAVX2[op][width/8](firstByte(dst), firstByte(a), firstByte(b), size, int64(factor), int64(offset))
	if width == 4 {
		x, y = x|x>>32, y|y>>32
	}
	return size / width, T(x), T(y)
}

func firstByte[T Integer](s []T) *byte { return (*byte)(unsafe.Pointer(&s[0])) }
