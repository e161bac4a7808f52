//go:build cgo

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/internal/randomsql"
)

func TestRandomQueriesAgreeWithDuckDB(t *testing.T) {
	var report strings.Builder
	o := options{seed: largeEvery - 2, count: queriesPerSeed + 20, data: t.TempDir(), threads: 2, timeout: time.Minute}
	if err := compareRandom(t.Context(), &report, o); err != nil {
		t.Fatalf("%v\n%s", err, &report)
	}
}

func TestRandomComparisonSeesADifference(t *testing.T) {
	engines, err := openAll(t.Context(), time.Minute, randomSetups(randomsql.New(0, 0), t.TempDir(), 1))
	for _, e := range engines {
		defer e.db.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]tally{
		"SELECT 1.50, array(1, 2)":        {agreed: 1},
		"SELECT 1 WHERE false":            {agreed: 1, empty: 1},
		"SELECT concat('a', NULL)":        {failed: 1}, // DuckDB skips the NULL
		"SELECT array(concat('a', NULL))": {failed: 1},
		"SELECT no_such_function()":       {failed: 1},
		"SELECT nvl2(1, 2, 3)":            {unanswered: 1},
	} {
		var got tally
		if remark := got.compare(t.Context(), randomsql.Query{Text: text}, engines[0], engines[1], engines[2]); got != want {
			t.Errorf("%s: got %+v, want %+v: %s", text, got, want, remark)
		}
	}
}
