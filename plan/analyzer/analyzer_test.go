package analyzer

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// newConfig returns a session with the view t(id, name) and whatever the statements define.
func newConfig(t *testing.T, definitions ...string) Config {
	t.Helper()
	config := Config{
		Context: &plan.Context{Functions: builtin.Registry(), Env: &function.Env{TimeZone: "UTC", Location: time.UTC}},
		Views:   map[string]*View{}, Functions: map[string]*Function{},
	}
	for _, text := range append([]string{"CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES (1, 'a') v(id, name)"}, definitions...) {
		statement, err := sql.Parse(text)
		switch s := statement.(type) {
		case *ast.CreateView:
			config.Views[s.Name.Parts[0]], err = DefineView(t.Context(), config, s)
		case *ast.CreateFunction:
			config.Functions[s.Name.Parts[0]], err = DefineFunction(t.Context(), config, s)
		}
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return config
}

func parseQuery(t *testing.T, text string) *ast.Query {
	t.Helper()
	statement, err := sql.Parse(text)
	query, ok := statement.(*ast.Query)
	if !ok {
		t.Fatalf("%.100s is not a query: %v", text, err)
	}
	return query
}

func mustAnalyze(t *testing.T, config Config, text string) plan.Node {
	t.Helper()
	n, err := Analyze(t.Context(), config, parseQuery(t, text))
	if err == nil {
		err = plan.Validate(n)
	}
	if err != nil {
		t.Fatalf("%.100s: %v", text, err)
	}
	return n
}

func nodesOf[T plan.Node](root plan.Node) (found []T) {
	plan.Walk(root, func(n plan.Node) {
		if n, ok := n.(T); ok {
			found = append(found, n)
		}
	})
	return found
}

func TestErrorsPointAtTheCause(t *testing.T) {
	config := newConfig(t,
		"CREATE TEMPORARY VIEW gone AS SELECT 1 AS x",
		"CREATE TEMPORARY VIEW orphan AS SELECT x FROM gone",
		"CREATE TEMPORARY FUNCTION twice(x INT) RETURN 2 * x")
	delete(config.Views, "gone")
	for _, c := range []struct {
		query   string // ^ marks the place
		class   sqlerr.Class
		message string
	}{
		{"SELECT id, ^nane FROM t", sqlerr.UnresolvedColumn, "did you mean `name`"},
		{"SELECT ^x.nane FROM t x", sqlerr.UnresolvedColumn, "did you mean `x.name`"},
		{"SELECT (SELECT ^nane) FROM t", sqlerr.UnresolvedColumn, "did you mean `name`"},
		{"SELECT * FROM ^orphn", sqlerr.TableOrViewNotFound, "did you mean `orphan`"},
		{"WITH totals AS (SELECT 1) SELECT * FROM ^total", sqlerr.TableOrViewNotFound, "did you mean `totals`"},
		{"SELECT ^coalesec(1)", sqlerr.UnresolvedRoutine, "did you mean `coalesce`"},
		{"SELECT ^twise(1)", sqlerr.UnresolvedRoutine, "`twice`"},
		{"SELECT 1 + ^id FROM t GROUP BY name", sqlerr.MissingAggregation, "`id`"},
		{"SELECT ^id FROM t a, t b", sqlerr.AmbiguousReference, "`a`.`id` or `b`.`id`"},
		{"SELECT * FROM t, ^orphan", sqlerr.TableOrViewNotFound, "`gone` (in view `orphan`)"},
		{"SELECT id, ^nullif(id, true) FROM t", sqlerr.DatatypeMismatch, "(in `nullif`)"},
		{"SELECT ^:missing", sqlerr.UnboundSQLParameter, ":missing"},
	} {
		_, err := Analyze(t.Context(), config, parseQuery(t, strings.Replace(c.query, "^", "", 1)))
		e, ok := errors.AsType[*sqlerr.Error](err)
		if !ok || e.Class != c.class || int(e.Pos) != strings.Index(c.query, "^")+1 || !strings.Contains(e.Message, c.message) {
			t.Errorf("%s: got %#v, want %s with %q", c.query, e, c.class, c.message)
		}
	}
}

func TestExpandedExpressionsPointAtTheirUse(t *testing.T) {
	config := newConfig(t, "CREATE TEMPORARY VIEW ratios AS SELECT 1 / id AS r FROM t")
	const query = "SELECT r FROM ratios"
	var places []sqlerr.Pos
	for _, p := range nodesOf[*plan.Project](mustAnalyze(t, config, query)) {
		plan.EachExpr(p, func(e *plan.Expr) {
			if e.IsCall("/") {
				places = append(places, e.Pos)
			}
		})
	}
	if want := []sqlerr.Pos{sqlerr.Pos(strings.Index(query, "ratios") + 1)}; !slices.Equal(places, want) {
		t.Errorf("the division is at %v, want %v", places, want)
	}
}

func TestParametersAreValues(t *testing.T) {
	config := newConfig(t)
	config.Positional = []*vector.Vector{vector.OfText(types.String, "id"), vector.Of(types.BigInt, int64(7))}
	n := mustAnalyze(t, config, "SELECT ? FROM t LIMIT ?")
	if limits := nodesOf[*plan.Limit](n); len(limits) != 1 || limits[0].Count != 7 || n.Output()[0].Type != types.String {
		t.Errorf("unexpected plan:\n%s", plan.Format(n))
	}
}

func TestHintsChooseTheBuildSide(t *testing.T) {
	for query, want := range map[string]plan.Side{
		"SELECT 1 FROM t a JOIN t b":                                     plan.NoSide,
		"SELECT /*+ BROADCAST(a) */ 1 FROM t a JOIN t b":                 plan.LeftSide,
		"SELECT /*+ SHUFFLE_HASH(B) */ 1 FROM t a LEFT JOIN t b":         plan.RightSide,
		"SELECT /*+ BROADCAST(a) */ 1 FROM t a RIGHT JOIN t b":           plan.RightSide,
		"SELECT /*+ BROADCAST(a, b) */ 1 FROM t a JOIN t b":              plan.NoSide,
		"SELECT /*+ MERGE(a) */ 1 FROM t a JOIN t b":                     plan.NoSide,
		"SELECT 1 FROM t a JOIN (SELECT /*+ BROADCAST */ * FROM t) b":    plan.RightSide,
		"SELECT /*+ BROADCAST(t) */ 1 FROM t a JOIN (SELECT * FROM t) b": plan.LeftSide,
	} {
		if got := nodesOf[*plan.Join](mustAnalyze(t, newConfig(t), query))[0].Build; got != want {
			t.Errorf("%s builds side %d, want %d", query, got, want)
		}
	}
}

func TestOnlyUncorrelatedCTEsAreShared(t *testing.T) {
	for query, want := range map[string]int{
		"WITH c AS (SELECT 1) SELECT 1 FROM c, c":                  1,
		"WITH c AS (SELECT 1) SELECT 1":                            0,
		"SELECT (WITH c AS (SELECT id) SELECT 1 FROM c, c) FROM t": 0,
		"SELECT (WITH c AS (SELECT 2) SELECT id FROM c, c) FROM t": 1,
	} {
		if got := len(nodesOf[*plan.With](mustAnalyze(t, newConfig(t), query))); got != want {
			t.Errorf("%s shares %d definitions, want %d", query, got, want)
		}
	}
}
