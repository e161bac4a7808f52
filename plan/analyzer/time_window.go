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

// timeWindow is the one call of window or session_window that a SELECT may have. It drops and repeats
// rows, so it is computed on the SELECT's input, and the call stands for the column that results.
type timeWindow struct {
	call   *plan.Expr
	column plan.Column
	// rows is the input with each row's own window in the column own. No session is merged yet.
	rows plan.Node
	own  plan.Column
}

func isTimeWindow(name string) bool { return name == "window" || name == "session_window" }

// findTimeWindow returns the first call of window or session_window in exprs, or nil.
func (a *analyzer) findTimeWindow(exprs []ast.Expr) (found *ast.Call) {
	for _, e := range exprs {
		ast.Walk(e, func(e ast.Expr) bool {
			if c, ok := e.(*ast.Call); ok && found == nil && isTimeWindow(c.Name) && a.Functions[c.Name] == nil {
				found = c
			}
			return found == nil
		})
	}
	return found
}

// windowInput adds to the input of s the time window that exprs call for, if any, and returns the call.
func (a *analyzer) windowInput(s *scope, exprs ...ast.Expr) *ast.Call {
	c := a.findTimeWindow(exprs)
	if c == nil || s.timeWindow != nil {
		return c
	}
	call := a.boundTimeWindow(c, s)
	rows, value := s.input.node, call
	if c.Name == "window" {
		rows, value = a.slide(rows, call)
	}
	own := a.define(c.Name, value)
	rows = &plan.Filter{Input: extend(rows, own), Condition: a.call("isnotnull", c.Pos, own.Column.Ref())}
	final := a.define(c.Name, own.Column.Ref())
	s.timeWindow = &timeWindow{call: call, column: final.Column, rows: rows, own: own.Column}
	s.input.node = extend(rows, final)
	return c
}

// windowSelect is windowInput for the clauses after WHERE. A window in GROUP BY gets its function's name.
func (a *analyzer) windowSelect(sel *ast.Select, s *scope) {
	if sel.GroupBy != nil {
		if c := a.windowInput(s, sel.GroupBy.Keys...); c != nil && len(s.input.named(c.Name)) == 0 {
			s.input.attrs = append(slices.Clip(s.input.attrs), attribute{Column: s.timeWindow.column})
		}
	}
	a.windowInput(s, sel.Items...)
}

// boundTimeWindow binds the call without folding it. A window of windows takes their last instants.
func (a *analyzer) boundTimeWindow(c *ast.Call, s *scope) *plan.Expr {
	args := a.exprs(c.Args, &scope{outer: s.outer, input: s.input})
	if len(args) > 0 && args[0].Type.Kind() == types.StructKind {
		args[0] = a.call("window_time", c.Pos, args[0])
	}
	call, err := a.Context.Bind(&function.Call{Name: c.Name, Args: plan.FunctionArgs(args)}, args)
	check(err, c.Pos)
	call.Pos = a.position(c.Pos)
	return call
}

// timeWindowCall resolves a call of window or session_window to its column.
func (a *analyzer) timeWindowCall(c *ast.Call, s *scope) *plan.Expr {
	if s.timeWindow == nil {
		fail(sqlerr.UnsupportedFeature, c.Pos, "%s is allowed only in a select list, WHERE or GROUP BY", quote(c.Name))
	}
	if c.Name == "session_window" && s.clause == whereClause {
		fail(sqlerr.UnsupportedFeature, c.Pos, "WHERE cannot contain `session_window`; use HAVING")
	}
	if !a.boundTimeWindow(c, s).Equal(s.timeWindow.call) {
		fail(sqlerr.UnsupportedFeature, c.Pos, "a SELECT can have only one time window")
	}
	return s.timeWindow.column.Ref()
}

// slide repeats each row for every window that may hold it. The expression is that window, or NULL.
func (a *analyzer) slide(rows plan.Node, latest *plan.Expr) (plan.Node, *plan.Expr) {
	time, pos := latest.Args[0], latest.Pos
	anyTime := plan.Literal(vector.Of(time.Type, int64(0)))
	shifts := a.call("window_shifts", pos, append([]*plan.Expr{anyTime}, latest.Args[1:]...)...)
	if a.constant(shifts).Spans()[0].Len == 1 {
		return rows, latest
	}
	window, at, shift := a.define("window", latest), a.define("time", time), a.newColumn("shift", types.BigInt)
	rows = &plan.Generate{Input: extend(rows, window, at), Array: shifts, Columns: []plan.Column{shift}}
	return rows, a.call("earlier_window", pos, window.Column.Ref(), at.Column.Ref(), shift.Ref())
}

// mergeSessions gives the rows of a SELECT that aggregates their whole sessions. Among the rows that
// agree on the other keys, in order of time, one starts a session if all before it have ended.
func (a *analyzer) mergeSessions(b *block, w *timeWindow) {
	if w == nil || w.call.Name != "session_window" || b.grouping == nil {
		return
	}
	pos := w.call.Pos
	if b.grouping.sets != nil {
		fail(sqlerr.UnsupportedFeature, pos, "`session_window` cannot be used with grouping sets")
	}
	var keys []*plan.Expr
	for _, key := range b.grouping.keys {
		if !(columnSet{w.column.ID: true}).readBy(key.Expr) {
			keys = append(keys, key.Expr)
		}
	}
	rows := w.rows
	latest := func(of *plan.Expr, partition []*plan.Expr, order []plan.SortKey, frame plan.Frame) *plan.Expr {
		call := plan.AggregateCall{Column: a.newColumn("max", of.Type), Name: "max", Args: []*plan.Expr{of}}
		rows = &plan.Window{Input: rows, Partition: partition, Order: order, Calls: []plan.WindowCall{{AggregateCall: call, Frame: frame}}}
		return call.Column.Ref()
	}
	start, end := a.fieldAt(w.own.Ref(), 0, pos), a.fieldAt(w.own.Ref(), 1, pos)
	byTime := []plan.SortKey{{Expr: start}}
	earlierEnd := latest(end, keys, byTime, plan.Frame{End: plan.Bound{Kind: plan.Offset, Rows: -1}})
	opening := a.ifExpr([]*plan.Expr{a.call("<=", pos, start, earlierEnd), plan.Null(start.Type), start}, pos)
	start = latest(opening, keys, byTime, plan.Frame{Range: true, End: plan.Bound{Kind: plan.CurrentRow}})
	end = latest(end, append(slices.Clip(keys), start), nil, plan.Frame{})
	session := a.structOf([]member{{name: "start", value: start}, {name: "end", value: end}}, pos)
	b.node = extend(rows, plan.Named{Column: w.column, Expr: session})
}
