// Package randomsql makes random tables, and random queries over them, from a seed.
//
// Each query has one right result, which is the same in Spark and DuckDB once DuckDB sorts NULLs as
// Spark does: nothing overflows, sums of doubles are exact, and whatever depends on the order of rows
// sorts them by all of their columns. Only the sign of a zero is left open.
package randomsql

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Database is a set of tables.
type Database struct {
	Tables []Table
	seed   uint64
	large  bool
}

// Table is a name for the rows of a query.
type Table struct {
	Name, Query string
}

// Query is a query over a database's tables.
type Query struct {
	Text string
	// Ordered is set if the order of the rows is part of the result.
	Ordered bool
}

// New returns the database of a seed. If maxRows is zero its tables have a few rows each. Otherwise some
// have up to that many, and the queries join them only in ways that keep the work near linear.
func New(seed uint64, maxRows int) *Database {
	d := &Database{seed: seed, large: maxRows > 0}
	g := d.generator(0)
	for i := range tableCount {
		t := Table{Name: tableName(i)}
		switch {
		case !d.large:
			t.Query = g.listedRows()
		case i < 2:
			t.Query = g.computedRows(maxRows - g.IntN(maxRows/2))
		default:
			t.Query = g.computedRows(1 + g.IntN(min(maxRows, pick(g, 60, 3000, 30000))))
		}
		d.Tables = append(d.Tables, t)
	}
	return d
}

// maxQueryBytes keeps queries cheap, and short enough to read when they fail.
const maxQueryBytes = 1200

// Query returns the database's query of that number, which counts from zero.
func (d *Database) Query(number int) Query {
	for g := d.generator(uint64(number) + 1); ; {
		if q := g.statement(); len(q.Text) <= maxQueryBytes {
			return q
		}
	}
}

// duckSpellings are the few things that DuckDB writes differently.
var duckSpellings = strings.NewReplacer(
	"ARRAY<INT>", "INT[]", "STRUCT<a: INT, b: STRING>", "STRUCT(a INT, b STRING)", "array(", "list_value(", "struct(", "row(",
	"size(", "len(", "try_element_at(", "list_extract(", "explode(", "unnest(",
	"filter(", "list_filter(", "transform(", "list_transform(", "e ->", "lambda e:",
)

// ForDuckDB returns the text of a query or a table as DuckDB spells it.
func ForDuckDB(text string) string { return duckSpellings.Replace(text) }

// Compare returns an error unless two results, whose equal values have equal texts, are the same.
// It may reorder them.
func (q Query) Compare(got, want [][]string) error {
	if !q.Ordered {
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
	}
	at := 0
	for at < min(len(got), len(want)) && slices.Equal(got[at], want[at]) {
		at++
	}
	if at == len(got) && at == len(want) {
		return nil
	}
	const shown = 3
	return fmt.Errorf("got %d rows, want %d; from row %d on, got %q, want %q",
		len(got), len(want), at+1, got[at:min(at+shown, len(got))], want[at:min(at+shown, len(want))])
}

// generator writes one statement.
type generator struct {
	*rand.Rand
	*Database
	aliases int
	// defined is the common table expressions that are in scope.
	defined []relation
}

func (d *Database) generator(stream uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(d.seed, stream)), Database: d}
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// maybe returns text with the given chance, and otherwise nothing.
func (g *generator) maybe(percent int, text string) string {
	if g.chance(percent) {
		return text
	}
	return ""
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// sample returns up to n of the choices, in any order.
func sample[T any](g *generator, n int, choices []T) []T {
	choices = slices.Clone(choices)
	g.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return slices.Clip(choices[:min(n, len(choices))])
}

// fill replaces $1, $2 and so on in a template.
func fill(template string, args ...any) string {
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, fmt.Sprint("$", i+1), fmt.Sprint(arg))
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func commas(items []string) string { return strings.Join(items, ", ") }
