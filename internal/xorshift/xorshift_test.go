package xorshift

import (
	"math"
	"testing"
)

// The wanted numbers are those of rand(7) and randn(7) in Spark 4.1.
func TestSparkStreams(t *testing.T) {
	uniform, normal := New(7), New(7)
	for _, want := range [][2]float64{
		{0.28188121484885875, -1.773755556110447},
		{0.45998819035056326, -0.32537852999017897},
		{0.7690971666031955, 1.1637571325924414},
	} {
		if u, n := uniform.Uniform(), normal.Normal(); u != want[0] || math.Abs(n-want[1]) > 1e-15 {
			t.Errorf("drew %v and %v, want %v", u, n, want)
		}
	}
}
