package parquet

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// keys are values on their way into a file, none of them NULL, in one of two forms that sort as the
// values do. Bounds, dictionaries and hashes are so written once for numbers and once for bytes.
//
// A floating-point number is its bits, with those after a minus sign inverted. A decimal of more than
// 18 digits is big-endian bytes with the sign inverted.
type keys struct {
	numbers []int64
	spans   []vector.Span
	heap    []byte
}

func (k keys) len() int           { return len(k.numbers) + len(k.spans) }
func (k keys) bytes(i int) []byte { return k.heap[k.spans[i].Start:k.spans[i].End()] }

// keyMaker turns vectors into keys. Its results are valid until its next use.
type keyMaker struct {
	numbers buffer[int64]
	spans   buffer[vector.Span]
	heap    buffer[byte]
	picked  *vector.Vector
}

func newKeyMaker(memory *arena) keyMaker {
	return keyMaker{newBuffer[int64](memory), newBuffer[vector.Span](memory), newBuffer[byte](memory), memory.vector(types.Int)}
}

// from returns the given rows of a flat vector, or all if rows is nil, as keys of a leaf.
func (m keyMaker) from(l *leaf, v *vector.Vector, rows []int32) keys {
	if rows != nil {
		m.picked.Gather(v, rows)
		v = m.picked
	}
	switch {
	case l.physical == format.Type_BYTE_ARRAY:
		return keys{spans: v.Spans(), heap: v.Heap()}
	case l.physical == format.Type_FIXED_LEN_BYTE_ARRAY:
		return m.fromWideDecimals(v, l.width)
	case v.Layout() == vector.Int64Layout:
		return keys{numbers: vector.Values[int64](v)}
	}
	out := m.numbers.fresh(v.Len())
	switch v.Layout() {
	case vector.Int32Layout:
		simd.Widen(out, vector.Values[int32](v))
	case vector.Int16Layout:
		widen(out, vector.Values[int16](v))
	case vector.BoolLayout, vector.Int8Layout:
		widen(out, vector.Values[int8](v))
	case vector.Float32Layout:
		for i, x := range vector.Values[int32](v) {
			out[i] = flipNegative(int64(x), math.MaxInt32)
		}
	case vector.Float64Layout:
		for i, x := range vector.Values[int64](v) {
			out[i] = flipNegative(x, math.MaxInt64)
		}
	default:
		for i := range out {
			out[i] = int64(v.Decimal(i).Lo)
		}
	}
	return keys{numbers: out}
}

func widen[T int8 | int16](dst []int64, src []T) {
	for i, x := range src {
		dst[i] = int64(x)
	}
}

// flipNegative inverts the given bits of x if it is negative. It is its own inverse.
func flipNegative(x, bits int64) int64 { return x ^ x>>63&bits }

func (m keyMaker) fromWideDecimals(v *vector.Vector, width int) keys {
	k := keys{spans: m.spans.fresh(v.Len()), heap: m.heap.fresh(16 * v.Len())}
	for i := range k.spans {
		x, start := v.Decimal(i), 16*i+16-width
		binary.BigEndian.PutUint64(k.heap[16*i:], uint64(x.Hi))
		binary.BigEndian.PutUint64(k.heap[16*i+8:], x.Lo)
		k.heap[start] ^= 0x80
		k.spans[i] = vector.Span{Start: uint32(start), Len: uint32(width)}
	}
	return k
}

// pick returns the keys at positions.
func (m keyMaker) pick(k keys, positions []int32) keys {
	if len(k.spans) > 0 {
		simd.Gather(m.spans.fresh(len(positions)), k.spans, positions)
		return keys{spans: m.spans.values(), heap: k.heap}
	}
	simd.Gather(m.numbers.fresh(len(positions)), k.numbers, positions)
	return keys{numbers: m.numbers.values()}
}

// flippedBits returns the bits that are inverted in the key of a negative number.
func (l *leaf) flippedBits() int64 {
	if l.stored.IsFloating() {
		return 1<<(8*l.width-1) - 1
	}
	return 0
}

// appendPlain adds keys to dst in the PLAIN encoding, except that each boolean takes a byte.
func (l *leaf) appendPlain(dst buffer[byte], k keys) {
	if l.physical == format.Type_BYTE_ARRAY {
		appendStrings(dst, k)
		return
	}
	out, flipped := dst.extend(l.width*k.len()), l.flippedBits()
	switch {
	case l.stored == types.Binary:
		for i := range k.spans {
			copy(out[i*l.width:], k.bytes(i))
			out[i*l.width] ^= 0x80
		}
	case l.width == 1:
		for i, x := range k.numbers {
			out[i] = byte(x)
		}
	case l.width == 4:
		for i, x := range k.numbers {
			binary.LittleEndian.PutUint32(out[4*i:4*i+4], uint32(flipNegative(x, flipped)))
		}
	default:
		for i, x := range k.numbers {
			binary.LittleEndian.PutUint64(out[8*i:8*i+8], uint64(flipNegative(x, flipped)))
		}
	}
}

func appendStrings(dst buffer[byte], k keys) {
	const short = 48 // a string of up to this many bytes is copied along with whatever follows it
	size := 4 * len(k.spans)
	for _, s := range k.spans {
		size += int(s.Len)
	}
	end, at := len(dst.values())+size, 0
	out := dst.extend(size + short)
	for _, s := range k.spans {
		binary.LittleEndian.PutUint32(out[at:], s.Len)
		if rest := k.heap[s.Start:]; s.Len <= short && len(rest) >= short {
			text := [short]byte(rest)
			*(*[short]byte)(out[at+4:]) = text
		} else {
			copy(out[at+4:], rest[:s.Len])
		}
		at += 4 + int(s.Len)
	}
	dst.resize(end)
}

// appendHashes adds the hashes by which a Bloom filter knows the keys. It overwrites spare.
func (l *leaf) appendHashes(dst buffer[uint64], k keys, spare buffer[byte]) {
	hashes := dst.extend(k.len())
	if l.physical == format.Type_BYTE_ARRAY {
		for i := range hashes {
			hashes[i] = xxhash.Sum64(k.bytes(i))
		}
		return
	}
	spare.fresh(0)
	l.appendPlain(spare, k)
	plain := spare.values()
	for i := range hashes {
		hashes[i] = xxhash.Sum64(plain[i*l.width:][:l.width])
	}
}
