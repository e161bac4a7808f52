package optimizer

import "github.com/glintsql/glint/plan"

// splitDisjunctions derives a filter for each table from an OR over several: (a.x = 1 AND b.y = 2) OR
// (a.x = 3 AND b.y = 4) implies a.x = 1 OR a.x = 3. The OR itself stays.
func splitDisjunctions(o *optimizer, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Join:
		left, right := n.Left, n.Right
		if n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin {
			left = o.filterTables(left, n.Condition)
		}
		if n.Kind != plan.FullJoin {
			right = o.filterTables(right, n.Condition)
		}
		return withInputs(n, left, right)
	case *plan.Filter:
		if is[*plan.Join](n.Input) {
			return withInputs(n, o.filterTables(n.Input, n.Condition))
		}
	}
	return n
}

// filterTables filters the tables joined in n by what the ORs in a condition over n imply for each.
func (o *optimizer) filterTables(n plan.Node, condition *plan.Expr) plan.Node {
	ors, _ := partition(termsOf(condition), func(term *plan.Expr) bool { return term.Kind == plan.OrExpr })
	if len(ors) == 0 {
		return n
	}
	if join, ok := n.(*plan.Join); ok && join.Kind != plan.FullJoin {
		right := join.Right
		if join.Kind == plan.InnerJoin {
			right = o.filterTables(right, condition)
		}
		return withInputs(n, o.filterTables(join.Left, condition), right)
	}
	var terms []*plan.Expr
	for _, or := range ors {
		if weaker := implied(or, o.output(n)); weaker != nil {
			terms = append(terms, termsOf(o.simplifyCondition(weaker))...)
		}
	}
	return filter(n, terms)
}

// implied returns a condition on the columns that is true whenever e is, or nil if it finds none.
func implied(e *plan.Expr, columns columnSet) *plan.Expr {
	if e.Kind != plan.AndExpr && e.Kind != plan.OrExpr {
		if columns.touches(e) && columns.covers(e) && isMovable(e) {
			return e
		}
		return nil
	}
	var parts []*plan.Expr
	for _, arg := range e.Args {
		if part := implied(arg, columns); part != nil {
			parts = append(parts, part)
		} else if e.Kind == plan.OrExpr {
			return nil
		}
	}
	if e.Kind == plan.OrExpr {
		return plan.Or(parts...)
	}
	return conjunction(parts)
}
