package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func TestLikeAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, pieces ...string) (s string) {
		for range random.IntN(most + 1) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	asRegexp := strings.NewReplacer(`\%`, "%", "%", ".*", "_", ".")
	for range 2000 {
		pattern, rows := join(6, "a", "b", "é", "%", "%", "_", `\%`), vector.New(types.String, 0)
		for range 30 {
			rows.AppendText(join(7, "a", "a", "b", "é", "%"))
		}
		g, err := compileGlob(pattern, '\\')
		if err != nil {
			t.Fatal(err)
		}
		f := &function.Frame{Rows: rows.Len(), Args: []*vector.Vector{rows}, Out: vector.New(types.Boolean, rows.Len())}
		if err := g.kernel(f); err != nil {
			t.Fatal(err)
		}
		oracle := regexp.MustCompile("^" + asRegexp.Replace(pattern) + "$")
		for i, got := range vector.Values[bool](f.Out) {
			if s, want := rows.Text(i), oracle.MatchString(rows.Text(i)); got != want || g.match(s) != want {
				t.Fatalf("%q LIKE %q is %v in a batch and %v alone, want %v", s, pattern, got, g.match(s), want)
			}
		}
	}
}
