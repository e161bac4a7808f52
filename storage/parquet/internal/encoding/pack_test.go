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

func TestDeltaRoundTrip(t *testing.T) {
	r, worthwhile := rand.New(rand.NewPCG(3, 4)), 0
	for range 500 {
		values, spread := []int64{int64(r.Uint64())}, int64(1)<<r.IntN(34)
		for range r.IntN(3000) {
			values = append(values, values[len(values)-1]+r.Int64N(spread)-spread/2+1)
		}
		data, ok := AppendDelta(make([]byte, 0, MaxDeltaSize(len(values))), values)
		if !ok {
			continue
		}
		worthwhile++
		run, err := ReadDelta(data, len(values))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]int64, run.Count)
		if rest, err := DecodeDelta(got, run); err != nil || len(rest) > 0 || !slices.Equal(got, values) {
			t.Fatalf("%d values that differ by up to %d do not read back: %v", len(values), spread, err)
		}
	}
	if worthwhile < 250 {
		t.Errorf("only %d runs were encoded", worthwhile)
	}
}
