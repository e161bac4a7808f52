package parquet

import (
	"math"
	"path/filepath"
	"testing"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func keptGroups(t *testing.T, table *Table, p catalog.Predicate) map[int]bool {
	t.Helper()
	splits, err := table.Splits(t.Context(), []catalog.Predicate{p})
	if err != nil {
		t.Fatal(err)
	}
	kept := map[int]bool{}
	for _, split := range splits {
		kept[split.Index] = true
	}
	return kept
}

func TestPruningKeepsEveryRow(t *testing.T) {
	for _, path := range samplePaths(t) {
		table := mustOpen(t, path)
		for c, column := range mustRead(t, table) {
			row := 0
			for group, meta := range table.files[0].groups {
				for end := row + int(meta.NumRows); row < end; row++ {
					p := catalog.Predicate{Column: c, Op: catalog.In, Values: column.Row(row)}
					if column.IsNull(row) {
						p = catalog.Predicate{Column: c, Op: catalog.IsNull}
					}
					if !p.MayHold(table.files[0].groupStats(c, column.Type(), group), meta.NumRows) {
						t.Fatalf("%s: row %d of column %d is outside its statistics", filepath.Base(path), row, c)
					}
				}
			}
		}
	}
}

func TestPruningLeavesOutRowGroups(t *testing.T) {
	schema := types.Schema{{Name: "id", Type: types.BigInt}, {Name: "gap", Type: types.Int}, {Name: "absent", Type: types.Int}}
	table, err := openPath(t, samples+"row_groups.parquet", schema)
	if err != nil {
		t.Fatal(err)
	}
	for want, p := range map[int]catalog.Predicate{
		2:  {Column: 0, Op: catalog.In, Values: vector.Of[int64](types.BigInt, 5, 2999, 7000)},
		3:  {Column: 0, Op: catalog.Less, Values: vector.Of[int64](types.BigInt, 300)},
		27: {Column: 1, Op: catalog.IsNotNull},
		0:  {Column: 2, Op: catalog.IsNotNull},
		30: {Column: 2, Op: catalog.IsNull},
	} {
		if got := len(keptGroups(t, table, p)); got != want {
			t.Errorf("%+v keeps %d row groups, want %d", p, got, want)
		}
	}
}

func TestUnreliableBoundsAreIgnored(t *testing.T) {
	text, double := converted(format.Type_BYTE_ARRAY, format.ConvertedType_UTF8), required(format.Type_DOUBLE)
	oldWriter := func(m *format.FileMetaData) { m.CreatedBy = new("parquet-cpp version 1.5.1-SNAPSHOT") }
	bytesDecimal := converted(format.Type_BYTE_ARRAY, format.ConvertedType_DECIMAL)
	bytesDecimal.Precision = new(int32(4))
	for name, c := range map[string]struct {
		file draft
		want string
	}{
		"strings":              {draft{column: text, stats: &format.Statistics{MinValue: []byte("a"), MaxValue: []byte("é")}}, "a é"},
		"strings as signed":    {draft{column: text, stats: &format.Statistics{Min: []byte("a"), Max: []byte("b")}}, "? ?"},
		"older integers":       {draft{column: required(format.Type_INT32), stats: &format.Statistics{Min: littleEndian[int32](-1), Max: littleEndian[int32](2)}}, "-1 2"},
		"unsigned as signed":   {draft{column: converted(format.Type_INT32, format.ConvertedType_UINT_32), stats: &format.Statistics{Min: littleEndian[int32](1), Max: littleEndian[int32](2)}}, "? ?"},
		"of the wrong size":    {draft{column: required(format.Type_INT64), stats: &format.Statistics{MinValue: littleEndian[int32](1), MaxValue: littleEndian[int64](2)}}, "? 2"},
		"crossed":              {draft{column: required(format.Type_INT64), stats: &format.Statistics{MinValue: littleEndian[int64](3), MaxValue: littleEndian[int64](2)}}, "? ?"},
		"doubles may hide NaN": {draft{column: double, stats: &format.Statistics{MinValue: littleEndian(1.5), MaxValue: littleEndian(2.5)}}, "1.5 ?"},
		"NaN among the bounds": {draft{column: double, stats: &format.Statistics{MinValue: littleEndian(1.5), MaxValue: littleEndian(math.NaN())}}, "? ?"},
		"misordered decimals":  {draft{column: bytesDecimal, stats: &format.Statistics{MinValue: []byte{1}, MaxValue: []byte{2}}, edit: oldWriter}, "? ?"},
	} {
		c.file.pages = plainPage[int64](0)
		stats := c.file.open(t).ColumnStats(0)
		spell := func(bound *vector.Vector) string {
			if bound == nil {
				return "?"
			}
			return show(bound)
		}
		if got := spell(stats.Min) + " " + spell(stats.Max); got != c.want {
			t.Errorf("%s: the bounds are %s, want %s", name, got, c.want)
		}
	}
}

func TestTableStatistics(t *testing.T) {
	table := mustOpen(t, samples+"row_groups.parquet")
	id, gap := table.ColumnStats(table.schema.Index("id")), table.ColumnStats(table.schema.Index("gap"))
	if table.RowCount() != 3000 || show(id.Min) != "0" || show(id.Max) != "2999" || id.Nulls != 0 || id.Distinct != 3000 {
		t.Errorf("id has %d rows and %+v", table.RowCount(), id)
	}
	if gap.Nulls < 300 || gap.Distinct < 20 || gap.Distinct > 35 {
		t.Errorf("gap has %+v", gap)
	}
	words := mustOpen(t, samples+"encoding/dictionary_v1.parquet")
	if got := words.ColumnStats(words.schema.Index("word")).Distinct; got != 5 {
		t.Errorf("a dictionary of 5 words gives the estimate %d", got)
	}
}

func TestPopulationFromSample(t *testing.T) {
	// 1,000 draws from 2,000 values give about 787 different ones.
	if got := (sample{values: 1000, distinct: 787}).population(1e9); got < 1950 || got > 2050 {
		t.Errorf("got %v, want about 2000", got)
	}
}
