package sparkhash

import (
	"encoding/binary"
	"math/bits"
)

// This is 32-bit MurmurHash3, except that Spark takes each byte past the last whole word as a word of
// its own, with its sign. No library does that.

func murmurMix(h, word uint32) uint32 {
	word = bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
	return bits.RotateLeft32(h^word, 13)*5 + 0xe6546b64
}

func murmurFinish(h uint32, length int) int32 {
	h ^= uint32(length)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h ^ h>>16)
}

func murmurInt32(x, seed int32) int32 { return murmurFinish(murmurMix(uint32(seed), uint32(x)), 4) }

func murmurInt64(x int64, seed int32) int32 {
	return murmurFinish(murmurMix(murmurMix(uint32(seed), uint32(x)), uint32(x>>32)), 8)
}

func murmurBytes(b []byte, seed int32) int32 {
	h, rest := uint32(seed), b
	for ; len(rest) >= 4; rest = rest[4:] {
		h = murmurMix(h, binary.LittleEndian.Uint32(rest))
	}
	for _, tail := range rest {
		h = murmurMix(h, uint32(int8(tail)))
	}
	return murmurFinish(h, len(b))
}
