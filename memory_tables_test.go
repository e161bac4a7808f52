package glint_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

func TestOverwritingInMemoryFreesWhatNoQueryReads(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	const eightMegabytes = " SELECT rand() AS x FROM range(1000000)"
	mustSQL(t, engine, "CREATE TABLE t AS"+eightMegabytes)
	old := mustSQL(t, engine, "SELECT count(x) FROM t WHERE x >= 0")
	heap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := heap()
	for range 20 {
		mustSQL(t, engine, "INSERT OVERWRITE t"+eightMegabytes+" WHERE id > 0")
	}
	if after := heap(); after > before+80<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
	if got, err := glint.Collect[int](t.Context(), old); err != nil || got[0] != 1000000 {
		t.Errorf("a query on the first version gives %v, %v", got, err)
	}
	wantRows(t, engine, []int{999999}, "SELECT count(x) FROM t VERSION AS OF 19 WHERE x >= 0")
}

func TestADeltaFolderIsNotReadAsParquet(t *testing.T) {
	engine, folder := newEngine(t, glint.Config{}), filepath.ToSlash(t.TempDir())
	mustSQL(t, engine, "CREATE TABLE t USING delta LOCATION '"+folder+"' AS SELECT 1 AS n")
	_, err := engine.SQL(t.Context(), "SELECT * FROM parquet.`"+folder+"`")
	wantError(t, err, sqlerr.UnsupportedFeature, "delta")
}
