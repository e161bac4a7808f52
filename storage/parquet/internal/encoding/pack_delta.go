package encoding

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/glintsql/glint/internal/simd"
)

const (
	// Miniblocks are long, so that they unpack at full speed.
	miniblockSize, miniblocks = 256, 4
	// bitsPerChange is about what compressing plain integers costs for each that differs from the one before.
	bitsPerChange = 28
)

// MaxDeltaSize is the room that AppendDelta needs for n values.
func MaxDeltaSize(n int) int { return 4*n + n/miniblockSize*8 + 4*miniblockSize + 64 }

// AppendDelta adds values in the DELTA_BINARY_PACKED encoding to dst, which has MaxDeltaSize of spare
// capacity. It reports false if a difference exceeds 32 bits, or if they would compress better plain.
func AppendDelta(dst []byte, values []int64) (_ []byte, worthwhile bool) {
	if len(values) == 0 {
		return dst, false
	}
	start, changes := len(dst), 0
	for _, field := range []int{miniblockSize * miniblocks, miniblocks, len(values)} {
		dst = binary.AppendUvarint(dst, uint64(field))
	}
	dst = binary.AppendVarint(dst, values[0])
	var block [miniblockSize * miniblocks]int64
	for len(values) > 1 {
		deltas, last := block[:min(len(block), len(values)-1)], values[0]
		for i, x := range values[1:][:len(deltas)] {
			delta := x - last
			deltas[i], last = delta, x
			changes += int(uint64(delta|-delta) >> 63)
		}
		least, greatest := simd.MinMax(deltas)
		if least < math.MinInt32 || greatest > math.MaxInt32 {
			return dst, false
		}
		for i := len(deltas); i < len(block); i++ {
			block[i] = least
		}
		dst, values = appendBlock(dst, block[:(len(deltas)+miniblockSize-1)/miniblockSize*miniblockSize], least), values[len(deltas):]
	}
	return dst, 8*(len(dst)-start) <= bitsPerChange*changes
}

func appendBlock(dst []byte, deltas []int64, least int64) []byte {
	dst = append(binary.AppendVarint(dst, least), make([]byte, miniblocks)...)
	widths := dst[len(dst)-miniblocks:]
	for i := range len(deltas) / miniblockSize {
		miniblock := deltas[i*miniblockSize:][:miniblockSize]
		_, greatest := simd.MinMax(miniblock)
		width := bits.Len64(uint64(greatest - least))
		packOffsets(dst[len(dst):cap(dst)], miniblock, least, uint(width))
		widths[i], dst = byte(width), dst[:len(dst)+miniblockSize/8*width]
	}
	return dst
}

// packOffsets packs how far each value is above base, in at most 32 bits. It may overwrite 8 bytes after them.
func packOffsets(dst []byte, values []int64, base int64, width uint) {
	var pending uint64
	var at, filled uint
	for _, x := range values {
		pending |= uint64(x-base) << (filled & 63)
		binary.LittleEndian.PutUint64(dst[at:at+8], pending)
		filled += width
		at, pending, filled = at+filled>>3, pending>>(filled&56), filled&7
	}
}
