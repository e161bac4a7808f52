package optimizer_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/internal/plantest"
	"github.com/glintsql/glint/plan/optimizer"
)

// repeated joins n copies of a format, in which %[1]d counts from one and %[2]d from zero.
func repeated(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format+"%.0[3]s", i+1, i, "")
	}
	return strings.Join(parts, separator)
}

// shapes are queries that can be made as large as one likes.
var shapes = []struct {
	name  string
	size  int
	query func(n int) string
}{
	{"list", 100_000, func(n int) string {
		return "SELECT city FROM sale JOIN shop ON sale.shop = shop.id WHERE shop.id IN (" + repeated(n, "%[1]d", ",") + ")"
	}},
	{"ors", 5000, func(n int) string {
		return "SELECT city FROM sale, shop WHERE " + repeated(n, "sale.shop = shop.id AND qty > %[1]d AND region = %[2]d", " OR ")
	}},
	{"ands", 5000, func(n int) string {
		return "SELECT city FROM sale, shop WHERE sale.shop = shop.id AND " + repeated(n, "shop.id <> %[1]d", " AND ")
	}},
	{"unions", 1000, func(n int) string {
		return "SELECT * FROM (" + repeated(n, "SELECT shop, sum(qty) FROM sale WHERE day = %[1]d GROUP BY shop", " UNION ALL ") + ") WHERE shop > 3"
	}},
	{"totals", 1000, func(n int) string { return repeated(n, "SELECT count(*) FROM sale WHERE day = %[1]d", " UNION ALL ") }},
	{"columns", 2000, func(n int) string {
		return "SELECT DISTINCT * FROM (SELECT shop, " + repeated(n, "avg(qty + %[1]d) c%[1]d", ",") + " FROM sale GROUP BY shop) JOIN shop ON shop = id"
	}},
}

// TestLinearCost measures work by the bytes allocated, which do not depend on the machine.
func TestLinearCost(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			small, large := allocated(t, shape.query(shape.size/4)), allocated(t, shape.query(shape.size))
			if large > 8*small {
				t.Errorf("four times the query took %d bytes in place of %d", large, small)
			}
		})
	}
}

func allocated(t *testing.T, query string) uint64 {
	t.Helper()
	c, n := plantest.Analyze(t, query)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := optimizer.Optimize(c, n, optimizer.Options{}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

var joins = map[string]string{
	"chain":  " JOIN item t%[1]d ON t%[1]d.id = t%[2]d.size",
	"star":   " JOIN item t%[1]d ON t%[1]d.id = t0.size + %[1]d",
	"clique": " JOIN item t%[1]d ON t%[1]d.id = t0.id",
	"outer":  " LEFT JOIN item t%[1]d ON t%[1]d.id = t%[2]d.size",
}

// TestManyJoins goes past the sizes at which the search turns greedy, and at which it gives up.
func TestManyJoins(t *testing.T) {
	for name, join := range joins {
		for _, tables := range []int{12, 40, 70} {
			c, n := plantest.Analyze(t, "SELECT t0.color FROM item t0"+repeated(tables-1, join, ""))
			n, err := optimizer.Optimize(c, n, optimizer.Options{Validate: true})
			if err != nil {
				t.Fatal(name, tables, err)
			}
			if text := plan.Format(n); strings.Count(text, " on ") != tables-1 {
				t.Errorf("%s of %d tables has a cross product:\n%s", name, tables, text)
			}
		}
	}
}

func BenchmarkOptimize(b *testing.B) {
	queries := map[string]string{}
	for _, shape := range shapes {
		queries[shape.name] = shape.query(shape.size)
	}
	for name, join := range joins {
		queries[name] = "SELECT t0.color FROM item t0" + repeated(39, join, "")
	}
	for name, query := range queries {
		b.Run(name, func(b *testing.B) {
			c, n := plantest.Analyze(b, query)
			for b.Loop() {
				run := *c
				if _, err := optimizer.Optimize(&run, n, optimizer.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
