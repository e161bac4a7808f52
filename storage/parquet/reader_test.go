package parquet

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// counting returns a file of pages whose values are their row numbers.
func counting(pages, rowsPerPage int) (draft, *vector.Vector) {
	values, d := make([]int64, pages*rowsPerPage), draft{column: required(format.Type_INT64)}
	for i := range values {
		values[i] = int64(i)
	}
	for page := range slices.Chunk(values, rowsPerPage) {
		d.pages = append(d.pages, plainPage(page...)...)
	}
	return d, vector.Of(types.BigInt, values...)
}

func TestOnlyWantedPagesAreRead(t *testing.T) {
	const pageBytes = 8 * 40_000
	d, _ := counting(5, pageBytes/8)
	file := &memoryFile{data: d.bytes(t)}
	table, err := Open(t.Context(), file.list(), nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got string
	err = scan(t, table, catalog.ReadOptions{Columns: []int{0}, BatchRows: 1000}, func(r catalog.Reader, first, _ int) error {
		if first != 130_000 {
			return nil
		}
		values, err := r.Column(0, []int32{3, 999})
		got = show(values)
		return err
	})
	if err != nil || got != "130003 130999" || file.read > pageBytes*3/2 {
		t.Errorf("got %s, %v after reading %d bytes of pages of %d", got, err, file.read, pageBytes)
	}
}

func TestLargeRowGroupsAreCut(t *testing.T) {
	d, want := counting(9, splitRows/3+1)
	table := d.open(t)
	splits, err := table.Splits(t.Context(), nil)
	if err != nil || len(splits) != 3 {
		t.Fatalf("got the splits %v, %v; want three", splits, err)
	}
	if got := mustRead(t, table)[0]; !slices.Equal(got.Raw(), want.Raw()) {
		t.Error("the splits in order do not give the rows")
	}
	r := table.NewReader(catalog.ReadOptions{Columns: []int{0}, BatchRows: 10})
	for _, i := range []int{2, 0, 2, 1, 1} {
		err := r.Open(t.Context(), splits[i])
		_, next := r.Next(t.Context())
		got, column := r.Column(0, nil)
		if err := errors.Join(err, next, column); err != nil || got.Int64(0) != splits[i].Offset {
			t.Fatalf("split %d starts wrongly: %v", i, err)
		}
	}
}

func TestDictionaryKeepsItsVersion(t *testing.T) {
	table := mustOpen(t, samples+"encoding/dictionary_v1.parquet")
	columns := []int{table.schema.Index("id"), table.schema.Index("n32")}
	versions := map[vector.Version]bool{}
	err := scan(t, table, catalog.ReadOptions{Columns: columns, BatchRows: 7}, func(r catalog.Reader, _, _ int) error {
		for i, hasNulls := range []bool{false, true} {
			values, err := r.Column(i, nil)
			if err != nil {
				return err
			}
			dictionary, _ := values.Dictionary()
			if dictionary == nil || dictionary.IsNull(dictionary.Len()-1) != hasNulls {
				return errors.New("the column is not coded, or NULL is not the last entry just where it is needed")
			}
			versions[dictionary.Version()] = true
		}
		return nil
	})
	if want := len(columns) * len(table.files[0].groups); err != nil || len(versions) != want {
		t.Errorf("got %d versions, %v; want %d", len(versions), err, want)
	}
}

func TestNullsThatStatisticsDeny(t *testing.T) {
	levels, codes := []byte{2, 0, 0, 0, 3, 0b101}, []byte{1, 3, 0b01}
	table := draft{column: optional(format.Type_INT32), stats: &format.Statistics{NullCount: new(int64(0))}, pages: []draftPage{
		{dictionary: true, values: 2, body: littleEndian[int32](10, 20)},
		{values: 3, encoding: format.Encoding_RLE_DICTIONARY, body: slices.Concat(levels, codes)},
		{values: 3, body: slices.Concat(levels, littleEndian[int32](30, 40))},
	}}.open(t)
	want := mustRead(t, table)
	if got := show(want[0]); got != "20 NULL 10 30 NULL 40" {
		t.Errorf("got %s", got)
	}
	checkSelections(t, table, want, rand.New(rand.NewPCG(1, 1)))
}

// budget is an allocator that refuses as the engine's does.
type budget struct{ left int }

func (b *budget) Alloc(size int) []byte {
	if size > b.left {
		panic(sqlerr.UnableToAcquireMemory.New("no %d bytes", size))
	}
	b.left -= size
	return make([]byte, size)
}

func (b *budget) Free(block []byte) { b.left += cap(block) }

// Thrift allocates a little for each page header, so these files have one page to a column.
func TestSteadyScanAllocatesNothing(t *testing.T) {
	for _, name := range []string{"encoding/duckdb_v1.parquet", "encoding/duckdb_v2.parquet"} {
		table, memory := mustOpen(t, samples+name), &budget{left: 1 << 20}
		r := table.NewReader(catalog.ReadOptions{Columns: allColumns(table), BatchRows: 4, Allocator: memory})
		splits, _ := table.Splits(t.Context(), nil)
		err, rows := r.Open(t.Context(), splits[0]), []int32{1, 3}
		allocations := testing.AllocsPerRun(40, func() {
			n, failed := r.Next(t.Context())
			for i := 0; i < len(table.schema) && failed == nil && n > 0; i++ {
				_, failed = r.Column(i, rows)
			}
			err = errors.Join(err, failed)
		})
		held := 1<<20 - memory.left
		if err = errors.Join(err, r.Close()); err != nil || allocations > 0 || held == 0 || memory.left != 1<<20 {
			t.Errorf("%s: %v, %v allocations a batch, %d bytes held and %d after Close", name, err, allocations, held, 1<<20-memory.left)
		}
	}
}

func TestCancellation(t *testing.T) {
	d, _ := counting(1, 10)
	table := d.open(t)
	ctx, cancel := context.WithCancel(t.Context())
	r := table.NewReader(catalog.ReadOptions{BatchRows: 4})
	if err := r.Open(ctx, catalog.Split{Path: "made.parquet", Length: 10}); err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := r.Next(ctx); !errors.Is(err, sqlerr.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFooterCache(t *testing.T) {
	d, _ := counting(1, 10)
	file := &memoryFile{data: d.bytes(t)}
	cache := &FooterCache{MaxBytes: 2 * d.open(t).files[0].memory}
	for i, step := range []struct {
		path     string
		modified int64
		hit      bool
	}{
		{"a", 1, false}, {"a", 1, true}, {"a", 2, false}, {"b", 1, false}, {"a", 2, true},
		{"c", 1, false}, {"a", 2, true}, {"b", 1, false},
	} {
		file.modified = time.Unix(step.modified, 0)
		list, before := file.list(), file.read
		list[0].Path = step.path
		if _, err := Open(t.Context(), list, nil, nil, cache); err != nil || (file.read == before) != step.hit {
			t.Errorf("step %d: %v, after reading %d bytes", i, err, file.read-before)
		}
	}
}
