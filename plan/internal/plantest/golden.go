// Package plantest has what the tests of plans share: golden files, and tables to plan over.
package plantest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

const planSeparator = "\n----\n"

// Golden checks each file testdata/<name>.plan. A record is a comment and a query, and then what show gives for it.
func Golden(t *testing.T, show func(t *testing.T, name, query string) string) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.plan")
	if err != nil || len(paths) == 0 {
		t.Fatal("no golden files", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".plan")
		t.Run(name, func(t *testing.T) {
			checkFile(t, path, func(query string) string { return strings.TrimSpace(renumber(show(t, name, query))) })
		})
	}
}

func checkFile(t *testing.T, path string, show func(query string) string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records := strings.Split(strings.TrimSpace(string(content)), "\n\n")
	for i, record := range records {
		query, want, _ := strings.Cut(record, planSeparator)
		got := show(query)
		if records[i] = query + planSeparator + got; got != want && !*update {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600); err != nil { //nolint:gosec // the path is a test's own
			t.Fatal(err)
		}
	}
}

// renumber counts IDs in the order in which they are shown, so that a plan's text depends on it alone.
func renumber(text string) string {
	numbers := map[string]string{}
	return regexp.MustCompile(`#\d+`).ReplaceAllStringFunc(text, func(id string) string {
		if numbers[id] == "" {
			numbers[id] = "#" + strconv.Itoa(len(numbers)+1)
		}
		return numbers[id]
	})
}
