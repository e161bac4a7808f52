// Package sparkhash hashes values as Spark does, so that results and buckets agree with Spark's.
// The engine's own hash tables use the faster hashes of package vector.
package sparkhash

import (
	"encoding/binary"
	"math"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Algorithm hashes the three forms that every value is reduced to, each from a seed.
type Algorithm[H int32 | int64] struct {
	ofInt32 func(x int32, seed H) H
	ofInt64 func(x int64, seed H) H
	ofBytes func(b []byte, seed H) H
}

// The algorithms. Murmur3 is that of the function hash, and of buckets.
var (
	Murmur3 = Algorithm[int32]{murmurInt32, murmurInt64, murmurBytes}
	XXH64   = Algorithm[int64]{xxInt32, xxInt64, xxBytes}
)

// Bytes returns the hash of b.
func (a Algorithm[H]) Bytes(b []byte, seed H) H { return a.ofBytes(b, seed) }

const firstSeed = 42

// Rows sets hashes[i] to the hash of row i of the columns, which are flat and hold no maps.
func (a Algorithm[H]) Rows(hashes []H, columns []*vector.Vector) {
	for i := range hashes {
		hashes[i] = firstSeed
	}
	for _, v := range columns {
		plain := v.Nulls() == nil && v.Type().Kind() != types.DecimalKind
		switch {
		case plain && v.Layout() == vector.Int32Layout:
			for i, x := range vector.Values[int32](v) {
				hashes[i] = a.ofInt32(x, hashes[i])
			}
		case plain && v.Layout() == vector.Int64Layout:
			for i, x := range vector.Values[int64](v) {
				hashes[i] = a.ofInt64(x, hashes[i])
			}
		default:
			for i, seed := range hashes {
				hashes[i] = a.value(v, i, seed)
			}
		}
	}
}

func (a *Algorithm[H]) value(v *vector.Vector, i int, seed H) H {
	const maxLongDigits = 18
	if v.IsNull(i) {
		return seed
	}
	if t := v.Type(); t.Kind() == types.DecimalKind && t.Precision() > maxLongDigits {
		return a.ofBytes(shortestBytes(v.Decimal(i)), seed)
	}
	switch v.Layout() {
	case vector.BytesLayout:
		return a.ofBytes(v.Bytes(i), seed)
	case vector.BoolLayout:
		return a.ofInt32(int32(v.Raw()[i]), seed)
	case vector.Int64Layout:
		return a.ofInt64(v.Int64(i), seed)
	case vector.Int128Layout:
		return a.ofInt64(int64(v.Decimal(i).Lo), seed)
	case vector.Float32Layout:
		return a.ofInt32(float32Bits(vector.Values[float32](v)[i]), seed)
	case vector.Float64Layout:
		return a.ofInt64(float64Bits(vector.Values[float64](v)[i]), seed)
	case vector.CalendarLayout:
		c := vector.Values[vector.Calendar](v)[i]
		return a.ofInt32(c.Months, a.ofInt32(c.Days, a.ofInt64(c.Micros, seed)))
	case vector.ListLayout:
		for s, j := v.Spans()[i], 0; j < int(s.Len); j++ {
			seed = a.value(v.Elements(), int(s.Start)+j, seed)
		}
		return seed
	case vector.StructLayout:
		for _, field := range v.Fields() {
			seed = a.value(field, i, seed)
		}
		return seed
	default:
		return a.ofInt32(int32(v.Int64(i)), seed)
	}
}

// float32Bits has one form for all NaNs and one for both zeros.
func float32Bits(x float32) int32 {
	if math.IsNaN(float64(x)) {
		return 0x7fc0_0000
	}
	return int32(math.Float32bits(x + 0))
}

func float64Bits(x float64) int64 {
	if math.IsNaN(x) {
		return 0x7ff8 << 48
	}
	return int64(math.Float64bits(x + 0))
}

// shortestBytes returns x in the fewest bytes of big-endian two's complement.
func shortestBytes(x decimal.Int128) []byte {
	b := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(x.Hi)), x.Lo)
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	return b
}
