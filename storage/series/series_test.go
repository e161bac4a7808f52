package series

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func read(t *testing.T, table catalog.Table, rows []int32, predicates ...catalog.Predicate) (values []int64) {
	t.Helper()
	splits, err := table.Splits(t.Context(), predicates)
	r := table.NewReader(catalog.ReadOptions{Columns: []int{0}, BatchRows: 1000})
	for _, split := range splits {
		err = errors.Join(err, r.Open(t.Context(), split))
		for {
			n, nextErr := r.Next(t.Context())
			if err = errors.Join(err, nextErr); n == 0 {
				break
			}
			v, columnErr := r.Column(0, rows)
			values, err = append(values, vector.Values[int64](v)...), errors.Join(err, columnErr)
		}
	}
	if err = errors.Join(err, r.Close()); err != nil {
		t.Fatal(err)
	}
	return values
}

func mustNew(t *testing.T, start, end, step int64) *Table {
	t.Helper()
	table, err := New(start, end, step)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestValuesSurviveTheDescriptor(t *testing.T) {
	for args, want := range map[[3]int64][]int64{
		{0, 3, 1}: {0, 1, 2}, {10, 0, -4}: {10, 6, 2}, {2, 8, 3}: {2, 5}, {5, 5, 1}: nil, {5, 2, 1}: nil, {2, 5, -1}: nil,
		{math.MinInt64, math.MaxInt64, math.MaxInt64}: {math.MinInt64, -1, math.MaxInt64 - 1},
		{math.MaxInt64, math.MinInt64, math.MinInt64}: {math.MaxInt64, -1},
	} {
		table, err := Open(t.Context(), mustNew(t, args[0], args[1], args[2]).Descriptor())
		if err != nil {
			t.Fatal(err)
		}
		if got := read(t, table, nil); !slices.Equal(got, want) {
			t.Errorf("range%v = %v, want %v", args, got, want)
		}
	}
}

func TestSelectedRows(t *testing.T) {
	if got := read(t, mustNew(t, 0, 4000, 2), []int32{1, 3}); !slices.Equal(got, []int64{2, 6, 2002, 2006}) {
		t.Errorf("got %v", got)
	}
}

func TestPredicatesPruneSplits(t *testing.T) {
	wanted := catalog.Predicate{Op: catalog.In, Values: vector.Of(types.BigInt, int64(5_000_000))}
	got := read(t, mustNew(t, 9_000_000, 0, -1), nil, wanted)
	if len(got) != minSplitRows || !slices.Contains(got, 5_000_000) {
		t.Errorf("read %d rows, want the one split that holds the value", len(got))
	}
}

func TestImpossibleSeriesAreRefused(t *testing.T) {
	if _, err := New(0, 1, 0); !errors.Is(err, sqlerr.FailedFunctionCall) {
		t.Errorf("a step of 0: %v", err)
	}
	if _, err := New(math.MinInt64, math.MaxInt64, 1); !errors.Is(err, sqlerr.LimitExceeded) {
		t.Errorf("too many rows: %v", err)
	}
}
