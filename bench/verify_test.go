//go:build cgo

package main

import (
	"testing"
	"time"
)

func TestVerify(t *testing.T) {
	engines, err := openEngines(t.Context(), options{mode: "duckdb", threads: 1, timeout: time.Minute}, nil)
	for _, e := range engines {
		defer e.db.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	// b, c and d tie on a key that is not in the result, and the limit cuts through them.
	const ties = "SELECT name FROM (VALUES (1, 'a'), (2, 'b'), (2, 'c'), (2, 'd'), (3, 'e')) AS t(k, name) ORDER BY k LIMIT 3"
	for _, c := range []struct {
		query, claimed string
		right          bool
	}{
		{ties, "VALUES ('a'), ('b'), ('c')", true},
		{ties, "VALUES ('a'), ('d'), ('b')", true},
		{ties, "VALUES ('b'), ('a'), ('c')", false},
		{ties, "VALUES ('a'), ('b'), ('b')", false},
		{ties, "VALUES ('a'), ('b'), ('e')", false},
		{ties, "VALUES ('a'), ('b')", false},
		{"SELECT * FROM (VALUES (1), (2)) AS t(k)", "VALUES (2), (1)", true},
		{"SELECT 2 / 3", "SELECT 0.666667", true},
		{"SELECT 2 / 3", "SELECT 0.666669", false},
		{"SELECT 2 / 3", "SELECT 2 / 3", true},
		{"SELECT 1.25", "SELECT 1.26", false},
		{"SELECT 12345678901234567890", "SELECT 12345678901234567891", false},
		{"SELECT 'NULL'", "SELECT NULL", false},
		{"SELECT DATE '2024-02-29'", "SELECT DATE '2024-02-29'", true},
	} {
		got, err := engines[0].run(t.Context(), c.claimed)
		if err != nil {
			t.Fatal(err)
		}
		want, err := engines[1].run(t.Context(), c.query)
		if err != nil {
			t.Fatal(err)
		}
		if err := verify(t.Context(), engines[1], c.query, got, want); (err == nil) != c.right {
			t.Errorf("%s as the answer to %s: %v; want right = %v", c.claimed, c.query, err, c.right)
		}
	}
}

func TestTPCHAgreesWithDuckDB(t *testing.T) {
	err := run(t.Context(), options{suite: "tpch", scale: "0.01", data: t.TempDir(), mode: "duckdb", threads: 2, timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
}
