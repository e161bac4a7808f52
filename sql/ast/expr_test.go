package ast_test

import (
	"testing"

	"github.com/glintsql/glint/sql"
	"github.com/glintsql/glint/sql/ast"
)

// The names are those that Spark gives.
func TestColumnName(t *testing.T) {
	for text, want := range map[string]string{
		"t.a": "a", "a b": "b", "t.a+1": "(a + 1)", "-a": "(- a)", "a<>1": "(NOT (a = 1))", "a DIV 2": "(a div 2)",
		"COUNT(*)": "count(1)", "count(distinct a)": "count(DISTINCT a)", "s||s||s": "concat(concat(s, s), s)",
		"CAST(a AS STRING)": "a", "(a+1)::decimal(5,2)": "CAST((a + 1) AS DECIMAL(5,2))",
		"a=1 AND a=2 AND a=3": "(((a = 1) AND (a = 2)) AND (a = 3))", "a IN (1,2)": "(a IN (1, 2))",
		"'x'": "x", "1e10": "1.0E10", "1L": "1", ".5": "0.5", "x'1f'": "X'1F'", "interval 2 days": "INTERVAL '2' DAY",
		"CASE a WHEN 1 THEN 2 ELSE 3 END": "CASE WHEN (a = 1) THEN 2 ELSE 3 END", "(SELECT 1)": "scalarsubquery()",
		"sum(a) over ()": "sum(a) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)",
	} {
		e, err := sql.ParseExpr(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := ast.ColumnName(e); got != want {
			t.Errorf("%s is named %q; want %q", text, got, want)
		}
	}
}

func TestWalkMeetsEveryPosition(t *testing.T) {
	const text = "f(n => `a`, -b[2]) OVER (ORDER BY c) + CAST('d' AS int) NOT IN (e)"
	e, err := sql.ParseExpr(text)
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	ast.Walk(e, func(e ast.Expr) bool {
		got = append(got, text[e.Position()-1])
		return true
	})
	if want := "NN+fn`-[b2cC'e"; string(got) != want {
		t.Errorf("the nodes point at %q; want %q", got, want)
	}
}
