package keys

import (
	"math"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// Int64s returns the values of a flat vector of any integer layout, by way of *buf if they must be widened.
func Int64s(buf *[]int64, v *vector.Vector) []int64 {
	switch v.Layout() {
	case vector.Int8Layout:
		return widen(buf, vector.Values[int8](v))
	case vector.Int16Layout:
		return widen(buf, vector.Values[int16](v))
	case vector.Int32Layout:
		*buf = scratch.Resize(*buf, v.Len())
		simd.Widen(*buf, vector.Values[int32](v))
		return *buf
	default:
		return vector.Values[int64](v)
	}
}

func widen[T int8 | int16](buf *[]int64, values []T) []int64 {
	*buf = scratch.Resize(*buf, len(values))
	wide := *buf
	for i, x := range values {
		wide[i] = int64(x)
	}
	return wide
}

// Bounds returns the least and greatest of the values that are not NULL. With none, lo exceeds hi.
func Bounds(values []int64, nulls []bool) (lo, hi int64) {
	if nulls == nil {
		return simd.MinMax(values)
	}
	lo, hi = math.MaxInt64, math.MinInt64
	for i, x := range values {
		if !nulls[i] {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	return lo, hi
}
