package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindDelimitersMarksEachByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = ",\"\r\n\x00-a\xac\x8a"
	for range 2000 {
		text := generate(random.IntN(300), func() byte { return alphabet[random.IntN(len(alphabet))] })
		quote := "\"\x00"[random.IntN(2)]
		got, want := make([]Delimiters, (len(text)+63)/64), make([]Delimiters, (len(text)+63)/64)
		for i, c := range text {
			switch d, bit := &want[i/64], uint64(1)<<(i%64); c {
			case ',':
				d.Separators |= bit
			case quote:
				d.Quotes |= bit
			case '\r', '\n':
				d.LineEnds |= bit
			}
		}
		if FindDelimiters(got, text, ',', quote); !slices.Equal(got, want) {
			t.Fatalf("FindDelimiters(%q) = %x, want %x", text, got, want)
		}
	}
}
