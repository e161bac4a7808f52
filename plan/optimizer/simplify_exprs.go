package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
)

// simplifyExprs folds constants and brings conditions into the forms that other rules and scans know.
func simplifyExprs(o *optimizer, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return filter(n.Input, termsOf(o.simplifyCondition(n.Condition)))
	case *plan.Join:
		if n.Condition != nil && n.Test == nil {
			return changed(n, func(n *plan.Join) { n.Condition = conjunction(termsOf(o.simplifyCondition(n.Condition))) })
		}
	}
	return plan.MapExprs(n, o.simplify)
}

// simplifyCondition is simplify for an expression of which it only matters whether it is true.
func (o *optimizer) simplifyCondition(e *plan.Expr) *plan.Expr {
	if !isConnective(e) {
		e = o.simplify(e)
	}
	switch {
	case isConnective(e):
		return o.simplifyConnective(e, o.simplifyCondition)
	case isNull(e):
		return plan.Bool(false)
	default:
		return e
	}
}

func (o *optimizer) simplify(e *plan.Expr) *plan.Expr {
	if len(e.Args) == 0 && e.Kind != plan.CallExpr {
		return e
	}
	if isConnective(e) {
		return o.simplifyConnective(e, o.simplify)
	}
	switch e = e.MapArgs(o.simplify); e.Kind {
	case plan.CallExpr:
		return o.simplifyCall(e)
	case plan.CaseExpr:
		return simplifyCase(e)
	case plan.CoalesceExpr:
		return simplifyCoalesce(e)
	default:
		return e
	}
}

func (o *optimizer) simplifyCall(e *plan.Expr) *plan.Expr {
	switch {
	case e.Traits.Volatile:
		return e
	case all(e.Args, isLiteral):
		// A constant that fails is left to fail if a row reaches it.
		if value, err := eval.Constant(o.Context, e); err == nil {
			return constant(value)
		}
		return e
	case !e.Traits.SeesNulls && !e.IsCall("in") && slices.ContainsFunc(e.Args, isNull):
		return plan.Null(e.Type)
	case e.IsCall("not"):
		return o.negate(e.Args[0])
	case isComparison(e) || e.IsCall("in"):
		return o.simplifyComparison(e)
	case !e.Traits.Total && slices.ContainsFunc(e.Args, isLiteral):
		// A new constant, such as a divisor, may show that the call cannot fail.
		if bound, err := o.Rebind(e); err == nil && bound.Total {
			return changed(e, func(e *plan.Expr) { e.Traits.Total = true })
		}
	}
	return e
}

func simplifyCase(e *plan.Expr) *plan.Expr {
	var args []*plan.Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		if isBool(e.Args[i], true) {
			otherwise = e.Args[i+1]
			break
		}
		if !isLiteral(e.Args[i]) {
			args = append(args, e.Args[i], e.Args[i+1])
		}
	}
	return withArgs(e, append(args, otherwise))
}

func simplifyCoalesce(e *plan.Expr) *plan.Expr {
	_, args := partition(e.Args, isNull)
	if len(args) == 0 {
		return e.Args[0]
	}
	if i := slices.IndexFunc(args, isLiteral); i >= 0 {
		args = args[:i+1]
	}
	return withArgs(e, args)
}

// withArgs returns a CASE or a coalesce with some of its arguments.
func withArgs(e *plan.Expr, args []*plan.Expr) *plan.Expr {
	switch len(args) {
	case len(e.Args):
		return e
	case 1:
		return args[0]
	default:
		return changed(e, func(e *plan.Expr) { e.Args = args })
	}
}
