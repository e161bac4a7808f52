package aggregate

import (
	"math/rand/v2"
	"testing"

	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The batches change in range and coding, so that the table moves between its two indexes.
func TestEachDistinctKeyGetsOneGroup(t *testing.T) {
	choices := append([]types.Type{types.Int, types.BigInt, types.Int, types.BigInt, types.String}, vectortest.Types...)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		keys := make([]*vector.Vector, 1+r.IntN(3))
		for i := range keys {
			keys[i] = vector.New(choices[r.IntN(len(choices))], 0)
		}
		g, seen := newGroups(nil, keys), map[string]int32{}
		table := make([]*vector.Vector, len(keys))
		for i, key := range keys {
			table[i] = vectortest.Random(r, key.Type(), 30, 9).Flat()
		}
		for range 12 {
			if r.IntN(8) == 0 {
				g.reset()
				clear(seen)
			}
			rows, columns := 1+r.IntN(100), make([]*vector.Vector, len(keys))
			for i, key := range keys {
				columns[i] = vectortest.Random(r, key.Type(), rows, 1+r.IntN(1<<r.IntN(12)))
			}
			if r.IntN(2) == 0 {
				columns = picked(r, table, rows)
			}
			for row, id := range g.assign(columns) {
				key := vectortest.Tuple(columns, row)
				if _, ok := seen[key]; !ok {
					seen[key] = id
				}
				if id != seen[key] || vectortest.Tuple(keys, int(id)) != key {
					t.Fatalf("seed %d: %s is in group %d, want %d", seed, key, id, seen[key])
				}
			}
			if g.len() != len(seen) {
				t.Fatalf("seed %d: there are %d groups, want %d", seed, g.len(), len(seen))
			}
		}
	}
}

// picked returns rows of a table as a join gives them: neighbouring columns may share their codes.
func picked(r *rand.Rand, table []*vector.Vector, rows int) (columns []*vector.Vector) {
	var codes []int32
	for _, values := range table {
		if codes == nil || r.IntN(4) == 0 {
			codes = make([]int32, rows)
			for i := range codes {
				codes[i] = r.Int32N(int32(values.Len()))
			}
		}
		column := &vector.Vector{}
		column.Select(values, codes)
		columns = append(columns, column)
	}
	return columns
}

func TestKeysWithTheSameHashStayApart(t *testing.T) {
	// The table keeps the top half of a hash, so some of these collide.
	values := make([]int64, 300_000)
	r := rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = r.Int64()<<20 | int64(i)
	}
	columns := []*vector.Vector{vector.Of(types.BigInt, values...)}
	g := newGroups(nil, []*vector.Vector{vector.New(types.BigInt, 0)})
	for range 2 {
		for row, id := range g.assign(columns) {
			if got := g.keys[0].Int64(int(id)); got != values[row] {
				t.Fatalf("%d is in the group of %d", values[row], got)
			}
		}
	}
	if g.len() != len(values) {
		t.Errorf("there are %d groups, want %d", g.len(), len(values))
	}
}
