package reference_test

import (
	"flag"
	"os"
	"testing"

	"github.com/glintsql/glint/internal/reference"
	"github.com/glintsql/glint/sql/function/builtin"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/functions.md"
	want := reference.Markdown(builtin.Registry())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/functions.md is out of date (read error: %v); run go generate ./internal/reference", err)
	}
}

func TestEveryFunctionIsDocumented(t *testing.T) {
	for _, family := range builtin.Registry().Families() {
		for _, f := range family.Functions {
			if !f.Internal && (f.Usage == "" || f.Doc == "" || len(f.Examples) == 0) {
				t.Errorf("%s lacks a usage, a description or an example", f.Name)
			}
		}
	}
}
