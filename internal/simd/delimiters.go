package simd

import "encoding/binary"

// Delimiters marks the bytes that structure 64 bytes of CSV, the first in the lowest bit.
type Delimiters struct {
	Separators, Quotes uint64
	LineEnds           uint64 // line feeds and carriage returns
}

// FindDelimiters describes each 64 bytes of text, and any that are left over, in one entry of dst.
func FindDelimiters(dst []Delimiters, text []byte, separator, quote byte) {
	for block := delimitersFast(dst, text, separator, quote); block*64 < len(text); block++ {
		var padded [64]byte
		present := uint64(1)<<copy(padded[:], text[block*64:]) - 1
		var d Delimiters
		for i := 0; i < len(padded); i += 8 {
			word := binary.LittleEndian.Uint64(padded[i:])
			d.Separators |= equalBytes(word, separator) << i
			d.Quotes |= equalBytes(word, quote) << i
			d.LineEnds |= (equalBytes(word, '\n') | equalBytes(word, '\r')) << i
		}
		dst[block] = Delimiters{d.Separators & present, d.Quotes & present, d.LineEnds}
	}
}

// equalBytes returns a bit for each byte of word that is c.
func equalBytes(word uint64, c byte) uint64 {
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0102040810204080
	word ^= ones * uint64(c)
	zeros := ^(word&low7 + low7 | word | low7)
	return zeros >> 7 * gather >> 56
}
