// Package xorshift is the random number generator of Spark, so that a seed gives the same numbers in both.
package xorshift

import (
	"encoding/binary"
	"math"

	"github.com/glintsql/glint/internal/sparkhash"
)

// Generator is a stream of numbers that is not fit for secrets.
type Generator struct {
	state     uint64
	spare     float64 // normal numbers come in pairs
	haveSpare bool
}

// New returns the stream of a seed. Seeds are hashed, so that neighbours give unlike streams.
func New(seed int64) Generator {
	const scalaArraySeed = 0x3c074a61
	data := binary.BigEndian.AppendUint64(nil, uint64(seed))
	low := sparkhash.Murmur3.Bytes(data, scalaArraySeed)
	return Generator{state: uint64(sparkhash.Murmur3.Bytes(data, low))<<32 | uint64(uint32(low))}
}

// Bits returns a number of n random bits, for n up to 32.
func (g *Generator) Bits(n int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<n - 1)
}

// Uniform returns a number from 0 up to 1.
func (g *Generator) Uniform() float64 { return float64(int64(g.Bits(26)<<27+g.Bits(27))) / (1 << 53) }

// Normal returns a number of the standard normal distribution, by Marsaglia's polar method.
func (g *Generator) Normal() float64 {
	if g.haveSpare {
		g.haveSpare = false
		return g.spare
	}
	for {
		x, y := 2*g.Uniform()-1, 2*g.Uniform()-1
		if s := float64(x*x) + float64(y*y); 0 < s && s < 1 { // the conversions keep the products from being fused
			scale := math.Sqrt(-2 * math.Log(s) / s)
			g.spare, g.haveSpare = y*scale, true
			return x * scale
		}
	}
}
