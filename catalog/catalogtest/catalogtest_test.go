package catalogtest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/catalog/catalogtest"
	"github.com/glintsql/glint/internal/warehouse"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage"
)

func TestWarehouse(t *testing.T) {
	folder := t.TempDir()
	engine, err := glint.Open(glint.Config{Warehouse: folder})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	statements := []string{
		`CREATE VIEW source AS SELECT id, nullif(id % 7, 0) * 1.5 AS d, if(id = 9, double('nan'), id - 20) AS f, repeat('é', int(id) + 1) AS s,
			timestamp_micros(id * 1001) AS t, array(id) AS a, nullif(int(id % 3), 0) AS p FROM range(40)`,
		"CREATE TABLE managed PARTITIONED BY (p) AS TABLE source",
		"CREATE TABLE bucketed CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS AS TABLE source",
		"CREATE TABLE empty LIKE managed",
	}
	for _, format := range []string{"parquet", "json", "delta"} {
		statements = append(statements, "CREATE TABLE "+format+" USING "+format+" PARTITIONED BY (p) LOCATION '"+folder+"/"+format+"' AS TABLE source")
	}
	for _, statement := range statements {
		if _, err := engine.SQL(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	reopened, err := warehouse.New(storage.New(0, nil), folder)
	if err == nil {
		err = catalogtest.CheckCatalog(t.Context(), reopened, catalog.DefaultDatabase)
	}
	if err != nil {
		t.Error(err)
	}
}

// overeager takes <= for <.
type overeager struct{ catalog.Table }

func (o overeager) Splits(ctx context.Context, predicates []catalog.Predicate) ([]catalog.Split, error) {
	if len(predicates) > 0 && predicates[0].Op == catalog.LessOrEqual && predicates[0].Values.Int64(0) <= 1 {
		return nil, nil
	}
	return o.Table.Splits(ctx, predicates)
}

func TestWrongPushdownIsFound(t *testing.T) {
	table, err := catalog.NewMemoryTable(types.Schema{{Name: "n", Type: types.Int}},
		&vector.Batch{Rows: 3, Columns: []*vector.Vector{vector.Of[int32](types.Int, 1, 2, 3)}})
	if err != nil {
		t.Fatal(err)
	}
	var tables catalog.Memory
	tables.Put(catalog.Name{Table: "right"}, table)
	if err := catalogtest.CheckCatalog(t.Context(), &tables, catalog.DefaultDatabase); err != nil {
		t.Error(err)
	}
	tables.Put(catalog.Name{Table: "wrong"}, overeager{table})
	if err := catalogtest.CheckCatalog(t.Context(), &tables, catalog.DefaultDatabase); err == nil || !strings.Contains(err.Error(), "wrong: reading where `n` <=") {
		t.Errorf("got %v", err)
	}
}
