package grammar

import (
	"errors"
	"testing"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// rootOf has TiDB group "x first x second x", and returns the name of the operator applied last.
func rootOf(t *testing.T, first, second Rank) (name string) {
	t.Helper()
	var d Draft
	d.Write("SELECT ")
	holder := d.Open()
	d.ExprPart(holder, func(e ast.Expr) { name = e.(*ast.Call).Name })
	d.Open()
	d.Operator(first, 0, func(sqlerr.Pos, ast.Expr, ast.Expr) ast.Expr { return &ast.Call{Name: "first"} })
	d.Open()
	d.Operator(second, 0, func(sqlerr.Pos, ast.Expr, ast.Expr) ast.Expr { return &ast.Call{Name: "second"} })
	d.Open()
	d.Close(holder)
	if err := d.Resolve(); err != nil {
		t.Fatal(err)
	}
	return name
}

// The ranks rest on TiDB's table of precedence, which a new version of it could change.
func TestTiDBKeepsTheRanksInOrder(t *testing.T) {
	ranks := []Rank{Product, Sum, Shift, BitAnd, BitXor, BitOr, Comparison, And, Or}
	for i, first := range ranks {
		for j, second := range ranks {
			want := "second"
			if j < i {
				want = "first"
			}
			if got := rootOf(t, first, second); got != want {
				t.Errorf("in x%sx%sx, the %s operator is applied last", first, second, got)
			}
		}
	}
}

func TestMalformedDraftIsABug(t *testing.T) {
	var d Draft
	d.Write("SELECT FROM")
	if err := d.Resolve(); !errors.Is(err, sqlerr.Internal) {
		t.Errorf("got %v", err)
	}
}
