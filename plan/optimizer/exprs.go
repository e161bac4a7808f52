package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// substitution says what to put in the place of some columns.
type substitution map[plan.ColumnID]*plan.Expr

// substitutionOf replaces the columns that the items compute by their expressions.
func substitutionOf(items []plan.Named) substitution {
	s := substitution{}
	for _, item := range items {
		if !item.IsPassed() {
			s[item.Column.ID] = item.Expr
		}
	}
	return s
}

// pairing replaces each column by the expression in its position.
func pairing(columns []plan.Column, exprs []*plan.Expr) substitution {
	s := make(substitution, len(columns))
	for i, c := range columns {
		s[c.ID] = exprs[i]
	}
	return s
}

func (s substitution) apply(e *plan.Expr) *plan.Expr {
	if len(s) == 0 {
		return e
	}
	if e.Kind != plan.ColumnExpr {
		return e.MapArgs(s.apply)
	}
	if replacement, ok := s[e.ID]; ok {
		return replacement
	}
	return e
}

// exprIndex numbers expressions, and gives equal ones the same number.
type exprIndex struct {
	exprs  []*plan.Expr
	byHash map[uint64][]int
}

// add returns e's number, and whether it is new.
func (x *exprIndex) add(e *plan.Expr) (number int, isNew bool) {
	hash := e.Hash()
	for _, i := range x.byHash[hash] {
		if x.exprs[i].Equal(e) {
			return i, false
		}
	}
	if x.byHash == nil {
		x.byHash = map[uint64][]int{}
	}
	x.byHash[hash] = append(x.byHash[hash], len(x.exprs))
	x.exprs = append(x.exprs, e)
	return len(x.exprs) - 1, true
}

// distinct returns the first of each set of equal expressions, and all that are volatile.
func distinct(exprs []*plan.Expr) []*plan.Expr {
	const fewEnoughToCompare = 8
	kept := make([]*plan.Expr, 0, len(exprs))
	var index exprIndex
	for _, e := range exprs {
		var isNew bool
		if len(exprs) <= fewEnoughToCompare {
			isNew = !slices.ContainsFunc(kept, e.Equal)
		} else {
			_, isNew = index.add(e)
		}
		if isNew || e.IsVolatile() {
			kept = append(kept, e)
		}
	}
	return kept
}

func isColumn(e *plan.Expr) bool  { return e.Kind == plan.ColumnExpr }
func isLiteral(e *plan.Expr) bool { return e.Kind == plan.LiteralExpr }
func isNull(e *plan.Expr) bool    { return isLiteral(e) && e.Value.IsNull(0) }

func isBool(e *plan.Expr, value bool) bool {
	return isLiteral(e) && e.Type == types.Boolean && !isNull(e) && vector.Values[bool](e.Value.Flat())[0] == value
}

// isConstant reports whether e has one value for the whole query.
func isConstant(e *plan.Expr) bool {
	return !e.Any(func(e *plan.Expr) bool { return isColumn(e) || e.Traits.Volatile })
}

// isMovable reports whether e may be evaluated anywhere, and any number of times.
func isMovable(e *plan.Expr) bool { return !e.CanFail() && !e.IsVolatile() }

func isEquality(e *plan.Expr) bool { return e.IsCall("=") || e.IsCall("<=>") }

// sides returns the operands of an equality between an expression over the given columns and one over
// others, in that order.
func sides(term *plan.Expr, columns columnSet) (own, other *plan.Expr, ok bool) {
	if !isEquality(term) {
		return nil, nil, false
	}
	own, other = term.Args[0], term.Args[1]
	if !columns.touches(own) {
		own, other = other, own
	}
	return own, other, columns.touches(own) && columns.covers(own) && !columns.touches(other) && !isConstant(other)
}

// size counts the nodes of e.
func size(e *plan.Expr) int {
	n := 1
	for _, arg := range e.Args {
		n += size(arg)
	}
	return n
}

// hasExpr reports whether test holds for any part of n's own expressions.
func hasExpr(n plan.Node, test func(*plan.Expr) bool) bool {
	found := false
	plan.EachExpr(n, func(e *plan.Expr) { found = found || e.Any(test) })
	return found
}

func isVolatileNode(n plan.Node) bool {
	return hasExpr(n, func(e *plan.Expr) bool { return e.Traits.Volatile })
}

// hasNode reports whether test holds for n or a node under it.
func hasNode(n plan.Node, test func(plan.Node) bool) bool {
	found := false
	plan.Walk(n, func(n plan.Node) { found = found || test(n) })
	return found
}

func is[T plan.Node](n plan.Node) bool {
	_, ok := n.(T)
	return ok
}

func exprsOf(items []plan.Named) []*plan.Expr {
	return mapped(items, func(item plan.Named) *plan.Expr { return item.Expr })
}

func columnsOf(items []plan.Named) []plan.Column {
	return mapped(items, func(item plan.Named) plan.Column { return item.Column })
}
