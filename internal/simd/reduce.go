package simd

import "math"

// MinMax returns the least and the greatest value. With no values, lo exceeds hi.
func MinMax(values []int64) (lo, hi int64) {
	lo, hi = math.MaxInt64, math.MinInt64
	for _, x := range values {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}
