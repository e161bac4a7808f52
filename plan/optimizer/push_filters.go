package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// maxGrowth is the most nodes by which a term may grow as it moves below a projection.
const maxGrowth = 200

// pushFilters moves each term of a filter or a join condition as far down as it can go. Terms that end
// up together keep their order, lower filters first.
func pushFilters(o *optimizer, n plan.Node) plan.Node { return o.push(n, nil) }

// router holds the terms that stay at a node, and says which later ones may overtake them.
type router struct {
	held     []*plan.Expr
	columns  columnSet
	volatile bool
}

func (r *router) hold(terms ...*plan.Expr) {
	for _, term := range terms {
		r.held = append(r.held, term)
		r.columns.addRead(term)
		r.volatile = r.volatile || term.IsVolatile()
	}
}

// mayPass reports whether a term may go ahead of those held, any of which may be its guard.
func (r *router) mayPass(term *plan.Expr) bool {
	return !r.volatile && (len(r.held) == 0 || !term.CanFail())
}

// mayPassJoin is mayPass at a join. As in Spark, a join as such guards nothing, or else arithmetic in a
// WHERE clause could never reach a scan. But a held term guards those that read one of its columns.
func (r *router) mayPassJoin(term *plan.Expr) bool {
	return !r.volatile && (!term.CanFail() || !r.columns.touches(term))
}

// route returns the terms that can go below a node, and those that stay above it.
func route(terms []*plan.Expr, canGo func(*plan.Expr) bool) (below, above []*plan.Expr) {
	var r router
	for _, term := range terms {
		if !term.IsVolatile() && r.mayPass(term) && canGo(term) {
			below = append(below, term)
		} else {
			r.hold(term)
		}
	}
	return below, r.held
}

// push returns the rows of n that meet the terms, none of which is volatile.
func (o *optimizer) push(n plan.Node, terms []*plan.Expr) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		below, above := route(slices.Concat(termsOf(n.Condition), terms), func(*plan.Expr) bool { return true })
		return filter(o.push(n.Input, below), above)
	case *plan.Join:
		return o.pushIntoJoin(n, terms)
	case *plan.Union:
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			if len(terms) == 0 {
				return o.push(input, nil)
			}
			return o.push(input, o.substituted(terms, pairing(n.Columns, refsOf(input.Output()))))
		})
	}
	var below []*plan.Expr
	if len(terms) > 0 && !isVolatileNode(n) {
		open, values := o.opening(n)
		below, terms = route(terms, func(term *plan.Expr) bool {
			return open != nil && open(term) && size(values.apply(term)) <= size(term)+maxGrowth
		})
		below = o.substituted(below, values)
	}
	return filter(plan.MapInputs(n, func(input plan.Node) plan.Node { return o.push(input, below) }), terms)
}

// substituted returns the terms in other columns, simplified.
func (o *optimizer) substituted(terms []*plan.Expr, values substitution) []*plan.Expr {
	var result []*plan.Expr
	for _, term := range terms {
		if replaced := values.apply(term); replaced != term {
			result = append(result, termsOf(o.simplifyCondition(replaced))...)
		} else {
			result = append(result, term)
		}
	}
	return result
}

// opening says which terms may move from above n to below it, if any, and what they must read there.
func (o *optimizer) opening(n plan.Node) (open func(*plan.Expr) bool, values substitution) {
	var columns columnSet
	switch n := n.(type) {
	case *plan.Project:
		return func(*plan.Expr) bool { return true }, substitutionOf(n.Items)
	case *plan.Sort:
		columns = o.output(n)
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return nil, nil
		}
		columns, values = setOf(columnsOf(n.Keys)), substitutionOf(n.Keys)
	case *plan.Window:
		keys, _ := partition(n.Partition, isColumn)
		columns = readBy(keys...)
	case *plan.Generate: // it drops the rows that have no elements
		return func(term *plan.Expr) bool { return o.output(n.Input).covers(term) && (n.Outer || !term.CanFail()) }, nil
	case *plan.Expand:
		values = substitution{}
		for i, c := range n.Columns {
			if all(n.Rows, func(row []*plan.Expr) bool { return row[i].Equal(n.Rows[0][i]) }) {
				columns.add(c.ID)
				values[c.ID] = n.Rows[0][i]
			}
		}
	default:
		return nil, nil
	}
	return columns.covers, values
}

func (o *optimizer) pushIntoJoin(n *plan.Join, terms []*plan.Expr) plan.Node {
	for i, term := range terms {
		if filtering := o.filteringJoin(n, term); filtering != nil {
			return o.push(restore(filtering, n.Output()), slices.Concat(terms[:i], terms[i+1:]))
		}
	}
	own := termsOf(n.Condition)
	if n.Kind == plan.InnerJoin && !isVolatileNode(n) {
		own, terms = slices.Concat(own, terms), nil
	}
	var left, right []*plan.Expr
	var inside router
	for _, term := range own {
		free := n.Kind != plan.FullJoin && !term.IsVolatile() && inside.mayPassJoin(term)
		switch {
		case free && (n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin) && o.output(n.Left).covers(term):
			left = append(left, term)
		case free && o.output(n.Right).covers(term):
			right = append(right, term)
		default:
			inside.hold(term)
		}
	}
	above := router{volatile: inside.volatile}
	if n.Kind == plan.SemiJoin || n.Kind == plan.AntiJoin {
		above.columns = slices.Clone(inside.columns)
	}
	for _, term := range terms {
		if n.Kind != plan.FullJoin && above.mayPassJoin(term) && o.output(n.Left).covers(term) {
			left = append(left, term)
		} else {
			above.hold(term)
		}
	}
	join := changed(n, func(n *plan.Join) { n.Condition = conjunction(inside.held) })
	toLeft, toRight := o.acrossKeys(join, func(id plan.ColumnID) []*plan.Expr { return append(boundsIn(left, id), boundsIn(right, id)...) })
	join.Left, join.Right = o.push(n.Left, append(toLeft, left...)), o.push(n.Right, append(toRight, right...))
	return filter(join, above.held)
}

// filteringJoin returns a semi or an anti join, with n's columns, that has the rows of n that meet the
// term. It returns nil unless the term just asks whether a row has a match.
func (o *optimizer) filteringJoin(n *plan.Join, term *plan.Expr) plan.Node {
	as := func(kind plan.JoinKind, test *plan.Expr) plan.Node {
		condition := conjunction(termsOf(n.Condition), termsOf(test))
		join := &plan.Join{Kind: kind, Left: n.Left, Right: n.Right, Condition: condition, Build: n.Build}
		return extend(join, plan.Named{Column: n.Mark, Expr: plan.Bool(kind == plan.SemiJoin)})
	}
	isMark := func(e *plan.Expr) bool { return n.Kind == plan.MarkJoin && isColumn(e) && e.ID == n.Mark.ID }
	switch {
	case isMark(term):
		return as(plan.SemiJoin, n.Test)
	case term.IsCall("not") && isMark(term.Args[0]) && n.Test == nil:
		return as(plan.AntiJoin, nil)
	case term.IsCall("not") && isMark(term.Args[0]) && o.hasKey(n): // without a key, only a mark join can hash the test
		return as(plan.AntiJoin, coalesce(n.Test, plan.Bool(true)))
	case n.Kind == plan.LeftJoin && term.IsCall("isnull") && isColumn(term.Args[0]) &&
		o.output(n.Right).intersection(nullsRejected(n.Condition)).has(term.Args[0].ID):
		c := o.newCloner() // the right side's columns are now defined above the join
		anti := &plan.Join{Kind: plan.AntiJoin, Left: n.Left, Right: c.node(n.Right), Condition: c.expr(n.Condition), Build: n.Build}
		return extend(anti, nulls(n.Right.Output())...)
	default:
		return nil
	}
}
