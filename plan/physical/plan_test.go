package physical_test

import (
	"testing"

	"github.com/glintsql/glint/plan/internal/plantest"
	"github.com/glintsql/glint/plan/optimizer"
	"github.com/glintsql/glint/plan/physical"
)

// TestPlans shows the stages of each query in testdata, and checks that encoding keeps them.
func TestPlans(t *testing.T) { plantest.Golden(t, stages) }

func stages(t *testing.T, _, query string) string {
	t.Helper()
	c, root := plantest.Analyze(t, query)
	root, err := optimizer.Optimize(c, root, optimizer.Options{Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	p, err := physical.Build(c, root)
	if err != nil {
		t.Fatal(err)
	}
	data, pinned, err := p.Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := physical.Decode(data, pinned)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := decoded.Format(nil), p.Format(nil); got != want {
		t.Errorf("%s\ndecodes as:\n%s\nand not:\n%s", query, got, want)
	}
	return p.Format(nil)
}
