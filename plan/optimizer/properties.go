package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// isOneRow reports whether n always gives exactly one row.
func isOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Values:
		return n.Rows == 1
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Project:
		return isOneRow(n.Input)
	default:
		return false
	}
}

// isUnique reports whether no two rows of n agree on all the columns, NULL counting as a value.
func isUnique(n plan.Node, columns columnSet) bool {
	switch n := n.(type) {
	case *plan.Values:
		return n.Rows <= 1
	case *plan.Aggregate:
		return all(n.Keys, func(key plan.Named) bool { return columns.has(key.Column.ID) || isConstant(key.Expr) })
	case *plan.Limit:
		return n.Count == 0 || n.Count == 1 || isUnique(n.Input, columns)
	case *plan.Filter, *plan.Sort, *plan.Window:
		return isUnique(plan.Inputs(n)[0], columns)
	case *plan.Project:
		var sources columnSet
		for _, item := range n.Items {
			if columns.has(item.Column.ID) && isColumn(item.Expr) {
				sources.add(item.Expr.ID)
			}
		}
		return isUnique(n.Input, sources)
	case *plan.Join:
		return !n.Kind.KeepsRight() && isUnique(n.Left, columns)
	default:
		return false
	}
}

// matchesOnce reports whether no left row of a join has two matches.
func (o *optimizer) matchesOnce(n *plan.Join) bool {
	var keys columnSet
	for _, term := range termsOf(n.Condition) {
		if key, _, ok := sides(term, o.output(n.Right)); ok && isColumn(key) && !term.IsVolatile() {
			keys.add(key.ID)
		}
	}
	return isUnique(n.Right, keys)
}

// hasKey reports whether a join can be run by hashing.
func (o *optimizer) hasKey(n *plan.Join) bool {
	return slices.ContainsFunc(termsOf(n.Condition), func(term *plan.Expr) bool {
		_, _, ok := sides(term, o.output(n.Right))
		return ok
	})
}

// nullsWith adds the columns of which any NULL makes e NULL.
func (s *columnSet) nullsWith(e *plan.Expr) {
	switch {
	case isColumn(e):
		s.add(e.ID)
	case e.IsCall("in"):
		s.nullsWith(e.Args[0])
	case e.Kind == plan.CallExpr && !e.Traits.SeesNulls:
		for _, arg := range e.Args {
			s.nullsWith(arg)
		}
	}
}

// nullsRejected returns the columns that are not NULL in any row for which the condition is true.
func nullsRejected(condition *plan.Expr) columnSet {
	var s columnSet
	for _, term := range termsOf(condition) {
		switch {
		case term.IsCall("isnotnull"):
			s.nullsWith(term.Args[0])
		case term.Kind == plan.OrExpr:
			common := nullsRejected(term.Args[0])
			for _, branch := range term.Args[1:] {
				common = common.intersection(nullsRejected(branch))
			}
			s = s.union(common)
		default:
			s.nullsWith(term)
		}
	}
	return s
}
