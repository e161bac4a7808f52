package sorting

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/vector"
)

func TestSortAgreesWithAStableComparisonSort(t *testing.T) {
	var sorter Sorter
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		n, keys := r.IntN(600), make([]Key, 1+r.IntN(3))
		for i := range keys {
			values := vectortest.Random(r, vectortest.Types[r.IntN(len(vectortest.Types))], n, 1+r.IntN(1<<r.IntN(14)))
			keys[i] = Key{values.Flat(), vector.Order{Descending: r.IntN(2) == 0, NullsLast: r.IntN(2) == 0}}
		}
		got, want := scratch.Sequence(nil, 0, n), scratch.Sequence(nil, 0, n)
		slices.SortStableFunc(want, func(a, b int32) int { return compareRows(keys, int(a), int(b)) })
		if err := sorter.Sort(keys, got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, %v\nwant %v", seed, got, err, want)
		}
	}
}
