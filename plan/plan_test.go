package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var (
	flag  = plan.Column{ID: 1, Name: "flag", Type: types.Boolean}
	other = plan.Column{ID: 2, Name: "other", Type: types.Boolean}
	left  = &plan.Scan{Name: "l", Columns: []plan.Column{flag}, Ordinals: []int{0}}
	right = &plan.Scan{Name: "r", Columns: []plan.Column{other}, Ordinals: []int{0}}
)

func TestMapsCopyOnlyWhatChanges(t *testing.T) {
	n := &plan.Project{Input: left, Items: plan.Pass(left.Columns)}
	before := plan.Format(n)
	if plan.MapInputs(n, func(n plan.Node) plan.Node { return n }) != n || plan.MapExprs(n, func(e *plan.Expr) *plan.Expr { return e }) != n {
		t.Error("a map that changes nothing made a copy")
	}
	changed := plan.MapExprs(n, func(*plan.Expr) *plan.Expr { return plan.Bool(true) })
	changed = plan.MapInputs(changed, func(plan.Node) plan.Node { return right })
	if got, want := plan.Format(changed), "Project [true AS flag#1]\n  Scan r [other#2]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if plan.Format(n) != before {
		t.Error("the original changed")
	}
}

func TestValidate(t *testing.T) {
	correlated := &plan.Filter{Input: right, Condition: flag.Ref()}
	for want, n := range map[string]plan.Node{
		"is not in scope":  &plan.Join{Left: left, Right: correlated},
		"is defined twice": &plan.Join{Left: left, Right: left},
		"is not boolean":   &plan.Filter{Input: left, Condition: plan.Null(types.Int)},
		"does not match":   &plan.Union{Inputs: []plan.Node{left, right}},
		"no enclosing":     &plan.Shared{ID: 9},
	} {
		if err := plan.Validate(n); !errors.Is(err, sqlerr.Internal) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := plan.Validate(&plan.Join{Left: left, Right: correlated, Lateral: true}); err != nil {
		t.Error(err)
	}
}

func TestLiteralText(t *testing.T) {
	for want, value := range map[string]*vector.Vector{
		"-1.05":             vector.Of(types.Decimal(5, 2), int64(-105)),
		`'it\'s\n'`:         vector.OfText(types.String, "it's\n"),
		"X'00FF'":           vector.OfText(types.Binary, "\x00\xff"),
		"DATE '1969-12-31'": vector.Of(types.Date, int32(-1)),
		"0.5D":              vector.Of(types.Double, 0.5),
		"NULL":              vector.Null(types.Array(types.Int)),
	} {
		if got := plan.Literal(value).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
