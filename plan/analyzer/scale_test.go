package analyzer

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// repeat joins n copies of a format, in which %[1]d is the copy's number.
func repeat(format, separator string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

func wideTable(n int) string {
	return "(SELECT " + repeat("id + %[1]d AS c%[1]d", ", ", n) + " FROM t)"
}

// largeQueries build queries whose text grows in proportion to n.
var largeQueries = map[string]func(n int) string{
	"in list": func(n int) string { return "SELECT id FROM range(1) WHERE id IN (" + repeat("%d", ", ", n) + ")" },
	"ors":     func(n int) string { return "SELECT id FROM t WHERE " + repeat("id = %d", " OR ", n) },
	"unions":  func(n int) string { return repeat("SELECT id + %d FROM t", " UNION ALL ", n) },
	"values":  func(n int) string { return "VALUES (0.5, NULL), " + repeat("(%[1]d, 'v%[1]d')", ", ", n) },
	"columns": func(n int) string {
		return "SELECT *, " + repeat("c%d", ", ", n) + " FROM " + wideTable(n) + " ORDER BY ALL"
	},
	"keys":          func(n int) string { return "SELECT * FROM " + wideTable(n) + " GROUP BY " + repeat("c%d", ", ", n) },
	"computed keys": func(n int) string { return "SELECT " + repeat("id + %d", ", ", n) + " FROM t GROUP BY ALL" },
	"aggregates":    func(n int) string { return "SELECT " + repeat("max(c%d)", ", ", n) + " FROM " + wideTable(n) },
	"natural join":  func(n int) string { return "SELECT * FROM " + wideTable(n) + " NATURAL FULL JOIN " + wideTable(n) },
	"nested macros": func(n int) string {
		return "SELECT " + strings.Repeat("nullif(", n/20) + "id" + strings.Repeat(", 1)", n/20) + " FROM t"
	},
}

// The bytes allocated stand in for time, which a test cannot measure reliably.
func TestWorkGrowsWithTheQuery(t *testing.T) {
	for name, build := range largeQueries {
		allocated := func(n int) float64 {
			config, query := newConfig(t), parseQuery(t, build(n))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			node, err := Analyze(t.Context(), config, query)
			runtime.ReadMemStats(&after)
			if err == nil {
				err = plan.Validate(node)
			}
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if growth := allocated(2000) / allocated(500); growth > 7 {
			t.Errorf("%s: four times the query takes %.1f times the memory", name, growth)
		}
	}
}

func TestExponentialViewsAreRefused(t *testing.T) {
	config := newConfig(t, "CREATE TEMPORARY VIEW v0 AS SELECT 1")
	for i := 1; i <= 40; i++ {
		view := *config.Views["v0"]
		view.query = parseQuery(t, fmt.Sprintf("SELECT 1 FROM v%[1]d, v%[1]d", i-1))
		config.Views[fmt.Sprint("v", i)] = &view
	}
	if _, err := Analyze(t.Context(), config, parseQuery(t, "TABLE v40")); !errors.Is(err, sqlerr.LimitExceeded) {
		t.Errorf("got %v, want LIMIT_EXCEEDED", err)
	}
}
