package analyzer

import "github.com/glintsql/glint/plan"

// columnSet is a set of columns.
type columnSet map[plan.ColumnID]bool

func setOf(columns []plan.Column) columnSet {
	set := make(columnSet, len(columns))
	for _, c := range columns {
		set[c.ID] = true
	}
	return set
}

// eachColumn calls visit with every column reference in e, those in its subqueries included.
func eachColumn(e *plan.Expr, visit func(*plan.Expr)) {
	if e.Kind == plan.ColumnExpr {
		visit(e)
	}
	for _, arg := range e.Args {
		eachColumn(arg, visit)
	}
	if e.Query != nil {
		eachColumnOf(e.Query, visit)
	}
}

// eachColumnOf is eachColumn for all the expressions of a plan.
func eachColumnOf(n plan.Node, visit func(*plan.Expr)) {
	plan.EachExpr(n, func(e *plan.Expr) { eachColumn(e, visit) })
	for _, input := range plan.Inputs(n) {
		eachColumnOf(input, visit)
	}
}

// readBy reports whether e reads any column of the set.
func (set columnSet) readBy(e *plan.Expr) (reads bool) {
	if len(set) > 0 {
		eachColumn(e, func(c *plan.Expr) { reads = reads || set[c.ID] })
	}
	return reads
}

// readIn reports whether a plan reads any column of the set.
func (set columnSet) readIn(n plan.Node) (reads bool) {
	if len(set) > 0 {
		eachColumnOf(n, func(c *plan.Expr) { reads = reads || set[c.ID] })
	}
	return reads
}

// replace returns e with each outermost part for which with gives an expression replaced by that.
// It enters subqueries.
func replace(e *plan.Expr, with func(*plan.Expr) *plan.Expr) *plan.Expr {
	if replacement := with(e); replacement != nil {
		return replacement
	}
	inner := func(e *plan.Expr) *plan.Expr { return replace(e, with) }
	e = e.MapArgs(inner)
	if e.Query == nil {
		return e
	}
	var inPlan func(plan.Node) plan.Node
	inPlan = func(n plan.Node) plan.Node { return plan.MapExprs(plan.MapInputs(n, inPlan), inner) }
	if query := inPlan(e.Query); query != e.Query {
		changed := *e
		changed.Query = query
		return &changed
	}
	return e
}

// substitute returns e with the given columns replaced.
func substitute(e *plan.Expr, columns map[plan.ColumnID]*plan.Expr) *plan.Expr {
	return replace(e, func(e *plan.Expr) *plan.Expr {
		if e.Kind == plan.ColumnExpr {
			return columns[e.ID]
		}
		return nil
	})
}

func hasSubquery(e *plan.Expr) bool { return e.Any(func(e *plan.Expr) bool { return e.Query != nil }) }
