package respell_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/sqlerr"
)

// shape is a statement that grows: head, n copies of open, middle, and n copies of close.
type shape struct {
	name                      string
	head, open, middle, close string
	fits, exceeds             int
}

func (s shape) text(n int) string {
	return s.head + strings.Repeat(s.open, n) + s.middle + strings.Repeat(s.close, n)
}

var shapes = []shape{
	{"in list", "SELECT a IN (", "1,", "1)", "", 100_000, sql.MaxTokens},
	{"values", "VALUES ", "(1, 'a', NULL),", "(1, 'a', 2)", "", 50_000, 0},
	{"columns", "SELECT ", "a + 1 AS b,", "c", "", 2_000, 0},
	{"ors", "SELECT ", "a = 1 OR ", "b", "", 50_000, 2 * sql.MaxFlatChain},
	{"unions", "", "SELECT 1 UNION ALL ", "SELECT 1", "", 5_000, 0},
	{"excepts", "", "SELECT 1 EXCEPT ", "SELECT 1", "", 1_000, 2 * sql.MaxChain},
	{"sums", "SELECT ", "a + ", "b", "", sql.MaxChain, 2 * sql.MaxChain},
	{"signs", "SELECT ", "- ", "b", "", sql.MaxChain, 2 * sql.MaxChain},
	{"nots", "SELECT ", "NOT ", "b", "", sql.MaxChain, 2 * sql.MaxChain},
	{"subscripts", "SELECT a", "[0]", "", "", sql.MaxChain, 2 * sql.MaxChain},
	{"joins", "SELECT 1 FROM a", " JOIN b", "", "", sql.MaxChain, 2 * sql.MaxChain},
	{"pipes", "FROM a", " |> WHERE b", "", "", 1_000, sql.MaxChain},
	{"brackets", "SELECT ", "(", "1", ")", 900, 100_000},
	{"calls", "SELECT ", "f(", "1", ")", 900, 100_000},
	{"cases", "SELECT ", "CASE WHEN a THEN b ELSE ", "c", " END", 900, 2_000},
	{"subqueries", "", "SELECT * FROM (", "SELECT 1", ")", 900, 2_000},
	{"bracketed joins", "SELECT 1 FROM ", "(a JOIN ", "b", ")", 900, 2_000},
	{"types", "SELECT a::", "array<", "int", ">", 900, 2_000},
	{"explains", "", "EXPLAIN ", "SELECT 1", "", 900, 2_000},
	{"chains of chains", "SELECT ", "(", "a", strings.Repeat("+a", 1_000) + ")", 9, 20},
	{"shared operands", "SELECT ", "(", "a", " LIKE ANY (b, c))", 5, 100},
	{"bytes", "SELECT '", "a", "'", "", 1 << 20, sql.MaxBytes},
}

func TestLimits(t *testing.T) {
	for _, s := range shapes {
		if _, err := sql.Parse(s.text(s.fits)); err != nil {
			t.Errorf("%d %s: %v", s.fits, s.name, err)
		}
		if s.exceeds == 0 {
			continue
		}
		if _, err := sql.Parse(s.text(s.exceeds)); !errors.Is(err, sqlerr.LimitExceeded) {
			t.Errorf("%d %s: got %v, want a refusal", s.exceeds, s.name, err)
		}
	}
}

func BenchmarkParseLarge(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			text := s.text(s.fits)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := sql.Parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
