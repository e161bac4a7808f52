package hyperloglog

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestEstimatesAreWithinThreeStandardErrors(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 10, 3000, 8000, 500_000} {
		a, b := make(Sketch, 4096), make(Sketch, 4096)
		for i := range n {
			hash := r.Uint64()
			if b.Add(hash); i%2 == 0 {
				a.Add(hash)
			}
		}
		if a.Merge(b); math.Abs(float64(a.Estimate())-float64(n)) > 3*1.04/64*float64(n) {
			t.Errorf("%d values are estimated as %d", n, a.Estimate())
		}
	}
}
