package partition_test

import (
	"context"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/partition"
)

func TestDirectoriesGiveTheirValuesBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	codec, err := partition.NewCodec("Asia/Kolkata")
	if err != nil {
		t.Fatal(err)
	}
	columns := []*vector.Vector{
		vector.OfText(types.Binary, "\xff\x00/", "%41", "..", "a=b"),
		vector.Of[int32](types.Date, -719162, 0, 22000),
		vector.Of[int64](types.Timestamp, -1, 1e15+1),
		vector.Of[int64](types.TimestampNTZ, -1, 1e15),
	}
	for _, typ := range vectortest.Types {
		if !typ.IsNested() {
			columns = append(columns, vectortest.Random(r, typ, 200, 1000))
		}
	}
	for _, column := range columns {
		for i := range column.Len() {
			value := column.Row(i)
			directory := codec.Directory(types.Schema{{Name: ".a/b=", Type: value.Type()}}, []*vector.Vector{value})
			name, text := partition.CutDirectory(directory)
			if name != ".a/b=" || path.Base(directory) != directory || files.Hidden(directory) {
				t.Fatalf("the directory is %q", directory)
			}
			if codec.Text(value) == "" && text == partition.NullName {
				continue
			}
			if got, ok := codec.Parse(text, value.Type()); !ok || vector.Compare(got, 0, value, 0) != 0 {
				t.Errorf("%q does not give %s back", directory, vectortest.Row(value, 0))
			}
		}
	}
	if _, ok := codec.Parse("128", types.TinyInt); ok {
		t.Error("128 was taken as a TINYINT")
	}
}

func TestRuledOutFilesAreNotOpened(t *testing.T) {
	schema := types.Schema{{Name: "day", Type: types.Int}, {Name: "id", Type: types.Int}}
	ints := func(values ...int32) *vector.Vector { return vector.Of(types.Int, values...) }
	upTo := func(limit int32) func(int) catalog.ColumnStats {
		return func(int) catalog.ColumnStats { return catalog.ColumnStats{Max: ints(limit), Nulls: catalog.Unknown} }
	}
	list := []partition.File{
		{File: files.File{Path: "a"}, Values: []*vector.Vector{ints(1)}, Bucket: 3, Rows: catalog.Unknown, Stats: upTo(5)},
		{File: files.File{Path: "b"}, Values: []*vector.Vector{ints(2)}, Bucket: 2, Rows: 7},
		{File: files.File{Path: "c"}, Values: []*vector.Vector{vector.Null(types.Int)}, Bucket: 3, Rows: 7, Stats: upTo(9)},
	}
	for _, c := range []struct {
		predicate catalog.Predicate
		want      []string
	}{
		{catalog.Predicate{Column: 0, Op: catalog.Greater, Values: ints(1)}, []string{"b"}},
		{catalog.Predicate{Column: 0, Op: catalog.IsNull}, []string{"c"}},
		{catalog.Predicate{Column: 0, Op: catalog.IsNotNull}, []string{"a", "b"}},
		{catalog.Predicate{Column: 1, Op: catalog.Greater, Values: ints(5)}, []string{"b", "c"}},
		// Spark's hash of 1 is -559580957, and that of NULL is 42.
		{catalog.Predicate{Column: 1, Op: catalog.In, Values: ints(1)}, []string{"a", "c"}},
		{catalog.Predicate{Column: 1, Op: catalog.IsNull}, []string{"b"}},
	} {
		var opened []string
		table := partition.NewTable(partition.Source{
			Schema: schema, Layout: catalog.Layout{Partition: []int{0}, Buckets: 4, BucketBy: []int{1}}, Files: list,
			Open: func(_ context.Context, list []files.File) (catalog.Table, error) {
				for _, f := range list {
					opened = append(opened, f.Path)
				}
				return catalog.NewMemoryTable(schema[1:])
			},
		})
		if _, err := table.Splits(t.Context(), []catalog.Predicate{c.predicate}); err != nil || !slices.Equal(opened, c.want) {
			t.Errorf("%+v opened %v, %v; want %v", c.predicate, opened, err, c.want)
		}
	}
}

func TestAFileInNoBucketUnbucketsTheTable(t *testing.T) {
	for name, want := range map[string]int{"part-00000-a1_00003.c000.parquet": 4, "data_2031.csv": 0, "data.csv": 0} {
		table := partition.NewTable(partition.Source{
			Layout: catalog.Layout{Buckets: 4, BucketBy: []int{0}}, Files: []partition.File{{Bucket: partition.BucketOf(name)}},
		})
		if got := table.Layout().Buckets; got != want {
			t.Errorf("%s left %d buckets, want %d", name, got, want)
		}
	}
}
