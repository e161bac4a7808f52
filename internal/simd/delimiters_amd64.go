//go:build !purego

package simd

func delimitersFast(dst []Delimiters, text []byte, separator, quote byte) (blocks int) {
	if blocks = len(text) / 64; !hasAVX2 || blocks == 0 {
		return 0
	}
	delimitersAVX2(&dst[:blocks][0].Separators, &text[0], blocks, &[4]byte{separator, quote, '\n', '\r'})
	return blocks
}
