package glint

import (
	"os"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
)

// TestFunctionExamples runs the examples of the reference. To run those of one function:
//
//	go test -run 'TestFunctionExamples/^substring$' .
func TestFunctionExamples(t *testing.T) {
	engine := openChecked(t, Config{}, variants[0].variant)
	for _, family := range builtin.Registry().Families() {
		for _, f := range family.Functions {
			t.Run(f.Name, func(t *testing.T) {
				for _, example := range f.Examples {
					checkExample(t, engine, example)
				}
			})
		}
	}
}

func checkExample(t *testing.T, engine *Engine, example function.Example) {
	t.Helper()
	query := example.SQL
	if !strings.HasPrefix(query, "SELECT") {
		query = "SELECT " + query
	}
	df, err := engine.SQL(t.Context(), query)
	if err != nil {
		t.Errorf("%s: %v", query, err)
		return
	}
	values, err := Collect[*string](t.Context(), df)
	if err != nil || len(values) != 1 {
		t.Errorf("%s: %d rows, %v; want one value", query, len(values), err)
		return
	}
	got := "NULL"
	if values[0] != nil {
		got = *values[0]
	}
	if example.Want != "" && got != example.Want {
		t.Errorf("%s = %q, want %q", query, got, example.Want)
	}
}

func TestEveryFunctionInScopeIsRegistered(t *testing.T) {
	list, err := os.ReadFile("testdata/conformance/functions.txt")
	if err != nil {
		t.Fatal(err)
	}
	var missing []string
	for line := range strings.Lines(string(list)) {
		name := strings.TrimSpace(line)
		if name == "" || strings.HasPrefix(name, "#") {
			continue
		}
		if f, err := builtin.Registry().Lookup(name); err != nil || f.Internal {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		t.Errorf("%d functions are not registered: %s", len(missing), strings.Join(missing, " "))
	}
}
