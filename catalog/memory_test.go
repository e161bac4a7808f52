package catalog_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var numbers = types.Schema{{Name: "n", Type: types.Int}}

func TestMemoryNamesTables(t *testing.T) {
	var m catalog.Memory
	m.Put(catalog.Name{Database: "Sales", Table: "B"}, &catalog.MemoryTable{})
	m.Put(catalog.Name{Database: "sales", Table: "a"}, &catalog.MemoryTable{})
	if names, err := m.Tables(t.Context(), "sales"); !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("got %v, %v", names, err)
	}
	m.Remove(catalog.Name{Database: "SALES", Table: "a"})
	if _, err := m.Table(t.Context(), catalog.Name{Database: "sales", Table: "a"}); !errors.Is(err, sqlerr.TableOrViewNotFound) {
		t.Errorf("a removed table gave %v", err)
	}
	if _, err := m.Tables(t.Context(), "other"); !errors.Is(err, sqlerr.SchemaNotFound) {
		t.Errorf("an unknown database gave %v", err)
	}
}

func TestMemoryTableKeepsRowsInOrder(t *testing.T) {
	var want []int32
	var batches []*vector.Batch
	for _, rows := range []int{5, 0, 70_000, 30_000} {
		for range rows {
			want = append(want, int32(len(want)))
		}
		batches = append(batches, &vector.Batch{Rows: rows, Columns: []*vector.Vector{vector.Of(types.Int, want[len(want)-rows:]...)}})
	}
	table, err := catalog.NewMemoryTable(numbers, batches...)
	if err != nil {
		t.Fatal(err)
	}
	splits, _ := table.Splits(t.Context(), nil)
	reader := table.NewReader(catalog.ReadOptions{Columns: []int{0}, BatchRows: 1000})
	var got []int32
	for _, split := range splits {
		if err := reader.Open(t.Context(), split); err != nil {
			t.Fatal(err)
		}
		for rows, _ := reader.Next(t.Context()); rows > 0; rows, _ = reader.Next(t.Context()) {
			column, _ := reader.Column(0, nil)
			got = append(got, vector.Values[int32](column.Flat())...)
		}
	}
	if len(splits) < 2 || !slices.Equal(got, want) || table.RowCount() != int64(len(want)) {
		t.Errorf("%d splits gave %d rows; want the %d that went in", len(splits), len(got), len(want))
	}
}

func TestMemoryTableChecksBatches(t *testing.T) {
	_, err := catalog.NewMemoryTable(numbers, &vector.Batch{Rows: 1, Columns: []*vector.Vector{vector.OfText(types.String, "1")}})
	if !errors.Is(err, sqlerr.DatatypeMismatch) {
		t.Errorf("a column of the wrong type gave %v", err)
	}
}
