// Package encoding has the value encodings of Parquet pages. A decoder's input is not trusted: whatever
// the bytes are, it stays within its buffers and reports what is wrong as an error.
package encoding

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/glintsql/glint/internal/simd"
)

// ErrShort means that a page ends before the values that it claims to hold.
var ErrShort = errors.New("a page holds fewer values than it claims")

// MaxWidth is the most bits that a value of the hybrid encoding has.
const MaxWidth = 32

// Hybrid reads the mix of repeated and bit-packed runs that holds levels and dictionary codes.
// A copy reads on from the same place without disturbing the original.
type Hybrid struct {
	rest  []byte // what follows the current run
	width int

	left     int    // values that remain in the current run
	packed   []byte // from the start of a bit-packed run to the end of the data; nil in a repeated run
	next     int    // the position in packed of the next value
	repeated int32
}

// NewHybrid returns a reader of values of width bits, at most MaxWidth.
func NewHybrid(data []byte, width int) Hybrid { return Hybrid{rest: data, width: width} }

// startRun moves to the next run that has values.
func (h *Hybrid) startRun() error {
	for h.left == 0 {
		header, size := binary.Uvarint(h.rest)
		if size <= 0 || header > math.MaxUint32 {
			return ErrShort
		}
		data, count := h.rest[size:], int(header>>1)
		switch {
		case header&1 == 0:
			if size = (h.width + 7) >> 3; size > len(data) {
				return ErrShort
			}
			h.left, h.packed, h.repeated = count, nil, int32(simd.Bits(data, 0, 8*size))
		case h.width == 0:
			size, h.left, h.packed, h.repeated = 0, 8*count, nil, 0
		default:
			size, h.left, h.packed, h.next = count*h.width, 8*count, data, 0
			if size > len(data) { // some writers leave out the padding of the last run
				size, h.left = len(data), 8*len(data)/h.width
			}
		}
		h.rest = data[size:]
	}
	return nil
}

func (h *Hybrid) advance(n int) { h.left, h.next = h.left-n, h.next+n }

// Read fills dst with the next values and returns the largest of them.
func (h *Hybrid) Read(dst []int32) (largest uint32, err error) {
	for len(dst) > 0 {
		if h.left == 0 {
			done, size, inRuns := simd.UnpackRuns(dst, h.rest, h.width)
			if dst, h.rest, largest = dst[done:], h.rest[size:], max(largest, inRuns); len(dst) == 0 {
				break
			}
		}
		if err := h.startRun(); err != nil {
			return 0, err
		}
		n := min(len(dst), h.left)
		if h.packed != nil {
			largest = max(largest, simd.Unpack(dst[:n], h.packed, h.next, h.width))
		} else {
			largest = max(largest, uint32(h.repeated))
			fill(dst[:n], h.repeated)
		}
		h.advance(n)
		dst = dst[n:]
	}
	return largest, nil
}

func fill(dst []int32, x int32) {
	for eight := [8]int32{x, x, x, x, x, x, x, x}; len(dst) >= 8; dst = dst[8:] {
		*(*[8]int32)(dst) = eight
	}
	for i := range dst {
		dst[i] = x
	}
}

// Pick moves past n values and decodes only those at picks, which never descend and are below n.
// It returns the largest that it wrote to dst.
func (h *Hybrid) Pick(dst []int32, n int, picks []int32) (largest uint32, err error) {
	dst = dst[:len(picks)]
	for i, start := 0, 0; start < n; {
		if err := h.startRun(); err != nil {
			return 0, err
		}
		end := min(n, start+h.left)
		for ; i < len(picks) && int(picks[i]) < end; i++ {
			x := uint32(h.repeated)
			if h.packed != nil {
				x = uint32(simd.Bits(h.packed, (h.next+int(picks[i])-start)*h.width, h.width))
			}
			dst[i], largest = int32(x), max(largest, x)
		}
		h.advance(end - start)
		start = end
	}
	return largest, nil
}

// Skip moves past n values.
func (h *Hybrid) Skip(n int) error {
	_, err := h.Pick(nil, n, nil)
	return err
}

// Repeats reports whether one run shows that the next n values all equal x.
func (h *Hybrid) Repeats(n int, x int32) bool {
	ahead := *h
	return ahead.startRun() == nil && ahead.packed == nil && ahead.repeated == x && ahead.left >= n
}

// Count returns how many values are left, padding included, counting no further than limit.
func (h *Hybrid) Count(limit int) int {
	count := 0
	for ahead := *h; count < limit && ahead.startRun() == nil; ahead.left = 0 {
		count += ahead.left
	}
	return min(count, limit)
}
