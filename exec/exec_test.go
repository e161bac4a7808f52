package exec_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/exec"
	"github.com/glintsql/glint/internal/vectortest"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/plan/optimizer"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/sqlerr"
)

func newRuntime(t *testing.T, threads int, memory int64) *exec.Runtime {
	t.Helper()
	r := exec.NewRuntime(exec.Config{Threads: threads, MemoryLimit: memory, Functions: builtin.Registry(), Poison: true})
	t.Cleanup(func() {
		if used := r.MemoryUsed(); used != 0 {
			t.Errorf("%d bytes are still in use", used)
		}
		r.Close()
	})
	return r
}

func start(t *testing.T, r *exec.Runtime, query string) *exec.Cursor {
	t.Helper()
	c := &plan.Context{Functions: builtin.Registry(), Env: &function.Env{Location: time.UTC}}
	statement, err := sql.Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	root, err := analyzer.Analyze(t.Context(), analyzer.Config{Context: c}, statement.(*ast.Query))
	if err == nil {
		root, err = optimizer.Optimize(c, root, optimizer.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	p, err := physical.Build(c, root)
	if err != nil {
		t.Fatal(err)
	}
	cursor := r.Start(t.Context(), p, exec.Options{})
	t.Cleanup(cursor.Close)
	return cursor
}

func rows(cursor *exec.Cursor) (rows []string, _ error) {
	for {
		b, err := cursor.Next()
		if b == nil {
			return rows, err
		}
		for i := range b.Rows {
			rows = append(rows, vectortest.Tuple(b.Columns, i))
		}
	}
}

// These inputs are large enough for several splits, partitions and ranges. The answers follow from arithmetic.
func TestLargeInputs(t *testing.T) {
	const t300k = " range(300000) "
	const scattered = "(SELECT id, id * 7919 % 300000 AS k FROM range(300000))" // k is a permutation of id
	for _, c := range []struct{ name, query, want string }{
		{"clustered groups", "SELECT count(*), min(n), max(n) FROM (SELECT count(*) n FROM" + t300k + "GROUP BY id div 3)", "[100000 3 3]"},
		{"sparse groups", "SELECT count(*), sum(n) FROM (SELECT count(*) n FROM " + scattered + " GROUP BY k div 2 * 1000003)", "[150000 300000]"},
		{"text groups", "SELECT count(DISTINCT string(k div 2)) FROM " + scattered, "[150000]"},
		{"sums past 64 bits", "SELECT sum(decimal(1) * 999999999999999999) = 299999999999999999700000 FROM" + t300k + "WHERE id >= 0", "[true]"},
		{"array join", "SELECT count(*), sum(a.id - b.k) FROM" + t300k + "a JOIN " + scattered + " b ON a.id div 2 = b.k", "[300000 22500000000]"},
		{"hash join", "SELECT count(*) FROM" + t300k + "a JOIN " + scattered + " b ON a.id div 2 * 99999989 = b.k div 3 * 99999989", "[600000]"},
		{"full join on text", "SELECT count(*), count(a.id), count(k) FROM range(100000, 400000) a FULL JOIN " + scattered + " ON string(a.id) = string(k)", "[400000 300000 300000]"},
		{"sort", "SELECT k FROM " + scattered + " ORDER BY k DESC LIMIT 2 OFFSET 123456", "[176543] [176542]"},
		{"sort by text with a shared start", "SELECT s FROM (SELECT if(k = 5, 'z', 'https://a/' || lpad(k, 6, '0')) s FROM " + scattered + ") ORDER BY s DESC LIMIT 1 OFFSET 200000", `["https://a/100000"]`},
		{"top-N keeps ties in order", "SELECT id FROM" + t300k + "ORDER BY id % 100000 DESC LIMIT 4", "[99999] [199999] [299999] [99998]"},
		{"ordered aggregates", "SELECT first(id), last(id), collect_list(id)[777] FROM" + t300k + "GROUP BY id % 2 ORDER BY 1", "[0 299998 1554] [1 299999 1555]"},
		{"sliding frames", "SELECT count(*) FROM (SELECT k, sum(k) OVER (ORDER BY k ROWS 999 PRECEDING) s FROM " + scattered + ") WHERE s = 1000 * k - 499500", "[299001]"},
		{"running percentiles", "SELECT count(*) FROM (SELECT k, percentile(nullif(k, 0), 0.5) OVER (ORDER BY k) m FROM " + scattered + ") WHERE m = (k + 1) / 2", "[299999]"},
		{"sliding percentiles agree with accumulated ones", "SELECT count(*) FROM (SELECT percentile(x, 0.3) OVER w a, percentile(x, 0.3, 1) OVER w b FROM (SELECT id, nullif(hash(id) % 50, 7) x FROM range(5000)) " +
			"WINDOW w AS (PARTITION BY id % 3 ORDER BY id ROWS BETWEEN 40 PRECEDING AND 2 PRECEDING)) WHERE a <=> b", "[5000]"},
		{"limit stops an endless input", "SELECT id FROM range(1000000000000000) WHERE id % 100000 = 7 LIMIT 2 OFFSET 3", "[300007] [400007]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, threads := range []int{1, 4} {
				if got, err := rows(start(t, newRuntime(t, threads, 0), c.query)); err != nil || strings.Join(got, " ") != c.want {
					t.Errorf("on %d threads got %v, %v, want %s", threads, got, err, c.want)
				}
			}
		})
	}
}

func TestOrderAndChanceDoNotDependOnThreads(t *testing.T) {
	const query = "SELECT id, rand(7), monotonically_increasing_id() FROM range(600000) WHERE id % 37 = 0"
	one, err := rows(start(t, newRuntime(t, 1, 0), query))
	if err != nil || len(one) != 16217 {
		t.Fatal(len(one), err)
	}
	if four, err := rows(start(t, newRuntime(t, 4, 0), query)); err != nil || !slices.Equal(one, four) {
		t.Errorf("four threads give other rows than one: %v", err)
	}
}

func TestAnUnreadCursorHoldsNoToken(t *testing.T) {
	r := newRuntime(t, 1, 0)
	if _, err := start(t, r, "SELECT id FROM range(1000000000000000)").Next(); err != nil {
		t.Fatal(err)
	}
	if got, err := rows(start(t, r, "SELECT count(*) FROM range(20000000) WHERE id % 2 = 0")); err != nil || got[0] != "[10000000]" {
		t.Error(got, err)
	}
}

func TestTheMemoryLimitFailsOnlyTheQuery(t *testing.T) {
	r := newRuntime(t, 2, 8<<20)
	if _, err := rows(start(t, r, "SELECT id FROM range(10000000) ORDER BY -id")); !errors.Is(err, sqlerr.UnableToAcquireMemory) {
		t.Errorf("a sort past the limit gives %v", err)
	}
	if got, err := rows(start(t, r, "SELECT id FROM range(10000000) ORDER BY -id LIMIT 1")); err != nil || got[0] != "[9999999]" {
		t.Error(got, err)
	}
}
