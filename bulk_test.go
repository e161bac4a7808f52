package glint_test

import (
	"runtime"
	"testing"

	"github.com/glintsql/glint"
)

// Each of these would take over 400 MB if a batch's values were all built at once.
func TestLargeValuesAreComputedInPieces(t *testing.T) {
	const rows, total = " FROM range(2000)", 2000*30000 + 2000*1999/2
	engine := newEngine(t, glint.Config{Threads: 1})
	for query, want := range map[string]int64{
		"SELECT count(*) FROM (SELECT explode(sequence(1, 30000 + id))" + rows + ")":              total,
		"SELECT sum(length(repeat('abcdefgh', 30000 + int(id))))" + rows:                          8 * total,
		"SELECT sum(id)" + rows + " WHERE size(sequence(1, 30000 + id)) % 2 = 1":                  1000 * 1000,
		"SELECT max(n) FROM (SELECT sum(size(sequence(1, 30000 + id))) OVER () AS n" + rows + ")": total,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := collect[int64](t, engine, query)
		runtime.ReadMemStats(&after)
		if err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %v, %v; want %d", query, got, err, want)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 300<<20 {
			t.Errorf("%s: allocated %d MiB", query, allocated>>20)
		}
	}
}
