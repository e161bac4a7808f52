package glint_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage"
	"github.com/glintsql/glint/storage/files"
)

func memoryEngine(t *testing.T) (*glint.Engine, *files.Memory) {
	t.Helper()
	memory := new(files.Memory)
	return newEngine(t, glint.Config{FileSystems: map[string]files.FileSystem{"disk": memory}}), memory
}

func TestRandomTablesComeBackFromEachFormat(t *testing.T) {
	nested := slices.Concat(vectortest.Types, []types.Type{types.Decimal(38, 3), types.Binary})
	flat := slices.DeleteFunc(slices.Clone(vectortest.Types), types.Type.IsNested)
	for format, columnTypes := range map[string][]types.Type{"parquet": nested, "avro": nested, "arrow": nested, "json": nested, "csv": flat} {
		t.Run(format, func(t *testing.T) {
			for seed := range uint64(40) {
				r := rand.New(rand.NewPCG(seed, 0))
				source, schema := randomTable(t, r, columnTypes)
				k := []int{len(schema) - 1}
				layout := []catalog.Layout{{}, {Partition: k}, {Buckets: 3, BucketBy: k}, {Partition: k, Buckets: 2, BucketBy: []int{0}}}[r.IntN(4)]
				d := catalog.Descriptor{Format: format, Paths: []string{"disk://copy"}, Schema: schema, Layout: layout, Folder: true}
				if differing := roundTrip(t, source, d); len(differing) > 0 {
					t.Errorf("seed %d, %v: these rows differ: %q", seed, schema, differing)
				}
			}
		})
	}
}

// roundTrip writes source to a folder, and returns some of the rows that only one of the two then has.
func roundTrip(t *testing.T, source catalog.Table, d catalog.Descriptor) []string {
	t.Helper()
	tables, store := new(catalog.Memory), storage.New(0, map[string]files.FileSystem{"disk": new(files.Memory)})
	engine := newEngine(t, glint.Config{Catalog: tables})
	reopen := func() {
		table, err := store.Open(t.Context(), d)
		if err != nil {
			t.Fatalf("%v: %v", d.Schema, err)
		}
		tables.Put(catalog.Name{Table: "copy"}, table)
	}
	tables.Put(catalog.Name{Table: "source"}, source)
	reopen()
	mustSQL(t, engine, "INSERT INTO copy SELECT * FROM source")
	reopen()
	differing, err := collect[string](t, engine, `SELECT CAST(struct(*) AS STRING) FROM (
		(SELECT * FROM source EXCEPT ALL SELECT * FROM copy) UNION ALL (SELECT * FROM copy EXCEPT ALL SELECT * FROM source)) LIMIT 4`)
	if err != nil {
		t.Fatalf("%v: %v", d.Schema, err)
	}
	return differing
}

// randomTable returns some columns of the given types, and then an INT named k.
func randomTable(t *testing.T, r *rand.Rand, columnTypes []types.Type) (catalog.Table, types.Schema) {
	t.Helper()
	var schema types.Schema
	for i := range 2 + r.IntN(3) {
		schema = append(schema, types.Field{Name: fmt.Sprint("c", i), Type: columnTypes[r.IntN(len(columnTypes))]})
	}
	batch := &vector.Batch{Rows: []int{0, 1, 40, 300}[r.IntN(4)]}
	for _, f := range schema {
		batch.Columns = append(batch.Columns, vectortest.Random(r, f.Type, batch.Rows, 1+r.IntN(100)))
	}
	schema, batch.Columns = append(schema, types.Field{Name: "k", Type: types.Int}), append(batch.Columns, vectortest.Random(r, types.Int, batch.Rows, 4))
	table, err := catalog.NewMemoryTable(schema, batch)
	if err != nil {
		t.Fatal(err)
	}
	return table, schema
}

func TestThousandsOfPartitions(t *testing.T) {
	engine := newEngine(t, glint.Config{MemoryLimit: 64 << 20, FileSystems: map[string]files.FileSystem{"disk": new(files.Memory)}})
	mustSQL(t, engine, "CREATE TABLE t USING parquet PARTITIONED BY (a, b) LOCATION 'disk://t' AS SELECT id, id % 50 AS a, id DIV 50 % 60 AS b FROM range(6000)")
	wantRows(t, engine, []int64{3000}, "SELECT count(DISTINCT a, b) FROM parquet.`disk://t` WHERE id % 3000 = a + 50 * b")
	wantRows(t, engine, []int64{107, 3107}, "SELECT id FROM t WHERE a = 7 AND b = 2 ORDER BY id")
}

func TestAJoinOpensNoPartitionThatItRulesOut(t *testing.T) {
	engine, memory := memoryEngine(t)
	mustSQL(t, engine, "CREATE TABLE facts USING parquet PARTITIONED BY (day) LOCATION 'disk://facts' AS SELECT id, id % 4 AS day FROM range(4000)")
	if err := memory.Put(t.Context(), "facts/day=2/damaged.parquet", []byte("no Parquet")); err != nil {
		t.Fatal(err)
	}
	wantRows(t, engine, []int64{2000}, "SELECT count(*) FROM facts JOIN (SELECT 2 * id + 1 AS day FROM range(2)) USING (day)")
	_, err := collect[int64](t, engine, "SELECT sum(id) FROM facts")
	wantError(t, err, sqlerr.FailedReadFile, "disk://facts/day=2/damaged.parquet")
}

func TestOverwritingADirectorySparesOtherThings(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	engine := newEngine(t, glint.Config{Warehouse: root + "/warehouse"})
	mustSQL(t, engine, "CREATE TABLE kept USING parquet AS SELECT 1L AS n")
	if err := (files.Local{}).Put(t.Context(), root+"/home/thesis.docx", []byte("years of work")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"home", "home/thesis.docx", "h*", "warehouse", "warehouse/tables", "."} {
		_, err := engine.SQL(t.Context(), "INSERT OVERWRITE DIRECTORY '"+root+"/"+path+"' USING json SELECT 2 AS n")
		if class := sqlerr.ClassOf(err); class != sqlerr.UnsupportedOverwrite && class != sqlerr.UnsupportedInsert {
			t.Errorf("overwriting %s gave %v", path, err)
		}
	}
	mustSQL(t, engine, "CREATE TABLE careless (n INT) USING parquet CLUSTERED BY (n) INTO 2 BUCKETS LOCATION '"+root+"/home'")
	_, err := engine.SQL(t.Context(), "INSERT OVERWRITE careless VALUES (2)")
	wantError(t, err, sqlerr.UnsupportedOverwrite, "thesis.docx")
	wantRows(t, engine, []int64{1}, "SELECT n FROM kept")
	wantRows(t, engine, []int64{1}, "SELECT count(*) FROM text.`"+root+"/home/thesis.docx`")
}

func TestReadingAnFS(t *testing.T) {
	data := fstest.MapFS{"rates/year=2031/a.csv": {Data: []byte("rate\n1.5\n")}}
	engine := newEngine(t, glint.Config{FileSystems: map[string]files.FileSystem{"app": files.FromFS(data)}})
	wantRows(t, engine, []float64{2032.5}, "SELECT rate + year FROM csv.`app://rates`")
	_, err := engine.SQL(t.Context(), "INSERT OVERWRITE DIRECTORY 'app://out' USING parquet SELECT 1 AS n")
	wantError(t, err, sqlerr.UnsupportedFeature, "read-only")
}

func TestATableMayChooseItsOverwriteMode(t *testing.T) {
	engine, _ := memoryEngine(t)
	mustSQL(t, engine, `CREATE TABLE t USING parquet OPTIONS (partitionOverwriteMode 'DYNAMIC') PARTITIONED BY (p) LOCATION 'disk://t'
		AS SELECT id, id AS p FROM range(2)`)
	mustSQL(t, engine, "INSERT OVERWRITE t VALUES (7, 1)")
	wantRows(t, engine, []int64{0, 7}, "SELECT id FROM t ORDER BY id")
}

func TestManagedTablesNameTheirFiles(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	mustSQL(t, engine, "CREATE TABLE t USING parquet PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(4)")
	wantRows(t, engine, []int64{1, 3}, "SELECT id FROM t WHERE _metadata.file_path LIKE '%/p=1/part-%' ORDER BY id")
	wantRows(t, engine, []int64{4}, "SELECT count(*) FROM t a JOIN t b USING (id) WHERE a._metadata = b._metadata AND a._metadata IS NOT NULL")
}
