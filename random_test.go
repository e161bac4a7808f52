package glint

import (
	"context"
	"flag"
	"fmt"
	"testing"

	"github.com/glintsql/glint/internal/randomsql"
	"github.com/glintsql/glint/internal/session"
)

var randomSeeds = flag.Uint64("seeds", 10, "the databases that TestRandomQueries tries")

// TestRandomQueries checks that no way of running a query changes its unoptimized result.
// To try more databases, or to replay one:
//
//	go test -run TestRandomQueries . -seeds 1000
//	go test -run TestRandomQueries/seed=123$ . -seeds 1000
func TestRandomQueries(t *testing.T) {
	for seed := range *randomSeeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			maxRows, queries, batchRows := 0, 30, 3
			if seed%10 == 9 {
				maxRows, queries, batchRows = 20_000, 15, 100
			}
			db := randomsql.New(seed, maxRows)
			plain := openRandom(t, db, 1, session.Variant{RequiredRulesOnly: true})
			others := map[string]*Engine{
				"optimized":                     openRandom(t, db, 1, session.Variant{}),
				"small batches on four threads": openRandom(t, db, 4, session.Variant{BatchRows: batchRows, EncodePlans: true}),
			}
			for i := range queries {
				q := db.Query(i)
				want, err := randomRows(t.Context(), plain, q)
				if err != nil {
					t.Errorf("query %d, unoptimized: %v\n%s", i, err, q.Text)
					continue
				}
				for name, engine := range others {
					got, err := randomRows(t.Context(), engine, q)
					if err == nil {
						err = q.Compare(got, want)
					}
					if err != nil {
						t.Errorf("query %d, %s: %v\n%s", i, name, err, q.Text)
					}
				}
			}
		})
	}
}

func openRandom(t *testing.T, db *randomsql.Database, threads int, variant session.Variant) *Engine {
	t.Helper()
	engine := openChecked(t, Config{Threads: threads, MemoryLimit: 1 << 30}, variant)
	for _, table := range db.Tables {
		if _, err := engine.SQL(t.Context(), "CREATE TEMPORARY VIEW "+table.Name+" AS "+table.Query); err != nil {
			t.Fatalf("%v\n%s", err, table.Query)
		}
	}
	return engine
}

func randomRows(ctx context.Context, engine *Engine, q randomsql.Query) ([][]string, error) {
	result, err := answer(ctx, engine, q.Text)
	for _, row := range result.Rows {
		for i, cell := range row {
			if cell == "-0.0" {
				row[i] = "0.0"
			}
		}
	}
	return result.Rows, err
}
