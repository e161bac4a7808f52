package join

import (
	"math/bits"

	"github.com/glintsql/glint/sql/vector"
)

// bloom is a Bloom filter that keeps all of a key's bits in one word.
type bloom struct {
	words []uint64
	shift uint
}

// newBloom sizes a filter at 16 to 32 bits a key, at which it passes about one stranger in a hundred.
func newBloom(a vector.Allocator, keys int) bloom {
	size := max(bits.Len(uint(keys/4)), 1)
	return bloom{vector.Grow[uint64](a, nil, 1<<size), uint(64 - size)}
}

func bloomBits(hash uint64) uint64 { return 1<<(hash>>14%64) | 1<<(hash>>20%64) | 1<<(hash>>26%64) }

func (b bloom) add(hash uint64) { b.words[hash>>b.shift] |= bloomBits(hash) }

// passes returns 1 if the filter may hold hash, and otherwise 0.
func (b bloom) passes(hash uint64) int {
	if bloomBits(hash)&^b.words[hash>>(b.shift%64)] == 0 {
		return 1
	}
	return 0
}

func (b bloom) selectIntegers(sel []int32, values []int64) []int32 {
	n := 0
	for i, x := range values {
		sel[n] = int32(i)
		n += b.passes(vector.HashInt64(x))
	}
	return sel[:n]
}

func (b bloom) selectHashes(sel []int32, hashes []uint64) []int32 {
	n := 0
	for i, hash := range hashes {
		sel[n] = int32(i)
		n += b.passes(hash)
	}
	return sel[:n]
}
