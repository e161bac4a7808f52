package encoding

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/glintsql/glint/internal/simd"
)

var errDelta = errors.New("a delta-encoded page is malformed")

// Delta is a run of integers in the DELTA_BINARY_PACKED encoding.
type Delta struct {
	// Count is the number of integers, as the run claims it.
	Count int

	first                     int64
	miniblocks, miniblockSize int
	blocks                    []byte
}

// ReadDelta reads the header of the run that starts data, which may hold up to limit integers.
func ReadDelta(data []byte, limit int) (Delta, error) {
	var header [3]uint64
	for i := range header {
		x, size := binary.Uvarint(data)
		if size <= 0 || x > math.MaxInt32 {
			return Delta{}, errDelta
		}
		header[i], data = x, data[size:]
	}
	blockSize, miniblocks, count := int(header[0]), int(header[1]), int(header[2])
	first, size := binary.Varint(data)
	if size <= 0 || count > limit || blockSize == 0 || miniblocks == 0 || blockSize%(8*miniblocks) != 0 {
		return Delta{}, errDelta
	}
	return Delta{Count: count, first: first, miniblocks: miniblocks, miniblockSize: blockSize / miniblocks, blocks: data[size:]}, nil
}

// DecodeDelta fills dst, which has room for d.Count integers, and returns the bytes after the run.
// Sums wrap around, as the format requires.
func DecodeDelta[T int32 | int64](dst []T, d Delta) (rest []byte, err error) {
	rest = d.blocks
	if d.Count == 0 {
		return rest, nil
	}
	var scratch [256]int32
	last := T(d.first)
	dst[0], dst = last, dst[1:d.Count]
	for len(dst) > 0 {
		least, size := binary.Varint(rest)
		if size <= 0 || len(rest)-size < d.miniblocks {
			return nil, ErrShort
		}
		widths := rest[size:][:d.miniblocks]
		for rest = rest[size+d.miniblocks:]; len(widths) > 0 && len(dst) > 0; widths = widths[1:] {
			n, width := min(len(dst), d.miniblockSize), int(widths[0])
			if width > 64 || n*width > 8*len(rest) {
				return nil, errDelta
			}
			if width > MaxWidth {
				last = addWideDeltas(dst[:n], rest, width, last, T(least))
			} else {
				last = addDeltas(dst[:n], rest, width, last, T(least), scratch[:])
			}
			dst, rest = dst[n:], rest[min(len(rest), d.miniblockSize/8*width):]
		}
	}
	return rest, nil
}

func addDeltas[T int32 | int64](dst []T, packed []byte, width int, last, least T, scratch []int32) T {
	for done := 0; done < len(dst); done += len(scratch) {
		deltas := scratch[:min(len(scratch), len(dst)-done)]
		simd.Unpack(deltas, packed, done, width)
		sums := dst[done:][:len(deltas)]
		for i, delta := range deltas {
			last += least + T(uint32(delta))
			sums[i] = last
		}
	}
	return last
}

func addWideDeltas[T int32 | int64](dst []T, packed []byte, width int, last, least T) T {
	for i := range dst {
		last += least + T(simd.Bits(packed, i*width, 32)|simd.Bits(packed, i*width+32, width-32)<<32)
		dst[i] = last
	}
	return last
}

// PrefixedSize checks the lengths of a DELTA_BYTE_ARRAY page against its bytes of suffixes, and
// returns the total size of its strings. Each is a prefix of the one before and then its suffix.
func PrefixedSize(prefixes, suffixes []int32, available int) (int, error) {
	if len(prefixes) != len(suffixes) {
		return 0, errDelta
	}
	total, previous := 0, 0
	for i, prefix := range prefixes {
		suffix := int(suffixes[i])
		if available -= suffix; prefix < 0 || int(prefix) > previous || suffix < 0 || available < 0 {
			return 0, errDelta
		}
		previous = int(prefix) + suffix
		if total += previous; total > math.MaxInt32 {
			return 0, errors.New("a page holds more than 2 GiB of strings")
		}
	}
	return total, nil
}

// ExpandPrefixed writes the strings that PrefixedSize measured to dst, end to end, and turns
// lengths from those of their suffixes into their own.
func ExpandPrefixed(dst []byte, prefixes, lengths []int32, suffixes []byte) {
	previous := dst
	for i, prefix := range prefixes {
		copy(dst, previous[:prefix])
		suffixes = suffixes[copy(dst[prefix:], suffixes[:lengths[i]]):]
		lengths[i] += prefix
		previous, dst = dst, dst[lengths[i]:]
	}
}
