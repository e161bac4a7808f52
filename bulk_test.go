package glint_test

import (
	"runtime"
	"testing"

	"github.com/glintsql/glint"
)

// Each of these would take over 400 MB if a batch's values were all built at once.
func TestLargeValuesAreComputedInPieces(t *testing.T) {
	const rows, total = " FROM range(2000)", 2000*30000 + 2000*1999/2
	const shared = " FROM (SELECT collect_list(id) AS a FROM range(30000)) CROSS JOIN range(2000)"
	engine := newEngine(t, glint.Config{Threads: 1})
	for query, want := range map[string]int64{
		"SELECT count(*) FROM (SELECT explode(sequence(1, 30000 + id))" + rows + ")":                                                                           total,
		"SELECT sum(length(repeat('abcdefgh', 30000 + int(id))))" + rows:                                                                                       8 * total,
		"SELECT sum(id)" + rows + " WHERE size(sequence(1, 30000 + id)) % 2 = 1":                                                                               1000 * 1000,
		"SELECT max(n) FROM (SELECT sum(size(sequence(1, 30000 + id))) OVER () AS n" + rows + ")":                                                              total,
		"SELECT sum(size(array(a, array(id))[0]))" + shared:                                                                                                    2000 * 30000,
		"SELECT sum(size(CASE WHEN id >= 0 THEN a END))" + shared:                                                                                              2000 * 30000,
		"SELECT sum(size(split(substr(s, int(id) % 2 + 1), ','))) FROM (SELECT repeat('abcdefg,', 30000 + int(id)) AS s FROM range(1)) CROSS JOIN range(2000)": 2000 * 30001,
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

func TestRowsThatShareALongValueComeInSmallBatches(t *testing.T) {
	for _, value := range []string{"collect_list(id)", "listagg('abcdefgh')"} {
		df := mustSQL(t, newEngine(t, glint.Config{}), "SELECT * FROM (SELECT "+value+" FROM range(30000)) CROSS JOIN range(2000)")
		records, err := df.Records(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !records.Next() {
			t.Error(records.Err())
		} else if rows := records.Record().NumRows(); rows > 200 {
			t.Errorf("%s: the first batch has %d rows", value, rows)
		}
		records.Release()
	}
}

func TestRunningPercentileFitsASmallBudget(t *testing.T) {
	engine := newEngine(t, glint.Config{MemoryLimit: 32 << 20})
	got, err := collect[float64](t, engine, "SELECT max(p) FROM (SELECT percentile(id, 0.5) OVER (ORDER BY id ROWS 1500 PRECEDING) AS p FROM range(4000))")
	if err != nil || got[0] != 3249 {
		t.Errorf("got %v, %v; want 3249", got, err)
	}
}
