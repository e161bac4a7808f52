package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// The most bounds on one column, and the longest IN list, that are copied to the other side of a join.
const (
	maxCopiedBounds = 8
	maxCopiedList   = 1000
)

// inferFilters gives each side of a join the bounds that the other side's keys are known to meet.
func inferFilters(o *optimizer, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok {
		return n
	}
	toLeft, toRight := o.acrossKeys(join, func(id plan.ColumnID) []*plan.Expr {
		return append(boundsUnder(join.Left, id), boundsUnder(join.Right, id)...)
	})
	return withInputs(n, filter(join.Left, toLeft), filter(join.Right, toRight))
}

// bounds returns the terms that compare a column with constants and are known to hold.
type bounds func(plan.ColumnID) []*plan.Expr

// acrossKeys returns the bounds that each side of a join may take over from the other, and lacks.
func (o *optimizer) acrossKeys(n *plan.Join, known bounds) (toLeft, toRight []*plan.Expr) {
	if n.Kind == plan.FullJoin {
		return nil, nil
	}
	for _, term := range termsOf(n.Condition) {
		if a, b, ok := sides(term, o.output(n.Left)); ok && isColumn(a) && isColumn(b) {
			onA, onB := known(a.ID), known(b.ID)
			onA, onB = onA[:min(len(onA), maxCopiedBounds)], onB[:min(len(onB), maxCopiedBounds)]
			toRight = append(toRight, missingFrom(onB, moved(onA, b))...)
			if n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin {
				toLeft = append(toLeft, missingFrom(onA, moved(onB, a))...)
			}
		}
	}
	return toLeft, toRight
}

// moved returns the same bounds on another column.
func moved(terms []*plan.Expr, column *plan.Expr) []*plan.Expr {
	return mapped(terms, func(term *plan.Expr) *plan.Expr { return substitution{term.Args[0].ID: column}.apply(term) })
}

func missingFrom(known, terms []*plan.Expr) []*plan.Expr {
	return slices.DeleteFunc(terms, func(term *plan.Expr) bool { return slices.ContainsFunc(known, term.Equal) })
}

// boundsIn picks the bounds on a column out of some terms.
func boundsIn(terms []*plan.Expr, id plan.ColumnID) []*plan.Expr {
	found, _ := partition(terms, func(term *plan.Expr) bool {
		return (isComparison(term) || term.IsCall("in")) && isColumn(term.Args[0]) && term.Args[0].ID == id &&
			len(term.Args) <= maxCopiedList && all(term.Args[1:], isConstant) && !term.CanFail()
	})
	return found
}

// boundsUnder finds the bounds on a column in the filters under n.
func boundsUnder(n plan.Node, id plan.ColumnID) []*plan.Expr {
	switch n := n.(type) {
	case *plan.Filter:
		return append(boundsUnder(n.Input, id), boundsIn(termsOf(n.Condition), id)...)
	case *plan.Project, *plan.Aggregate, *plan.Sort, *plan.Limit, *plan.Window, *plan.Generate:
		return boundsUnder(plan.Inputs(n)[0], id)
	case *plan.Join:
		if n.Kind == plan.InnerJoin {
			return append(boundsUnder(n.Left, id), boundsUnder(n.Right, id)...)
		} else if n.Kind != plan.FullJoin {
			return boundsUnder(n.Left, id)
		}
	}
	return nil
}
