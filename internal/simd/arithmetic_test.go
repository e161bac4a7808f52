package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestArithmetic(t *testing.T) {
	t.Run("int8", checkArithmetic[int8])
	t.Run("int32", checkArithmetic[int32])
	t.Run("int64", checkArithmetic[int64])
}

func checkArithmetic[T Integer](t *testing.T) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []T {
		values := make([]T, n)
		for i := range values {
			values[i] = T(random.Uint64()) >> random.IntN(64)
		}
		return values
	}
	checkBound := func(values []T, got Bound) {
		largest := 0.0
		for _, x := range values {
			largest = max(largest, math.Abs(float64(x)))
		}
		if got < largest || got > 2*largest+1 {
			t.Fatalf("the bound of %v is %v", values, got)
		}
	}
	for range 2000 {
		n := random.IntN(40)
		a, b, k := draw(n), draw(n), draw(2)
		lines, sums, products := draw(n), draw(n), draw(n)
		checkBound(a, Linear(lines, a, k[0], k[1]))
		sumA, sumB := AddScaled(sums, a, b, k[0])
		productA, productB := Multiply(products, a, b)
		checkBound(a, sumA)
		checkBound(b, sumB)
		checkBound(a, productA)
		checkBound(b, productB)
		for i, x := range a {
			if lines[i] != x*k[0]+k[1] || sums[i] != x+b[i]*k[0] || products[i] != x*b[i] {
				t.Fatalf("%d, %d and %v give %d, %d and %d", x, b[i], k, lines[i], sums[i], products[i])
			}
		}
	}
}
