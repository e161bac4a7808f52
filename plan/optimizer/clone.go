package optimizer

import "github.com/glintsql/glint/plan"

// clone returns a copy of n that defines new columns, so that both can be in one plan.
func (o *optimizer) clone(n plan.Node) plan.Node { return o.newCloner().node(n) }

// copyFor returns a copy of a definition that can take the place of one of its readers.
func (o *optimizer) copyFor(reader *plan.Shared, definition plan.Node) plan.Node {
	c := o.newCloner()
	input := c.node(definition)
	return renamed(input, mapped(reader.Sources, func(id plan.ColumnID) plan.Column { return c.columns[id] }), reader.Columns)
}

type cloner struct {
	*optimizer
	columns    map[plan.ColumnID]plan.Column
	recursions map[plan.SharedID]plan.SharedID
}

func (o *optimizer) newCloner() *cloner {
	return &cloner{o, map[plan.ColumnID]plan.Column{}, map[plan.SharedID]plan.SharedID{}}
}

func (c *cloner) node(n plan.Node) plan.Node {
	for _, column := range plan.Defines(n) {
		c.columns[column.ID] = c.IDs.Column(column.Name, column.Type)
	}
	if recursive, ok := n.(*plan.Recursive); ok {
		c.recursions[recursive.ID] = c.IDs.Shared()
	}
	switch n := plan.MapExprs(plan.MapInputs(n, c.node), c.expr).(type) {
	case *plan.Scan:
		return changed(n, func(n *plan.Scan) { n.Columns = mapped(n.Columns, c.column) })
	case *plan.Values:
		return changed(n, func(n *plan.Values) { n.Columns = mapped(n.Columns, c.column) })
	case *plan.Expand:
		return changed(n, func(n *plan.Expand) { n.Columns = mapped(n.Columns, c.column) })
	case *plan.Generate:
		return changed(n, func(n *plan.Generate) { n.Columns = mapped(n.Columns, c.column) })
	case *plan.Union:
		return changed(n, func(n *plan.Union) { n.Columns = mapped(n.Columns, c.column) })
	case *plan.Recursive:
		return changed(n, func(n *plan.Recursive) { n.ID, n.Columns = c.recursions[n.ID], mapped(n.Columns, c.column) })
	case *plan.Project:
		return changed(n, func(n *plan.Project) { n.Items = mapped(n.Items, c.item) })
	case *plan.Aggregate:
		return changed(n, func(n *plan.Aggregate) { n.Keys, n.Calls = mapped(n.Keys, c.item), mapped(n.Calls, c.aggregateCall) })
	case *plan.Window:
		return changed(n, func(n *plan.Window) { n.Calls = mapped(n.Calls, c.windowCall) })
	case *plan.Join:
		return changed(n, func(n *plan.Join) { n.Mark = c.column(n.Mark) })
	case *plan.Shared:
		return changed(n, c.reader)
	default:
		return n
	}
}

func (c *cloner) reader(n *plan.Shared) {
	n.Columns = mapped(n.Columns, c.column)
	if id, ok := c.recursions[n.ID]; ok {
		n.ID, n.Sources = id, mapped(n.Sources, func(id plan.ColumnID) plan.ColumnID { return c.columns[id].ID })
	}
}

func (c *cloner) column(column plan.Column) plan.Column {
	if copied, ok := c.columns[column.ID]; ok {
		column.ID = copied.ID
	}
	return column
}

func (c *cloner) item(item plan.Named) plan.Named {
	item.Column = c.column(item.Column)
	return item
}

func (c *cloner) aggregateCall(call plan.AggregateCall) plan.AggregateCall {
	call.Column = c.column(call.Column)
	return call
}

func (c *cloner) windowCall(call plan.WindowCall) plan.WindowCall {
	call.Column = c.column(call.Column)
	return call
}

func (c *cloner) expr(e *plan.Expr) *plan.Expr {
	switch e = e.MapArgs(c.expr); {
	case isColumn(e):
		return c.column(columnOf(e)).Ref()
	case e.Query != nil && !c.isLifted(e.Query):
		return changed(e, func(e *plan.Expr) { e.Query = c.node(e.Query) })
	default:
		return e
	}
}

// changed returns a copy of *p with a change made to it.
func changed[T any](p *T, change func(*T)) *T {
	c := *p
	change(&c)
	return &c
}
