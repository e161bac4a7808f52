package columnar

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func build(t *testing.T, parts ...*vector.Vector) *Table {
	t.Helper()
	b := NewBuilder(types.Schema{{Name: "c", Type: parts[0].Type()}}, func(int64) error { return nil })
	for task, part := range slices.Backward(parts) {
		w, err := b.NewWriter(t.Context(), task, nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(w.Write(t.Context(), &vector.Batch{Rows: part.Len(), Columns: []*vector.Vector{part}}), w.Close(t.Context())); err != nil {
			t.Fatal(err)
		}
	}
	if err := b.Commit(t.Context()); err != nil {
		t.Fatal(err)
	}
	return b.Table()
}

func TestRowsReadBackAtAnySelection(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		values := vectortest.Random(r, vectortest.Types[r.IntN(len(vectortest.Types))], 1+r.IntN(500), 1+r.IntN(1<<r.IntN(33)))
		want, oneIn := vectortest.Rows(values), 1+r.IntN(12)
		reader := build(t, values).NewReader(catalog.ReadOptions{Columns: []int{0}, BatchRows: 1 + r.IntN(200)})
		for err := reader.Open(t.Context(), catalog.Split{}); len(want) > 0; {
			n, nextErr := reader.Next(t.Context())
			rows, picked := []int32(nil), want[:n]
			if oneIn > 1 {
				rows, picked = []int32{}, nil
				for row := r.IntN(oneIn); row < n; row += 1 + r.IntN(oneIn) {
					rows, picked = append(rows, int32(row)), append(picked, want[row])
				}
			}
			got, columnErr := reader.Column(0, rows)
			if err := errors.Join(err, nextErr, columnErr); err != nil || n == 0 || !slices.Equal(vectortest.Rows(got), picked) {
				t.Fatalf("seed %d: got %v, %v\nwant %v", seed, vectortest.Rows(got), err, picked)
			}
			want = want[n:]
		}
	}
}

func TestStatisticsPruneSegments(t *testing.T) {
	table := build(t, vector.Of[int32](types.Int, 5, 1, 5), vector.Null(types.Int), vector.Of[int32](types.Int, 9, 7))
	splits, err := table.Splits(t.Context(), []catalog.Predicate{{Op: catalog.Greater, Values: vector.Of[int32](types.Int, 5)}})
	if err != nil || !slices.Equal(splits, []catalog.Split{{Index: 2}}) {
		t.Errorf("got the splits %v, %v", splits, err)
	}
	if stats := table.ColumnStats(0); stats.Min.Int64(0) != 1 || stats.Max.Int64(0) != 9 || stats.Nulls != 1 || table.RowCount() != 6 {
		t.Errorf("got %+v over %d rows", stats, table.RowCount())
	}
}
