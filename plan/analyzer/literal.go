package analyzer

import (
	"maps"
	"slices"
	"strconv"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (a *analyzer) literal(l *ast.Literal) *plan.Expr {
	value, err := a.literalValue(l)
	if err != nil {
		fail(sqlerr.InvalidTypedLiteral, l.Pos, "%q is not a valid %s", l.Text, l.Type)
	}
	return plan.Literal(value)
}

func (a *analyzer) literalValue(l *ast.Literal) (*vector.Vector, error) {
	switch {
	case l.Type == types.Null:
		return vector.Null(l.Type), nil
	case l.Type == types.String, l.Type == types.Binary:
		return vector.OfText(l.Type, l.Text), nil
	case l.Type.IsIntegral():
		n, err := strconv.ParseInt(l.Text, 10, 64)
		return integer(l.Type, n).Value, err
	case l.Type.IsInterval():
		n, err := datetime.ParseInterval(l.Text, l.Type)
		return integer(l.Type, n).Value, err
	}
	e, err := a.Context.Cast(text(l.Text), l.Type)
	if err != nil {
		return nil, err
	}
	return eval.Constant(a.Context, e)
}

// integer returns a literal of any type that is stored as an integer.
func integer(t types.Type, n int64) *plan.Expr {
	value := vector.New(t, 1)
	value.SetInt64(0, n)
	return plan.Literal(value)
}

func text(s string) *plan.Expr { return plan.Literal(vector.OfText(types.String, s)) }

func (a *analyzer) parameter(p *ast.Parameter) *plan.Expr {
	if p.Name == "" {
		if p.Index >= len(a.Positional) {
			fail(sqlerr.UnboundSQLParameter, p.Pos, "parameter %d has no value; %d were given", p.Index+1, len(a.Positional))
		}
		return plan.Literal(a.Positional[p.Index])
	}
	value, ok := a.Named[p.Name]
	if !ok {
		fail(sqlerr.UnboundSQLParameter, p.Pos, "parameter :%s has no value%s", p.Name, sqlerr.Suggest(p.Name, slices.Collect(maps.Keys(a.Named))))
	}
	return plan.Literal(value)
}

// display returns a constant as a cast to string gives it.
func (a *analyzer) display(e *plan.Expr) string {
	value := a.constant(a.cast(e, types.String, e.Pos))
	if value.IsNull(0) {
		return "NULL"
	}
	return value.Text(0)
}
