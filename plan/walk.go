package plan

import "slices"

// Inputs returns the nodes that n reads, in order. Subqueries in its expressions are not among them.
func Inputs(n Node) []Node {
	var inputs []Node
	MapInputs(n, func(input Node) Node {
		inputs = append(inputs, input)
		return input
	})
	return inputs
}

// MapInputs returns n with f applied to each of its inputs in order, or n itself if f changes none.
func MapInputs(n Node, f func(Node) Node) Node {
	switch n := n.(type) {
	case *Filter:
		return edit(n, func(c *Filter) bool { return set(&c.Input, f) })
	case *Project:
		return edit(n, func(c *Project) bool { return set(&c.Input, f) })
	case *Aggregate:
		return edit(n, func(c *Aggregate) bool { return set(&c.Input, f) })
	case *Expand:
		return edit(n, func(c *Expand) bool { return set(&c.Input, f) })
	case *Generate:
		return edit(n, func(c *Generate) bool { return set(&c.Input, f) })
	case *Window:
		return edit(n, func(c *Window) bool { return set(&c.Input, f) })
	case *Sort:
		return edit(n, func(c *Sort) bool { return set(&c.Input, f) })
	case *Limit:
		return edit(n, func(c *Limit) bool { return set(&c.Input, f) })
	case *Join:
		return edit(n, func(c *Join) bool { return either(set(&c.Left, f), set(&c.Right, f)) })
	case *With:
		return edit(n, func(c *With) bool { return either(set(&c.Definition, f), set(&c.Body, f)) })
	case *Recursive:
		return edit(n, func(c *Recursive) bool { return either(set(&c.Anchor, f), set(&c.Step, f)) })
	case *Union:
		return edit(n, func(c *Union) bool { return each(&c.Inputs, func(in *Node) bool { return set(in, f) }) })
	default:
		return n
	}
}

// MapExprs returns n with f applied to each of its own outermost expressions, or n itself if f changes none.
func MapExprs(n Node, f func(*Expr) *Expr) Node {
	m := exprMapper(f)
	switch n := n.(type) {
	case *Filter:
		return edit(n, func(c *Filter) bool { return m.one(&c.Condition) })
	case *Project:
		return edit(n, func(c *Project) bool { return each(&c.Items, m.named) })
	case *Aggregate:
		return edit(n, func(c *Aggregate) bool { return either(each(&c.Keys, m.named), each(&c.Calls, m.call)) })
	case *Expand:
		return edit(n, func(c *Expand) bool { return each(&c.Rows, m.list) })
	case *Generate:
		return edit(n, func(c *Generate) bool { return m.one(&c.Array) })
	case *Window:
		return edit(n, func(c *Window) bool {
			return either(m.list(&c.Partition), each(&c.Order, m.sortKey), each(&c.Calls, m.windowCall))
		})
	case *Sort:
		return edit(n, func(c *Sort) bool { return each(&c.Keys, m.sortKey) })
	case *Join:
		return edit(n, func(c *Join) bool { return either(m.one(&c.Condition), m.one(&c.Test)) })
	default:
		return n
	}
}

// EachExpr calls f with each of n's own outermost expressions.
func EachExpr(n Node, f func(*Expr)) {
	MapExprs(n, func(e *Expr) *Expr {
		f(e)
		return e
	})
}

// MapSubqueries returns n with f applied to the query of each subquery in its own expressions.
func MapSubqueries(n Node, f func(Node) Node) Node {
	var visit func(e *Expr) *Expr
	visit = func(e *Expr) *Expr {
		e = e.MapArgs(visit)
		if e.Query == nil {
			return e
		}
		return edit(e, func(c *Expr) bool { return set(&c.Query, f) })
	}
	return MapExprs(n, visit)
}

// Walk calls f with n and every node under it, those of subqueries included, parents first.
func Walk(n Node, f func(Node)) {
	var visit func(Node) Node
	visit = func(n Node) Node {
		f(n)
		return MapSubqueries(MapInputs(n, visit), visit)
	}
	visit(n)
}

// Defines returns the columns that n itself makes, as opposed to those that it passes on.
func Defines(n Node) []Column {
	switch n := n.(type) {
	case *Project:
		return computed(n.Items)
	case *Aggregate:
		return append(computed(n.Keys), n.Output()[len(n.Keys):]...)
	case *Window:
		columns := make([]Column, len(n.Calls))
		for i, call := range n.Calls {
			columns[i] = call.Column
		}
		return columns
	case *Generate:
		return n.Columns
	case *Join:
		if n.Kind == MarkJoin {
			return []Column{n.Mark}
		}
		return nil
	case *Filter, *Sort, *Limit, *With:
		return nil
	default:
		return n.Output()
	}
}

// IsPassed reports whether the item passes a column through under its own ID.
func (n Named) IsPassed() bool { return n.Expr.Kind == ColumnExpr && n.Expr.ID == n.Column.ID }

func computed(items []Named) []Column {
	var columns []Column
	for _, item := range items {
		if !item.IsPassed() {
			columns = append(columns, item.Column)
		}
	}
	return columns
}

// exprMapper applies a function to the expressions in parts of nodes. Each method reports a change.
type exprMapper func(*Expr) *Expr

func (m exprMapper) one(e **Expr) bool          { return *e != nil && set(e, m) }
func (m exprMapper) list(exprs *[]*Expr) bool   { return each(exprs, m.one) }
func (m exprMapper) named(item *Named) bool     { return m.one(&item.Expr) }
func (m exprMapper) sortKey(key *SortKey) bool  { return m.one(&key.Expr) }
func (m exprMapper) bound(b *Bound) bool        { return either(m.one(&b.Value), m.one(&b.Key)) }
func (m exprMapper) call(c *AggregateCall) bool { return either(m.list(&c.Args), m.one(&c.Filter)) }

func (m exprMapper) windowCall(c *WindowCall) bool {
	return either(m.call(&c.AggregateCall), m.bound(&c.Frame.Start), m.bound(&c.Frame.End))
}

// edit applies change to a copy of *p. It returns the copy if that reports a change, and otherwise p.
func edit[T any](p *T, change func(*T) bool) *T {
	draft := *p
	if !change(&draft) {
		return p
	}
	changed := draft
	return &changed
}

// each applies change to a copy of every element, and replaces *list by a new slice if any changed.
func each[T any](list *[]T, change func(*T) bool) bool {
	changed := false
	var draft T
	for i := range *list {
		if draft = (*list)[i]; change(&draft) {
			if !changed {
				*list, changed = slices.Clone(*list), true
			}
			(*list)[i] = draft
		}
	}
	return changed
}

func set[T comparable](p *T, f func(T) T) bool {
	old := *p
	*p = f(old)
	return *p != old
}

// either is an OR that evaluates all of its operands.
func either(changes ...bool) bool { return slices.Contains(changes, true) }
