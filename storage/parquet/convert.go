package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	numbers "github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// conversion sets every row of dst from that of src. Both are flat and have no NULLs.
// A nil conversion stands for a change of type that leaves the bytes as they are.
// Conversions keep the order of values, and so convert their bounds too, unless a leaf says otherwise.
type conversion func(dst, src *vector.Vector) error

// step is a conversion together with the vector that it fills.
type step struct {
	to      types.Type
	convert conversion
	out     *vector.Vector
}

// apply returns src converted, which is valid until the next call and as long as src is.
func (s step) apply(src *vector.Vector) (*vector.Vector, error) {
	if s.convert == nil {
		s.out.Reinterpret(src, s.to)
		return s.out, nil
	}
	s.out.Reset(s.to, src.Len())
	return s.out, s.convert(s.out, src)
}

type number interface {
	int8 | int16 | int32 | uint32 | int64 | float32 | float64
}

// convertNumbers takes values of Go type From to mean ones of type As.
func convertNumbers[To, As, From number](dst, src *vector.Vector) error {
	in := vector.Values[From](src)
	out := vector.Values[To](dst)[:len(in)]
	for i, x := range in {
		out[i] = To(As(x))
	}
	return nil
}

func fromInt32(dst, src *vector.Vector) error {
	simd.Widen(vector.Values[int64](dst), vector.Values[int32](src))
	return nil
}

func fromUint64(dst, src *vector.Vector) error {
	for i, x := range vector.Values[uint64](src) {
		dst.SetDecimal(i, decimal.Int128{Lo: x})
	}
	return nil
}

const (
	microsPerDay     = 24 * 60 * 60 * 1_000_000
	julianDayOfEpoch = 2_440_588
)

var errTimestampRange = errors.New("a timestamp is too far from 1970 to be counted in microseconds")

func fromMillis(dst, src *vector.Vector) error { return toMicros[int64](dst, src, 1000) }

func toMicros[T int32 | int64](dst, src *vector.Vector, factor int64) error {
	out, limit := vector.Values[int64](dst), math.MaxInt64/factor
	for i, x := range vector.Values[T](src) {
		if int64(x) > limit || int64(x) < -limit {
			return errTimestampRange
		}
		out[i] = int64(x) * factor
	}
	return nil
}

// fromNanos rounds down, so that an instant before 1970 stays within its microsecond.
func fromNanos(dst, src *vector.Vector) error {
	out := vector.Values[int64](dst)
	for i, x := range vector.Values[int64](src) {
		out[i] = floorDiv(x, 1000)
	}
	return nil
}

// fromInt96 reads nanoseconds of the day and a Julian day. The sum wraps, as it does when Spark writes it.
func fromInt96(dst, src *vector.Vector) error {
	out, heap := vector.Values[int64](dst), src.Heap()
	for i, s := range src.Spans() {
		nanos, day := int64(binary.LittleEndian.Uint64(heap[s.Start:])), int32(binary.LittleEndian.Uint32(heap[s.Start+8:]))
		out[i] = (int64(day)-julianDayOfEpoch)*microsPerDay + nanos/1000
	}
	return nil
}

func fromFloat16(dst, src *vector.Vector) error {
	out := vector.Values[float32](dst)
	for i := range out {
		out[i] = numbers.FromFloat16(binary.LittleEndian.Uint16(src.Bytes(i)))
	}
	return nil
}

// fromBigEndian reads decimals from two's-complement byte strings.
func fromBigEndian(dst, src *vector.Vector) error {
	out, heap, spans := vector.Values[int64](dst), src.Heap(), src.Spans()
	done := 0
	// The quick way is for numbers that fit an int64 and have eight bytes of heap from their start on.
	for _, s := range spans {
		start := int(s.Start)
		if s.Len-1 >= 16 || start+8 > len(heap) {
			break
		}
		head := int64(binary.BigEndian.Uint64(heap[start : start+8]))
		if s.Len <= 8 {
			out[done] = head >> (-8 * int(s.Len) & 63)
		} else if out[done] = int64(binary.BigEndian.Uint64(heap[s.End()-8:])); head>>(-8*int(s.Len)&63) != out[done]>>63 {
			break
		}
		done++
	}
	for i := done; i < len(spans); i++ {
		x, ok := decimal.FromBigEndian(src.Bytes(i))
		if !ok || !x.Fits(dst.Type().Precision()) {
			return fmt.Errorf("a value is too large for its type, %s", dst.Type())
		}
		dst.SetDecimal(i, x)
	}
	return nil
}
