package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// rowsSoFar is the one frame that the ranking functions take.
var rowsSoFar = plan.Frame{End: plan.Bound{Kind: plan.CurrentRow}}

// windowCall records a call with OVER in its SELECT, and returns its column.
func (a *analyzer) windowCall(f *function.Function, c *ast.Call, s *scope) *plan.Expr {
	switch {
	case f.Aggregate == nil && f.Window == nil:
		refuseClauses(c)
	case s.clause == aggregateFilter:
		fail(sqlerr.InvalidAggregateFilter, c.Pos, "FILTER cannot contain a window function")
	case s.block == nil, s.inAggregate, s.clause == havingClause:
		fail(sqlerr.UnsupportedExprForOperator, c.Pos, "a window function is not allowed here; use a subquery")
	case c.Distinct:
		fail(sqlerr.DistinctWindowFunctionUnsupported, c.Pos, "a window function cannot have DISTINCT")
	case c.Filter != nil:
		fail(sqlerr.UnsupportedFeature, c.Pos, "a window function cannot have FILTER")
	}
	inner := s.with(func(s *scope) { s.inWindow = true })
	w := &plan.Window{Partition: a.exprs(c.Over.PartitionBy, inner)}
	for _, e := range w.Partition {
		requireOrderable(e, sqlerr.ExpressionTypeIsNotOrderable, c.Pos)
	}
	for _, k := range c.Over.OrderBy {
		key := requireOrderable(a.expr(k.Expr, inner), sqlerr.DatatypeMismatch, k.Expr.Position())
		w.Order = append(w.Order, plan.SortKey{Expr: key, Order: orderOf(k)})
	}
	call := plan.WindowCall{AggregateCall: a.boundCall(f, c, inner), Frame: a.frame(c, w.Order, inner)}
	if f.Aggregate == nil && c.Over.Frame != nil {
		a.checkOwnFrame(f, c, call)
	}
	w.Calls = []plan.WindowCall{call}
	s.block.addWindow(w)
	return call.Column.Ref()
}

// checkOwnFrame refuses a stated frame that the function would not keep to.
func (a *analyzer) checkOwnFrame(f *function.Function, c *ast.Call, call plan.WindowCall) {
	bound, err := f.Window(a.Context.FunctionCall(call.AggregateCall))
	check(err, c.Pos)
	own := rowsSoFar
	own.Range = f.Name == "cume_dist"
	if !bound.UsesFrame && (call.Frame != own || f.Name == "lag" || f.Name == "lead") {
		fail(sqlerr.UnsupportedFeature, c.Pos, "%s does not take this window frame", quote(c.Name))
	}
}

// addWindow joins the one call of w to an earlier window with the same partitioning and order, if it can.
func (b *block) addWindow(w *plan.Window) {
	nested := false
	plan.EachExpr(w, func(e *plan.Expr) { nested = nested || b.uses(e, fromWindow) })
	b.origins[w.Calls[0].Column.ID] = fromWindow
	sameKey := func(x, y plan.SortKey) bool { return x.Order == y.Order && x.Expr.Equal(y.Expr) }
	for _, other := range b.windows {
		if !nested && slices.EqualFunc(w.Partition, other.Partition, (*plan.Expr).Equal) && slices.EqualFunc(w.Order, other.Order, sameKey) {
			other.Calls = append(other.Calls, w.Calls...)
			return
		}
	}
	b.windows = append(b.windows, w)
}

func (a *analyzer) frame(c *ast.Call, order []plan.SortKey, s *scope) plan.Frame {
	f := c.Over.Frame
	switch {
	case f == nil && len(order) == 0:
		return plan.Frame{}
	case f == nil:
		return plan.Frame{Range: true, End: plan.Bound{Kind: plan.CurrentRow}}
	case f.Start.Kind == ast.UnboundedFollowing || f.End.Kind == ast.UnboundedPreceding:
		fail(sqlerr.DatatypeMismatch, c.Pos, "the window frame ends before it starts")
	case f.Range && len(order) == 0 && (f.Start.Kind != ast.UnboundedPreceding || f.End.Kind != ast.UnboundedFollowing):
		fail(sqlerr.DatatypeMismatch, c.Pos, "a RANGE frame needs an ORDER BY")
	}
	start, from := a.bound(f.Start, f.Range, order, s)
	end, to := a.bound(f.End, f.Range, order, s)
	if from != nil && to != nil {
		if from.Type() != to.Type() && from.Type().Kind() != to.Type().Kind() {
			fail(sqlerr.DatatypeMismatch, c.Pos, "the bounds of the window frame are of different types: %s and %s", from.Type(), to.Type())
		}
		if from.Type().IsOrderable() && a.display(a.call(">", c.Pos, plan.Literal(from), plan.Literal(to))) == "true" {
			fail(sqlerr.DatatypeMismatch, c.Pos, "the window frame ends before it starts")
		}
	}
	return plan.Frame{Range: f.Range, Start: start, End: end}
}

// bound also returns the bound's offset, negative for PRECEDING, if it has one.
func (a *analyzer) bound(b ast.Bound, byValue bool, order []plan.SortKey, s *scope) (plan.Bound, *vector.Vector) {
	if b.Offset == nil {
		if b.Kind == ast.CurrentRow {
			return plan.Bound{Kind: plan.CurrentRow}, nil
		}
		return plan.Bound{}, nil
	}
	pos := b.Offset.Position()
	offset := a.expr(b.Offset, s)
	if value := a.constant(offset); value == nil || value.IsNull(0) {
		fail(sqlerr.DatatypeMismatch, pos, "the offset of a window frame must be a constant that is not NULL")
	}
	if byValue {
		offset = a.rangeOffset(offset, order, pos)
	} else if offset.Type != types.Int {
		fail(sqlerr.DatatypeMismatch, pos, "the offset of a ROWS frame must be int, not %s", offset.Type)
	}
	signed := offset
	if b.Kind == ast.Preceding {
		signed = a.call("negative", pos, offset)
	}
	value := a.constant(signed)
	if !byValue {
		return plan.Bound{Kind: plan.Offset, Rows: value.Int64(0)}, value
	}
	operator := "+"
	if (b.Kind == ast.Preceding) != order[0].Descending {
		operator = "-"
	}
	moved := a.call(operator, pos, order[0].Expr, offset)
	return plan.Bound{Kind: plan.Offset, Value: moved, Key: a.cast(order[0].Expr, moved.Type, pos)}, value
}

// rangeOffset returns an offset in the type that moves the window's one order key.
func (a *analyzer) rangeOffset(offset *plan.Expr, order []plan.SortKey, pos sqlerr.Pos) *plan.Expr {
	if len(order) != 1 {
		fail(sqlerr.DatatypeMismatch, pos, "a RANGE frame with an offset needs exactly one ORDER BY key")
	}
	key, t := order[0].Expr.Type, offset.Type
	switch {
	case order[0].Expr.IsVolatile():
		fail(sqlerr.UnsupportedFeature, pos, "a RANGE frame with an offset cannot be ordered by a random value")
	case key.IsNumeric() && !t.IsNested(), key.IsInterval() && key.Kind() == t.Kind():
		return a.cast(offset, key, pos)
	case key == types.Date && (t == types.Int || t.Kind() == types.YearMonthKind || t == types.Interval(types.Day, types.Day)):
	case key != types.Date && key.IsDatetime() && t.IsInterval():
	default:
		fail(sqlerr.DatatypeMismatch, pos, "a RANGE frame cannot move a key of type %s by an offset of type %s", key, t)
	}
	return offset
}
