package parquet

import (
	"math"
	"math/bits"

	format "github.com/xitongsys/parquet-go/parquet"
)

// bloomBlock is a part of a split-block Bloom filter. A value sets one bit in each word of one block.
type bloomBlock [8]uint32

const bloomBlockSize = 32

var bloomSalts = bloomBlock{0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31}

func blockOf(hash uint64, blocks int) int { return int(hash >> 32 * uint64(blocks) >> 32) }

func (b *bloomBlock) add(hash uint64) {
	for i, salt := range bloomSalts {
		b[i] |= 1 << (uint32(hash) * salt >> 27)
	}
}

// bloomBlocks returns the size of a filter of so many values that errs with about the given
// probability. It is a power of two, which some readers require.
func bloomBlocks(values int, probability float64, maxBytes int) int {
	size := min(-float64(values)/math.Log1p(-math.Pow(probability, 1.0/8)), float64(maxBytes))
	blocks := 1 << bits.Len(uint(size/bloomBlockSize))
	for blocks > 1 && blocks*bloomBlockSize > maxBytes {
		blocks /= 2
	}
	return blocks
}

func bloomHeader(blocks int) *format.BloomFilterHeader {
	return &format.BloomFilterHeader{
		NumBytes:    int32(blocks * bloomBlockSize),
		Algorithm:   &format.BloomFilterAlgorithm{BLOCK: &format.SplitBlockAlgorithm{}},
		Hash:        &format.BloomFilterHash{XXHASH: &format.XxHash{}},
		Compression: &format.BloomFilterCompression{UNCOMPRESSED: &format.Uncompressed{}},
	}
}
