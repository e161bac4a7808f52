package parquet

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

const samples = "../../testdata/conformance/source/data/parquet/"

func openPath(tb testing.TB, path string, schema types.Schema) (*Table, error) {
	tb.Helper()
	list, err := files.List(tb.Context(), files.Local{}, path)
	if err != nil {
		tb.Fatal(err)
	}
	return Open(tb.Context(), list, nil, schema, nil)
}

func mustOpen(tb testing.TB, path string) *Table {
	tb.Helper()
	table, err := openPath(tb, path, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return table
}

// scan calls visit for every batch of a table, with the position of its first row.
func scan(tb testing.TB, table *Table, options catalog.ReadOptions, visit func(r catalog.Reader, first, rows int) error) error {
	tb.Helper()
	splits, err := table.Splits(tb.Context(), nil)
	if err != nil {
		return err
	}
	return scanSplits(tb, table, splits, options, visit)
}

func scanSplits(tb testing.TB, table *Table, splits []catalog.Split, options catalog.ReadOptions, visit func(r catalog.Reader, first, rows int) error) error {
	tb.Helper()
	r := table.NewReader(options)
	defer func() {
		if err := r.Close(); err != nil {
			tb.Error(err)
		}
	}()
	first := 0
	for _, split := range splits {
		if err := r.Open(tb.Context(), split); err != nil {
			return err
		}
		for {
			rows, err := r.Next(tb.Context())
			if err != nil {
				return err
			}
			if rows == 0 {
				break
			}
			if err := visit(r, first, rows); err != nil {
				return err
			}
			first += rows
		}
	}
	return nil
}

func allColumns(table *Table) []int {
	columns := make([]int, len(table.Schema()))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// readAll returns a table's columns, whole.
func readAll(tb testing.TB, table *Table) ([]*vector.Vector, error) {
	tb.Helper()
	var columns []*vector.Vector
	for _, f := range table.Schema() {
		columns = append(columns, vector.New(f.Type, 0))
	}
	options := catalog.ReadOptions{Columns: allColumns(table), BatchRows: 1000}
	return columns, scan(tb, table, options, func(r catalog.Reader, _, _ int) error {
		for i, column := range columns {
			values, err := r.Column(i, nil)
			if err != nil {
				return err
			}
			column.Append(values)
		}
		return nil
	})
}

func mustRead(tb testing.TB, table *Table) []*vector.Vector {
	tb.Helper()
	columns, err := readAll(tb, table)
	if err != nil {
		tb.Fatal(err)
	}
	return columns
}

// show spells a column's values, giving dates and timestamps as their numbers.
func show(v *vector.Vector) string { return showRows(v, 0, v.Len()) }

func showRows(v *vector.Vector, from, to int) string {
	var cells []string
	for i := from; i < to; i++ {
		cells = append(cells, showRow(v.Resolve(i)))
	}
	return strings.Join(cells, " ")
}

func showRow(v *vector.Vector, i int) string {
	switch layout := v.Layout(); {
	case v.IsNull(i):
		return "NULL"
	case v.Type().Kind() == types.DecimalKind:
		return v.Decimal(i).Text(v.Type().Scale())
	case layout == vector.BoolLayout:
		return fmt.Sprint(vector.Values[bool](v)[i])
	case layout == vector.Float32Layout:
		return fmt.Sprint(vector.Values[float32](v)[i])
	case layout == vector.Float64Layout:
		return fmt.Sprint(vector.Values[float64](v)[i])
	case layout == vector.BytesLayout:
		return v.Text(i)
	case layout == vector.ListLayout:
		return "[" + showRows(v.Elements(), int(v.Spans()[i].Start), int(v.Spans()[i].End())) + "]"
	case layout == vector.StructLayout:
		var cells []string
		for _, field := range v.Fields() {
			cells = append(cells, showRow(field, i))
		}
		return "{" + strings.Join(cells, " ") + "}"
	default:
		return fmt.Sprint(v.Int64(i))
	}
}

// checkSelections reads a table with random batch sizes and selections, and compares that with want.
func checkSelections(t *testing.T, table *Table, want []*vector.Vector, random *rand.Rand) {
	t.Helper()
	for _, batchRows := range []int{1, 7, 100, 2048} {
		options := catalog.ReadOptions{Columns: allColumns(table), BatchRows: batchRows}
		err := scan(t, table, options, func(r catalog.Reader, first, n int) error {
			for i, column := range want {
				share, rows := []float64{-1, 0, 0.02, 0.5, 1}[random.IntN(5)], []int32{}
				for row := range n {
					if random.Float64() < share {
						rows = append(rows, int32(row))
					}
				}
				if share < 0 {
					continue
				}
				got, err := r.Column(i, rows)
				if err != nil {
					return err
				}
				if got.Len() != len(rows) || got.Type() != column.Type() {
					return fmt.Errorf("column %d has %d rows of %s, want %d of %s", i, got.Len(), got.Type(), len(rows), column.Type())
				}
				for k, row := range rows {
					if at := first + int(row); vector.Compare(got, k, column, at) != 0 {
						return fmt.Errorf("column %d, row %d is %s, want %s", i, at, showRows(got, k, k+1), showRow(column, at))
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatalf("in batches of %d: %v", batchRows, err)
		}
	}
}

func samplePaths(tb testing.TB) []string {
	tb.Helper()
	top, _ := filepath.Glob(samples + "*.parquet")
	inFolders, _ := filepath.Glob(samples + "*/*.parquet")
	if len(top) == 0 || len(inFolders) == 0 {
		tb.Fatal("the sample files are missing")
	}
	return slices.DeleteFunc(append(top, inFolders...), func(path string) bool { return strings.Contains(path, "cut_short") })
}

func TestSelectionsAgreeWithWholeColumns(t *testing.T) {
	for _, path := range samplePaths(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			table := mustOpen(t, path)
			checkSelections(t, table, mustRead(t, table), rand.New(rand.NewPCG(1, 2)))
		})
	}
}

func TestEncodingsAndCodecsAgree(t *testing.T) {
	plain := mustOpen(t, samples+"encoding/plain.parquet")
	want := mustRead(t, plain)
	paths, _ := filepath.Glob(samples + "encoding/*.parquet")
	for _, path := range paths {
		table, err := openPath(t, path, plain.Schema())
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range mustRead(t, table) {
			if got.Len() != 600 || show(got) != show(want[i]) {
				t.Errorf("%s differs in %s", path, plain.Schema()[i].Name)
			}
		}
	}
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ path, column, want string }{
		{"unsigned.parquet", "u32", "bigint: 1 2147483648 4294967295 NULL"},
		{"unsigned.parquet", "u64", "decimal(20,0): 1 9223372036854775808 18446744073709551615 NULL"},
		{"decimals_fixed.parquet", "p19", "decimal(19,0): 9999999999999999999 -9999999999999999999 -1 NULL"},
		{"decimals_fixed.parquet", "p9", "decimal(9,3): 999999.999 -999999.999 -0.001 NULL"},
		{"nested_legacy.parquet", "items", "array<struct<sku:string,qty:int>>: [{a 2} {b 1}] [NULL {NULL NULL}] [] NULL [{c NULL}]"},
		{"nested_v2.parquet", "tags", "map<string,array<int>>: [{k [1 2]} {m [3]}] [{k NULL} {m []} {n [NULL]}] [] NULL [{z [9]}]"},
		{"grown", "info", "struct<w:bigint,h:bigint>: {1 NULL} NULL {3 4}"},
		{"grown", "added", "double: NULL NULL 2.5"},
		{"case", "town", "string: Arden Brill"},
		{"wider", "n", "bigint: 1 6000000000"},
	} {
		table := mustOpen(t, samples+c.path)
		column := mustRead(t, table)[table.Schema().Index(c.column)]
		if got := column.Type().String() + ": " + show(column); got != c.want {
			t.Errorf("%s of %s:\n got %s\nwant %s", c.column, c.path, got, c.want)
		}
	}
}
