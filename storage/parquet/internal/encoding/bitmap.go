package encoding

import (
	"encoding/binary"

	"github.com/glintsql/glint/internal/simd"
)

// BitmapSize returns the bytes that ReadBitmap needs for n values.
func BitmapSize(n int) int { return n/8 + 8 }

// ReadBitmap sets bit i of dst to whether value i equals x, for the first n values.
// The reader must be at its start, and stays there.
func (h *Hybrid) ReadBitmap(dst []byte, n int, x int32) error {
	if h.width == 1 && x == 1 {
		return copyBits(dst, h.rest, n)
	}
	ahead := *h
	var values [256]int32
	for done := 0; done < n; done += len(values) {
		part := values[:min(len(values), n-done)]
		if _, err := ahead.Read(part); err != nil {
			return err
		}
		for i := 0; i < len(part); i += 64 {
			var word uint64
			for _, value := range part[i:min(i+64, len(part))] {
				word = word>>1 | (uint64(uint32(value^x))-1)&(1<<63)
			}
			binary.LittleEndian.PutUint64(dst[(done+i)/8:], word>>max(0, i+64-len(part)))
		}
	}
	return nil
}

// copyBits lays runs of single bits end to end. Scattered NULLs make short runs of both kinds in
// no order, so the kinds differ by masks and not by branches.
func copyBits(dst, runs []byte, n int) error {
	const stride = 56  // bits that fit one word at any offset in a byte
	var partial uint64 // the bits so far of the byte at at
	for at := 0; at < n; {
		header, size := binary.Uvarint(runs)
		if size <= 0 || size == len(runs) || header>>32 != 0 {
			return ErrShort
		}
		runs = runs[size:]
		packed := -int(header & 1) // all ones or all zeros
		groups := min(int(header>>1), len(runs))
		left, repeated := min(8*groups&packed|int(header>>1)&^packed, n-at), -uint64(runs[0]&1)&^uint64(packed)
		for from := 0; left > 0; from += stride & packed {
			count := min(left, stride)
			word := partial | (simd.Bits(runs, from, stride)&uint64(packed)|repeated)&(1<<(count&63)-1)<<(at&7)
			binary.LittleEndian.PutUint64(dst[at>>3:], word)
			partial, at, left = word>>((at&7+count)&stride), at+count, left-count
		}
		runs = runs[groups&packed|1&^packed:]
	}
	return nil
}
