package parquet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func holds(p catalog.Predicate, v *vector.Vector, row int) bool {
	if v.IsNull(row) {
		return p.Op == catalog.IsNull
	}
	return p.MayHold(catalog.ColumnStats{Min: v.Row(row), Max: v.Row(row)}, 1)
}

// readSplits returns the table's columns in the splits that the predicates leave.
func readSplits(tb testing.TB, table *Table, options catalog.ReadOptions, predicates ...catalog.Predicate) (columns []*vector.Vector) {
	tb.Helper()
	splits, err := table.Splits(tb.Context(), predicates)
	if err != nil {
		tb.Fatal(err)
	}
	for _, position := range options.Columns {
		columns = append(columns, vector.New(table.schema[position].Type, 0))
	}
	err = scanSplits(tb, table, splits, options, func(r catalog.Reader, _, _ int) error {
		for i, column := range columns {
			values, err := r.Column(i, nil)
			if err != nil {
				return err
			}
			column.Append(values)
		}
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return columns
}

func sequence(n int, value func(i int64) int64) *vector.Vector {
	v := vector.New(types.BigInt, n)
	for i := range n {
		v.SetInt64(i, value(int64(i)))
	}
	return v
}

func TestPruningKeepsEveryMatch(t *testing.T) {
	skipped := 0
	eachSeed(t, 150, func(t *testing.T, r *rand.Rand) {
		t.Helper()
		schema := types.Schema{{Name: "key", Type: pick(r, leafTypes...)}, {Name: "other", Type: randomType(r, 2)}}
		batches, whole := randomBatches(r, schema)
		options := randomOptions(r)
		options["parquet.page.row.count.limit"] = pick(r, "3", "20", "100")
		w := write(t, schema, options, batches...)
		for range 4 {
			p, from := catalog.Predicate{Op: catalog.Op(r.IntN(int(catalog.IsNotNull) + 1))}, randomColumn(r, schema[0].Type, 1, pick(r, 5, 40, 100_000))
			if whole[0].Len() > 0 && r.IntN(2) == 0 {
				from = whole[0].Row(r.IntN(whole[0].Len()))
			}
			if p.Values = from.Clone(); from.IsNull(0) {
				p.Op = catalog.IsNull
			}
			matches := func(columns []*vector.Vector) (rows []string) {
				for i := range columns[0].Len() {
					if holds(p, columns[0], i) {
						rows = append(rows, vectortest.Tuple(columns, i))
					}
				}
				return rows
			}
			got := readSplits(t, w.Table, catalog.ReadOptions{Columns: []int{0, 1}, BatchRows: 50}, p)
			if skipped += whole[0].Len() - got[0].Len(); !slices.Equal(matches(got), matches(whole)) {
				t.Fatalf("test %d of %s with %s leaves %d of %d matches", p.Op, schema[0].Type, vectortest.Row(from, 0), len(matches(got)), len(matches(whole)))
			}
		}
	})
	if skipped == 0 {
		t.Error("nothing was pruned")
	}
}

func TestPageIndexSkipsPages(t *testing.T) {
	const rows = 100_000
	ids := sequence(rows, func(i int64) int64 { return i })
	w := writeColumn(t, ids, map[string]string{deltaOption: "false", "compression": "none", "parquet.page.row.count.limit": "2000"})
	p, options := catalog.Predicate{Values: vector.Of[int64](types.BigInt, 30_000, 90_001)}, catalog.ReadOptions{Columns: []int{0}, BatchRows: 1000}
	w.file.read = 0
	got := readSplits(t, w.Table, options, p)[0]
	if got.Len() != 4000 || got.Int64(0) != 30_000 || got.Int64(2000) != 90_000 || w.file.read > len(w.file.data)/6 {
		t.Errorf("%d rows are left, and %d of %d bytes were read", got.Len(), w.file.read, len(w.file.data))
	}
	for name, p := range map[string]catalog.Predicate{
		"an index that is known": p, "a test that all rows pass": {Op: catalog.Less, Values: vector.Of[int64](types.BigInt, rows)},
	} {
		table := w.Table
		if p.Op != catalog.In {
			table = writeColumn(t, ids, nil).Table
		}
		file := table.files[0].System.(*memoryFile)
		file.read = 0
		if _, err := table.Splits(t.Context(), []catalog.Predicate{p}); err != nil || file.read > 0 {
			t.Errorf("%s: %d bytes were read, %v", name, file.read, err)
		}
	}
}

func TestBloomFiltersSkipRowGroups(t *testing.T) {
	const rows, groupRows = 40_000, 1000
	scattered := sequence(rows, func(i int64) int64 { return i * 7919 % rows })
	for enabled, most := range map[string]int{"true": 2 * groupRows, "false": rows} {
		w := writeColumn(t, scattered, map[string]string{bloomOption + "#V": enabled, "parquet.block.row.count.limit": fmt.Sprint(groupRows)})
		w.file.read = 0
		splits, err := w.Splits(t.Context(), []catalog.Predicate{{Values: vector.Of[int64](types.BigInt, rows/2)}})
		if left := len(splits) * groupRows; err != nil || left > most || left < most/2 || (w.file.read > 0) != (enabled == "true") {
			t.Errorf("with filters %s, %d rows are left after reading %d bytes, %v", enabled, left, w.file.read, err)
		}
	}
}

func TestBloomFiltersKnowOnlyBits(t *testing.T) {
	otherNaN := math.Float64frombits(math.Float64bits(math.NaN()) + 1)
	w := writeColumn(t, vector.Of(types.Double, math.Copysign(0, -1), otherNaN, 5), map[string]string{bloomOption: "true"})
	for value, want := range map[float64]int{0: 1, math.NaN(): 1, 5: 1, 3: 0} {
		if splits, err := w.Splits(t.Context(), []catalog.Predicate{{Values: vector.Of(types.Double, value)}}); len(splits) != want {
			t.Errorf("%v leaves %d splits, %v", value, len(splits), err)
		}
	}
}

func TestDamagedIndexesNeverPanic(t *testing.T) {
	w := writeColumn(t, sequence(20_000, func(i int64) int64 { return i % 9000 }), map[string]string{bloomOption + "#v": "true", "parquet.bloom.filter.max.bytes": "32", "parquet.page.row.count.limit": "2500"})
	for at := bloomOffset(w.files[0].groups[0], w.files[0].columns[0].leaf); at < w.files[0].dataEnd; at++ {
		for _, flip := range []byte{1, 0x80, 0xff} {
			data := slices.Clone(w.file.data)
			data[at] ^= flip
			table, err := openBytes(t, data, nil)
			if err != nil {
				t.Fatal(err)
			}
			splits, err := table.Splits(t.Context(), []catalog.Predicate{{Values: vector.Of[int64](types.BigInt, 8000)}})
			if err != nil {
				t.Fatal(err)
			}
			_ = scanSplits(t, table, splits, catalog.ReadOptions{Columns: []int{0}, BatchRows: 1000}, func(r catalog.Reader, _, _ int) error {
				_, err := r.Column(0, nil)
				return err
			})
		}
	}
}

func TestUnusedFieldsAreNotRead(t *testing.T) {
	const rows = 20_000
	small, large := types.Field{Name: "small", Type: types.BigInt}, types.Field{Name: "large", Type: types.BigInt}
	pairs, lists := vector.New(types.Struct(large, small), rows), vector.New(types.Array(types.Struct(large, small)), rows/2)
	pairs.BorrowField(0, sequence(rows, func(i int64) int64 { return int64(vector.HashInt64(i)) }))
	pairs.BorrowField(1, sequence(rows, func(i int64) int64 { return i % 2 }))
	lists.BorrowElements(pairs)
	for i := range lists.Spans() {
		lists.Spans()[i] = vector.Span{Start: 2 * uint32(i), Len: 2}
	}
	for _, c := range []struct {
		column *vector.Vector
		used   types.Type
		last   string
	}{{pairs, types.Struct(small), "[NULL 1]"}, {lists, types.Array(types.Struct(small)), "[[NULL 0] [NULL 1]]"}} {
		w := writeColumn(t, c.column, nil)
		w.file.read = 0
		got := readSplits(t, w.Table, catalog.ReadOptions{Columns: []int{0}, Parts: types.Schema{{Name: "v", Type: c.used}}, BatchRows: 999})[0]
		if last := vectortest.Row(got, c.column.Len()-1); last != c.last || w.file.read > len(w.file.data)/20 {
			t.Errorf("the last row is %s, and %d of %d bytes were read", last, w.file.read, len(w.file.data))
		}
	}
}
