package encoding

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHybridRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		width, longest := 1+r.IntN(16), 1+r.IntN(1<<r.IntN(8))
		var values []int32
		for range r.IntN(60) {
			values = append(values, slices.Repeat([]int32{r.Int32N(1 << width)}, 1+r.IntN(longest))...)
		}
		room := make([]byte, MaxHybridSize(len(values), width))
		data, got := AppendHybrid(room[:0], values, width), make([]int32, len(values))
		reader := NewHybrid(data, width)
		if _, err := reader.Read(got); err != nil || !slices.Equal(got, values) || cap(data) != len(room) {
			t.Fatalf("%v of %d bits read back as %v, %v", values, width, got, err)
		}
	}
}
