package main

import (
	"os"
	"strings"
	"testing"
)

func TestNamedDatabase(t *testing.T) {
	query := func() string {
		var out strings.Builder
		args := []string{"sql", "--format", "csv", "-e", "SELECT * FROM jdbc.`(SELECT 7 AS n) q` WITH (connection 'shop')"}
		run(t.Context(), args, nil, &out, &out)
		return out.String()
	}
	t.Setenv("GLINT_DATABASE_SHOP", "postgres://me:hunter2@127.0.0.1/shop")
	if got := query(); !strings.HasPrefix(got, "Error: [INVALID_OPTIONS] GLINT_DATABASE_SHOP: ") || strings.Contains(got, "hunter2") {
		t.Errorf("got %s", got)
	}
	url := os.Getenv("GLINT_TEST_POSTGRES")
	if url == "" {
		t.Skip("GLINT_TEST_POSTGRES is not set")
	}
	t.Setenv("GLINT_DATABASE_SHOP", url)
	if got := query(); got != "n\n7\n" {
		t.Errorf("got %s", got)
	}
}
