package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

var negations = map[string]string{
	"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull", "isnotnull": "isnull",
}

func isConnective(e *plan.Expr) bool { return e.Kind == plan.AndExpr || e.Kind == plan.OrExpr }

// negate returns NOT e, with the negation moved as far in as it goes.
func (o *optimizer) negate(e *plan.Expr) *plan.Expr {
	switch {
	case e.Kind == plan.AndExpr:
		return plan.Or(mapped(e.Args, o.negate)...)
	case e.Kind == plan.OrExpr:
		return plan.And(mapped(e.Args, o.negate)...)
	case isLiteral(e):
		return o.simplifyCall(o.call("not", e))
	case e.IsCall("not"):
		return e.Args[0]
	case e.Kind == plan.CallExpr && negations[e.Name] != "":
		return o.call(negations[e.Name], e.Args...)
	default:
		return o.call("not", e)
	}
}

// simplifyConnective flattens an AND or an OR, and drops the operands that decide nothing.
func (o *optimizer) simplifyConnective(e *plan.Expr, simplify func(*plan.Expr) *plan.Expr) *plan.Expr {
	decisive := e.Kind == plan.OrExpr
	var operands []*plan.Expr
	var add func(*plan.Expr)
	add = func(part *plan.Expr) {
		if part.Kind == e.Kind {
			for _, arg := range part.Args {
				add(arg)
			}
		} else if part = simplify(part); !isBool(part, !decisive) {
			operands = append(operands, part.Terms(e.Kind)...)
		}
	}
	add(e)
	if slices.ContainsFunc(operands, func(e *plan.Expr) bool { return isBool(e, decisive) }) {
		return plan.Bool(decisive)
	}
	if operands = distinct(operands); e.Kind == plan.AndExpr {
		return plan.And(operands...)
	}
	return o.factor(operands)
}

// factor returns the OR of the branches, with the terms that they all have in front of it.
func (o *optimizer) factor(branches []*plan.Expr) *plan.Expr {
	if len(branches) < 2 {
		return plan.Or(branches...)
	}
	terms := mapped(branches, func(branch *plan.Expr) []*plan.Expr { return slices.Clone(branch.Terms(plan.AndExpr)) })
	var common []*plan.Expr
	for _, term := range branches[0].Terms(plan.AndExpr) {
		canLead := func(list []*plan.Expr) bool {
			i := slices.IndexFunc(list, term.Equal)
			return i == 0 || i > 0 && !term.CanFail()
		}
		if all(terms, canLead) && !term.IsVolatile() {
			common = append(common, term)
			terms = mapped(terms, func(list []*plan.Expr) []*plan.Expr { return slices.DeleteFunc(list, term.Equal) })
		}
	}
	if slices.ContainsFunc(terms, func(list []*plan.Expr) bool { return len(list) == 0 }) {
		return plan.And(common...)
	}
	rest := mapped(terms, func(list []*plan.Expr) *plan.Expr { return plan.And(list...) })
	return plan.And(append(common, plan.Or(o.gatherLists(rest)...))...)
}

// gatherLists turns the branches of an OR that compare one column with literals into one IN.
func (o *optimizer) gatherLists(branches []*plan.Expr) []*plan.Expr {
	var gathered []*plan.Expr
	position := map[plan.ColumnID]int{}
	lists := map[int][]*plan.Expr{}
	for _, e := range branches {
		if (e.IsCall("=") || e.IsCall("in")) && isColumn(e.Args[0]) && !e.Args[0].Type.IsNested() && all(e.Args[1:], isLiteral) {
			if i, ok := position[e.Args[0].ID]; ok {
				if lists[i] == nil {
					lists[i] = slices.Clone(gathered[i].Args)
				}
				lists[i] = append(lists[i], e.Args[1:]...)
				continue
			}
			position[e.Args[0].ID] = len(gathered)
		}
		gathered = append(gathered, e)
	}
	for i, args := range lists {
		gathered[i] = o.call("in", args...)
	}
	return gathered
}
