package plan

import (
	"fmt"
	"slices"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Validate checks what every step may assume of a plan: each column is defined once and read only
// where it is in scope, under its own type; conditions are boolean; and the parts of a node line up.
// A violation is a bug in whatever built the plan.
func Validate(n Node) error {
	v := validator{defined: map[ColumnID]bool{}, shared: map[SharedID]*scope{}, queries: map[Node]bool{}}
	v.node(n, nil)
	return v.err
}

type validator struct {
	defined map[ColumnID]bool
	shared  map[SharedID]*scope // the enclosing definitions
	queries map[Node]bool       // one subquery may appear in several expressions
	err     error
}

// scope is the columns that an expression may read.
type scope struct {
	columns map[ColumnID]types.Type
	outer   *scope
}

func newScope(outer *scope, columns []Column) *scope {
	s := &scope{make(map[ColumnID]types.Type, len(columns)), outer}
	for _, c := range columns {
		s.columns[c.ID] = c.Type
	}
	return s
}

func (s *scope) has(id ColumnID, t types.Type) bool {
	return s != nil && (s.columns[id] == t || s.outer.has(id, t))
}

func (v *validator) check(ok bool, n Node, format string, args ...any) {
	if !ok && v.err == nil {
		v.err = sqlerr.Internal.New("invalid plan: %s, in %s", fmt.Sprintf(format, args...), Describe(n))
	}
}

func (v *validator) node(n Node, outer *scope) {
	var visible []Column
	for i, input := range Inputs(n) {
		leave := func() {}
		inner := outer
		if i == 1 {
			inner, leave = v.enterSecondInput(n, outer)
		}
		v.node(input, inner)
		leave()
		visible = append(visible, input.Output()...)
	}
	s := newScope(outer, visible)
	EachExpr(n, func(e *Expr) { v.expr(n, e, s) })
	for _, c := range Defines(n) {
		v.check(!v.defined[c.ID], n, "%s is defined twice", c)
		v.defined[c.ID] = true
	}
	v.shape(n)
}

// enterSecondInput returns the scope of n's second input, which may depend on the first.
func (v *validator) enterSecondInput(n Node, outer *scope) (inner *scope, leave func()) {
	share := func(id SharedID, columns []Column) (*scope, func()) {
		v.shared[id] = newScope(nil, columns)
		return outer, func() { delete(v.shared, id) }
	}
	switch n := n.(type) {
	case *With:
		return share(n.ID, n.Definition.Output())
	case *Recursive:
		return share(n.ID, n.Columns)
	case *Join:
		if n.Lateral {
			outer = newScope(outer, n.Left.Output())
		}
	}
	return outer, func() {}
}

func (v *validator) expr(n Node, e *Expr, s *scope) {
	switch e.Kind {
	case ColumnExpr:
		v.check(s.has(e.ID, e.Type), n, "%s of type %s is not in scope", e, e.Type)
	case LambdaExpr:
		s = newScope(s, nil)
		for _, param := range e.Args[1:] {
			s.columns[param.ID] = param.Type
		}
	case AndExpr, OrExpr:
		v.conditions(n, e.Args...)
	}
	if e.Query != nil && !v.queries[e.Query] {
		v.queries[e.Query] = true
		v.node(e.Query, s)
	}
	for _, arg := range e.Args {
		v.expr(n, arg, s)
	}
}

func (v *validator) conditions(n Node, conditions ...*Expr) {
	for _, e := range conditions {
		v.check(e == nil || e.Type == types.Boolean, n, "%s is not boolean", e)
	}
}

func (v *validator) shape(n Node) {
	switch n := n.(type) {
	case *Scan:
		v.check(len(n.Columns) == len(n.Ordinals), n, "ordinals do not match")
	case *Values:
		v.check(len(n.Columns) == len(n.Data), n, "data does not match")
	case *Filter:
		v.conditions(n, n.Condition)
	case *Join:
		v.conditions(n, n.Condition, n.Test)
	case *Project:
		v.items(n, n.Items)
	case *Aggregate:
		v.items(n, n.Keys)
	case *Expand:
		for _, row := range n.Rows {
			v.check(slices.EqualFunc(row, n.Columns, func(e *Expr, c Column) bool { return e.Type == c.Type }), n, "a row does not match")
		}
	case *Union, *Recursive:
		for _, input := range Inputs(n) {
			v.check(slices.EqualFunc(input.Output(), n.Output(), func(a, b Column) bool { return a.Type == b.Type }), n, "an input does not match")
		}
	case *Shared:
		definition := v.shared[n.ID]
		ok := slices.EqualFunc(n.Sources, n.Columns, func(id ColumnID, c Column) bool { return definition.has(id, c.Type) })
		v.check(ok && definition != nil, n, "no enclosing definition has these columns")
	}
}

func (v *validator) items(n Node, items []Named) {
	for _, item := range items {
		v.check(item.Column.Type == item.Expr.Type, n, "%s has the wrong type", item.Column)
	}
}
