package simd

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

// SnappySlack is the spare capacity that DecodeSnappy needs after its output to run at full speed.
const SnappySlack = 320

// DecodeSnappy fills dst from a Snappy block, and reports whether that is sound and of dst's length.
// It may overwrite dst's spare capacity.
func DecodeSnappy(dst, src []byte) bool {
	size, header := binary.Uvarint(src)
	if header <= 0 || header > binary.MaxVarintLen32 || size != uint64(len(dst)) {
		return false
	}
	if decodeSnappyFast(dst, src[header:]) {
		return true
	}
	_, err := s2.Decode(dst, src)
	return err == nil
}
