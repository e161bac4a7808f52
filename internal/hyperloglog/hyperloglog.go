// Package hyperloglog estimates numbers of distinct values from their hashes.
package hyperloglog

import (
	"math"
	"math/bits"
)

// Sketch is a power of two of registers, which start as zeros. Its standard error is 1.04 over the
// square root of their number.
type Sketch []byte

// Add notes a value's hash.
func (s Sketch) Add(hash uint64) {
	precision := bits.TrailingZeros(uint(len(s)))
	register := &s[hash>>(64-precision)]
	*register = max(*register, byte(bits.LeadingZeros64(hash<<precision|1<<(precision-1))+1))
}

// Merge adds all that a sketch of the same size has seen.
func (s Sketch) Merge(other Sketch) {
	for i, r := range other {
		s[i] = max(s[i], r)
	}
}

// Estimate counts the empty registers while they are many, and then uses Ertl's estimator, which
// needs no table of biases.
func (s Sketch) Estimate() int64 {
	m, empty, sum := float64(len(s)), 0.0, 0.0
	for _, r := range s {
		if r == 0 {
			empty++
		} else {
			sum += 1 / float64(uint64(1)<<r)
		}
	}
	if linear := m * math.Log(m/empty); linear <= 0.75*m {
		return int64(math.Round(linear))
	}
	share := empty / m
	sigma := share
	for weight := 1.0; share > 0; weight *= 2 {
		share *= share
		sigma += share * weight
	}
	return int64(math.Round(m * m / (2 * math.Ln2 * (m*sigma + sum))))
}
