package optimizer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// mirrors has, for each comparison, the one that holds with its operands exchanged.
var mirrors = map[string]string{"=": "=", "<=>": "<=>", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

func isComparison(e *plan.Expr) bool { return e.Kind == plan.CallExpr && mirrors[e.Name] != "" }

// simplifyComparison puts the constant of a comparison or an IN on the right and leaves a column bare.
func (o *optimizer) simplifyComparison(e *plan.Expr) *plan.Expr {
	switch {
	case e.IsCall("in") && len(e.Args) == 2 && !e.Args[0].Type.IsNested():
		e = o.call("=", e.Args...)
	case isComparison(e) && isConstant(e.Args[0]) && !isConstant(e.Args[1]):
		e = o.call(mirrors[e.Name], e.Args[1], e.Args[0])
	}
	if e.IsCall("<=>") && isNull(e.Args[1]) {
		return o.call("isnull", e.Args[0])
	}
	if o.err == nil && keepsOrder(e.Args[0]) && all(e.Args[1:], isLiteral) {
		if unwrapped, ok := o.unwrapCast(e); ok {
			return o.simplifyComparison(unwrapped)
		}
	}
	return e
}

// keepsOrder reports whether e is a cast under which different values stay different, and in order.
func keepsOrder(e *plan.Expr) bool {
	if !e.IsCall("cast") || e.TimeZone != "" {
		return false
	}
	from, to := e.Args[0].Type, e.Type
	switch {
	case from.IsIntegral() && to.IsIntegral():
		return from.Kind() < to.Kind()
	case from.IsIntegral() && to == types.Double:
		return from != types.BigInt
	case from == types.Date:
		return to == types.Timestamp || to == types.TimestampNTZ
	}
	from = types.AsDecimal(from)
	return from.Kind() == types.DecimalKind && to.Kind() == types.DecimalKind &&
		to.Scale() >= from.Scale() && to.Precision()-to.Scale() >= from.Precision()-from.Scale()
}

// unwrapCast casts the literals back instead. If one falls between two values of the column's type, an
// inequality can still be stated with its neighbour.
func (o *optimizer) unwrapCast(e *plan.Expr) (*plan.Expr, bool) {
	name, operand := e.Name, e.Args[0].Args[0]
	args := []*plan.Expr{operand}
	for _, literal := range e.Args[1:] {
		narrow, err := o.Cast(literal, operand.Type)
		if err != nil || !isLiteral(narrow) {
			return nil, false
		}
		back := o.cast(narrow, literal.Type)
		if !isLiteral(back) {
			return nil, false
		}
		if order := vector.Compare(back.Value, 0, literal.Value, 0); order < 0 {
			name = map[string]string{"<": "<=", "<=": "<=", ">": ">", ">=": ">"}[name]
		} else if order > 0 {
			name = map[string]string{"<": "<", "<=": "<", ">": ">=", ">=": ">="}[name]
		}
		if name == "" {
			return nil, false
		}
		args = append(args, narrow)
	}
	return o.call(name, args...), true
}
