package optimizer_test

import (
	"strings"
	"testing"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/internal/plantest"
	"github.com/glintsql/glint/plan/optimizer"
)

// TestRules shows, for each query in testdata/<rule>.plan, whether that rule changed the plan, and the finished plan.
func TestRules(t *testing.T) { plantest.Golden(t, trace) }

func trace(t *testing.T, rule, query string) string {
	t.Helper()
	verdict := "not fired"
	c, n := plantest.Analyze(t, query)
	n, err := optimizer.Optimize(c, n, optimizer.Options{Validate: true, Trace: func(name string, _ plan.Node) {
		if strings.EqualFold(name, strings.ReplaceAll(rule, "_", "")) {
			verdict = "fired"
		}
	}})
	if err != nil {
		return "error: " + err.Error()
	}
	return verdict + "\n" + plan.Format(n)
}
