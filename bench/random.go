package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/glintsql/glint/internal/randomsql"
)

const (
	queriesPerSeed = 100
	// One seed in largeEvery has large tables.
	largeEvery = 10
	// randomMemory is each engine's limit.
	randomMemory = "2GB"
)

// largeRows are the sizes that the large databases take in turn.
var largeRows = []int{40_000, 150_000, 80_000, 300_000}

// layouts are the ways in which a database's files are written, in turn.
var layouts = []string{
	"ROW_GROUP_SIZE 4096", "ROW_GROUP_SIZE 30000, DICTIONARY_SIZE_LIMIT 30000", "ROW_GROUP_SIZE 8192, PARQUET_VERSION V2",
}

// tally counts the outcomes of random queries.
type tally struct {
	agreed int
	// empty is those of the agreed that have no rows, and so prove less.
	empty int
	// agreedUnoptimized is the queries on which DuckDB agrees only with its optimizer off.
	agreedUnoptimized int
	// unanswered is the queries that Glint answers and DuckDB does not.
	unanswered int
	failed     int
}

// compareRandom runs random queries on both engines, and prints each on which they do not agree.
func compareRandom(ctx context.Context, w io.Writer, o options) error {
	var t tally
	for seed, left := o.seed, o.count; left > 0; seed, left = seed+1, left-queriesPerSeed {
		if err := t.compareSeed(ctx, w, o, seed, min(left, queriesPerSeed)); err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
	}
	fmt.Fprintf(w, "%d queries: %d agree (%d of them on no rows), %d agree once DuckDB's optimizer is off, "+
		"%d have no answer from DuckDB, %d fail\n", o.count, t.agreed, t.empty, t.agreedUnoptimized, t.unanswered, t.failed)
	if t.failed > 0 {
		return fmt.Errorf("%d queries failed", t.failed)
	}
	return nil
}

// compareSeed keeps the tables of a seed, in <data>/random-<seed>, only if one of its queries fails.
func (t *tally) compareSeed(ctx context.Context, w io.Writer, o options, seed uint64, count int) error {
	maxRows := 0
	if seed%largeEvery == largeEvery-1 {
		maxRows = largeRows[seed/largeEvery%uint64(len(largeRows))]
	}
	db, folder := randomsql.New(seed, maxRows), filepath.Join(o.data, fmt.Sprint("random-", seed))
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	engines, err := openAll(ctx, o.timeout, randomSetups(db, folder, o.threads))
	for _, e := range engines {
		defer e.db.Close()
	}
	if err != nil {
		return err
	}
	failed := t.failed
	for i := range count {
		q := db.Query(i)
		remark := t.compare(ctx, q, engines[0], engines[1], engines[2])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if remark != "" {
			fmt.Fprintf(w, "seed %d, query %d: %s\n%s\n\n", seed, i, remark, q.Text)
		}
	}
	if t.failed > failed {
		return nil
	}
	return os.RemoveAll(folder)
}

// randomSetups returns DuckDB, which writes the tables, DuckDB without its optimizer, and Glint.
func randomSetups(db *randomsql.Database, folder string, threads int) []setup {
	var paths, writes []string
	for i, table := range db.Tables {
		path := filepath.Join(folder, table.Name+".parquet")
		paths = append(paths, path)
		writes = append(writes, fmt.Sprintf("COPY (%s) TO %s (%s)",
			randomsql.ForDuckDB(table.Query), duckString(path), layouts[i%len(layouts)]))
	}
	duck, glint := duckSetup(1, paths), glintSetup("Glint", threads, paths)
	duck.dsn += "&memory_limit=" + randomMemory
	glint.dsn += "&memory=" + randomMemory
	plain := duck
	plain.statements = append([]string{"PRAGMA disable_optimizer"}, duck.statements...)
	duck.statements = append(writes, duck.statements...)
	return []setup{duck, plain, glint}
}

// compare counts a query's outcome, and describes it unless the engines agree at once.
func (t *tally) compare(ctx context.Context, q randomsql.Query, duck, plainDuck, glint *engine) string {
	got, err := glint.run(ctx, q.Text)
	if err != nil {
		t.failed++
		return "FAILED: " + err.Error()
	}
	check := func(oracle *engine) (difference, err error) {
		want, err := oracle.run(ctx, randomsql.ForDuckDB(q.Text))
		if err != nil {
			return nil, err
		}
		return q.Compare(got.exactTexts(), want.exactTexts()), nil
	}
	difference, err := check(duck)
	if difference == nil && err == nil {
		t.agreed++
		if len(got.rows) == 0 {
			t.empty++
		}
		return ""
	}
	plainDifference, plainErr := check(plainDuck)
	switch {
	case plainDifference == nil && plainErr == nil:
		t.agreedUnoptimized++
		return fmt.Sprint("DuckDB agrees only with its optimizer off: ", errors.Join(difference, err))
	case err != nil && plainErr != nil:
		t.unanswered++
		return "no answer from " + err.Error()
	default:
		t.failed++
		return fmt.Sprint("FAILED: ", cmp.Or(difference, plainDifference))
	}
}

// exactTexts gives equal values the same text, whatever their types.
func (a answer) exactTexts() [][]string {
	texts := make([][]string, len(a.rows))
	for i, r := range a.cells() {
		for _, c := range r {
			if c.number != nil {
				c.text = c.number.RatString()
			}
			texts[i] = append(texts[i], c.text)
		}
	}
	return texts
}
