package vector

import (
	"math"

	"github.com/zeebo/xxh3"
)

// Values that [Compare] finds equal hash alike, in every process, whatever their coding or decimal width.

const nullHash = 0x7c15_9e37_79b9_4a7f

// HashInt64 hashes an integer of any width. It is a bijection: equal hashes mean equal integers.
func HashInt64(x int64) uint64 {
	h := uint64(x) * 0x9e37_79b9_7f4a_7c15
	return (h ^ h>>32) * 0xd6e8_feb8_6659_fd93
}

// CombineHashes returns the hash of a sequence from that of its start and that of its next value.
func CombineHashes(start, next uint64) uint64 {
	return (start^start>>29)*0xbf58_476d_1ce4_e5b9 + next
}

// Hash sets hashes[i] to the hash of row i, for every row of v.
func Hash(hashes []uint64, v *Vector) {
	v = v.Flat()
	hashes = hashes[:v.rows]
	switch v.layout {
	case Int32Layout:
		hashIntegers(hashes, Values[int32](v))
	case Int64Layout:
		hashIntegers(hashes, Values[int64](v))
	case BytesLayout:
		for i, s := range v.Spans() {
			hashes[i] = xxh3.Hash(v.heap[s.Start:s.End()])
		}
	default:
		for i := range hashes {
			hashes[i] = HashRow(v, i)
		}
	}
	for i, null := range v.nulls {
		if null {
			hashes[i] = nullHash
		}
	}
}

func hashIntegers[T int32 | int64](hashes []uint64, values []T) {
	for i, x := range values[:len(hashes)] {
		hashes[i] = HashInt64(int64(x))
	}
}

// HashRow returns the hash of row i of v.
func HashRow(v *Vector, i int) uint64 {
	if v, i = v.Resolve(i); v.IsNull(i) {
		return nullHash
	}
	var h uint64
	switch v.layout {
	case BoolLayout:
		h = HashInt64(int64(v.data[i]))
	case Int128Layout:
		x := v.Decimal(i)
		if _, fits := x.Int64(); !fits {
			h = HashInt64(x.Hi)
		}
		h = CombineHashes(h, HashInt64(int64(x.Lo)))
	case Float32Layout:
		h = hashFloat(float64(Values[float32](v)[i]))
	case Float64Layout:
		h = hashFloat(Values[float64](v)[i])
	case CalendarLayout:
		h = xxh3.Hash(v.data[16*i : 16*i+16])
	case BytesLayout:
		h = xxh3.Hash(v.Bytes(i))
	case ListLayout:
		s := v.Spans()[i]
		h = HashInt64(int64(s.Len))
		for k := s.Start; k < s.End(); k++ {
			h = CombineHashes(h, HashRow(v.Elements(), int(k)))
		}
	case StructLayout:
		for _, field := range v.children {
			h = CombineHashes(h, HashRow(field, i))
		}
	default:
		h = HashInt64(v.Int64(i))
	}
	return h
}

func hashFloat(x float64) uint64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return HashInt64(int64(math.Float64bits(x + 0))) // adding zero turns -0.0 into 0.0
}
