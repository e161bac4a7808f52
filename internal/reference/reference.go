// Package reference writes docs/functions.md from the registry of functions.
package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/glintsql/glint/sql/function"
)

//go:generate go test -run TestReferenceIsCurrent -update

const introduction = `# Functions

This page is made from the function registry by ` + "`go generate ./internal/reference`" + `, and its examples run as
tests. A result is shown as ` + "`CAST(v AS STRING)`" + ` spells it, in the time zone UTC; none is shown where it varies.
In SQL, ` + "`SHOW FUNCTIONS`" + ` and ` + "`DESCRIBE FUNCTION EXTENDED name`" + ` give the same facts.

`

// Markdown returns the reference, with a chapter for each family. Families of one name share a chapter.
func Markdown(registry *function.Registry) string {
	var titles []string
	chapters := map[string][]function.Function{}
	for _, family := range registry.Families() {
		for _, f := range family.Functions {
			if f.Internal {
				continue
			}
			if chapters[family.Name] == nil {
				titles = append(titles, family.Name)
			}
			chapters[family.Name] = append(chapters[family.Name], f)
		}
	}
	slices.Sort(titles)

	var page strings.Builder
	page.WriteString(introduction)
	for _, title := range titles {
		fmt.Fprintf(&page, "- [%s](#%s)\n", title, anchor(title))
	}
	for _, title := range titles {
		fmt.Fprintf(&page, "\n## %s\n", title)
		slices.SortFunc(chapters[title], func(a, b function.Function) int { return cmp.Compare(a.Name, b.Name) })
		for _, f := range chapters[title] {
			writeFunction(&page, f)
		}
	}
	return page.String()
}

func writeFunction(page *strings.Builder, f function.Function) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s", f.Usage, f.Doc)
	if len(f.Aliases) > 0 {
		fmt.Fprintf(page, " Also called `%s`.", strings.Join(f.Aliases, "`, `"))
	}
	page.WriteString("\n\n```sql\n")
	for _, example := range f.Examples {
		page.WriteString(example.SQL)
		if example.Want != "" {
			page.WriteString("  -- " + strings.ReplaceAll(example.Want, "\n", `\n`))
		}
		page.WriteByte('\n')
	}
	page.WriteString("```\n")
}

// anchor returns the fragment that GitHub gives to a heading.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		default:
			return -1
		}
	}, heading)
}
