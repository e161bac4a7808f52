package simd

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithPackageStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		letters := 2 + random.IntN(6)
		word := func(n int) string {
			return string(generate(n, func() byte { return byte('a' + random.IntN(letters)) }))
		}
		text, needle := word(random.IntN(300)), word(random.IntN(9))
		if got, want := Index(text, needle), strings.Index(text, needle); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", text, needle, got, want)
		}
	}
}
