package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestReductions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		n := 1 + random.IntN(50)
		values := generate(n, func() int64 { return edgy[int64](random) })
		groups := generate(n, func() int32 { return random.Int32N(3) })
		if lo, hi := MinMax(values); lo != slices.Min(values) || hi != slices.Max(values) {
			t.Fatalf("MinMax(%v) = %d, %d", values, lo, hi)
		}
		var wantSum, wantCount int64
		var largest float64
		for i, x := range values {
			if groups[i] == 1 {
				wantSum, wantCount, largest = wantSum+x, wantCount+1, max(largest, math.Abs(float64(x)))
			}
		}
		sum, count, bound := SumOfGroup(values, groups, 1)
		if sum != wantSum || count != wantCount || bound < largest || bound > 2*largest+1 || CountOfGroup(groups, 1) != wantCount {
			t.Fatalf("group 1 of %v in %v has sum %d, count %d and bound %g", values, groups, sum, count, bound)
		}
	}
}
