package sql_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
)

var update = flag.Bool("update", false, "rewrite the trees in testdata")

// A golden file holds records separated by blank lines: a statement, "----", and its tree or its error.
const treeSeparator = "\n----\n"

func goldenFiles(tb testing.TB) map[string][]string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.tree")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no golden files: %v", err)
	}
	files := map[string][]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files[path] = strings.Split(strings.TrimSpace(string(text)), "\n\n")
	}
	return files
}

func treeOf(text string) string {
	statement, err := sql.Parse(text)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(ast.Format(statement))
}

func TestGoldenTrees(t *testing.T) {
	for path, records := range goldenFiles(t) {
		for i, record := range records {
			text, want, _ := strings.Cut(record, treeSeparator)
			got := treeOf(text)
			if records[i] = text + treeSeparator + got; got != want && !*update {
				t.Errorf("%s: %s\ngot:\n%s\nwant:\n%s", path, text, got, want)
			}
		}
		if *update {
			if err := os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}
