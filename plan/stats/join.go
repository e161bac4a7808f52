package stats

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// The shares of left rows that are guessed to get through a semi or anti join.
const (
	passesResidual = 0.7
	fewestAntiRows = 0.25
)

// Key is a pair of columns that a join finds equal.
type Key struct{ Left, Right Column }

// Matches estimates the share of all pairs of rows that agree on the keys.
func Matches(keys []Key) float64 {
	share := 1.0
	// Beside a real key, the result of an aggregate picks a row of the group, such as the one with the least price.
	if plain := slices.DeleteFunc(slices.Clone(keys), Key.isAggregated); 0 < len(plain) && len(plain) < len(keys) {
		share, keys = passesUnknownTest, plain
	}
	for i, key := range keys {
		sameOrigins := func(k Key) bool {
			return k.Left.origin.node == key.Left.origin.node && k.Right.origin.node == key.Right.origin.node
		}
		if slices.ContainsFunc(keys[:i], sameOrigins) {
			continue
		}
		// Several columns between two tables are one foreign key, with a value for each row of the smaller.
		product, widest := 1.0, 1.0
		for _, k := range keys[i:] {
			if sameOrigins(k) {
				values := k.values()
				product, widest = product*values, max(widest, values)
			}
		}
		share /= max(min(product, key.Left.origin.rows, key.Right.origin.rows), widest)
	}
	return share
}

// Referring returns c given that it is equated with another column. If nothing is known of c and the
// other's table is the smaller, c is taken for a foreign key into it.
func (c Column) Referring(to Column) Column {
	if c.counted || c.span.known {
		return c
	}
	return c.limited(to.origin.rows)
}

func (k Key) isAggregated() bool { return k.Left.aggregated || k.Right.aggregated }

// values estimates the number of values that the two sides draw from.
func (k Key) values() float64 {
	narrow, wide := k.Left, k.Right
	if narrow.Domain > wide.Domain {
		narrow, wide = wide, narrow
	}
	overlap := 1.0 // the part of the wide side's range that the narrow side covers
	if narrow.span.known && wide.span.known && 0 < narrow.span.width() && narrow.span.width() < wide.span.width() {
		overlap = narrow.span.width() / wide.span.width()
	}
	values := wide.Domain
	if !wide.counted && wide.origin.rows > narrow.origin.rows {
		values = min(values, narrow.Domain/overlap) // the larger table refers to the smaller
	}
	// A table such as a calendar has far more keys than are in use. The few that a query picks are in use.
	if used := max(values*overlap, narrow.Domain); wide.Distinct <= 2*used {
		return min(values, max(used, wide.Distinct))
	}
	return values
}

func (e *Estimator) countJoin(n *plan.Join, out *estimate) float64 {
	left, right := e.Rows(n.Left), e.Rows(n.Right)
	if n.Kind == plan.SingleJoin || n.Kind == plan.MarkJoin {
		return left
	}
	s := e.scope(n.Left, n.Right)
	keys, residual := s.joinKeys(n)
	if n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin {
		out.narrowed = s.narrowed
	}
	pairs := left * right * Matches(keys) * residual
	switch n.Kind {
	case plan.SemiJoin:
		return left * matchedShare(keys, right, residual)
	case plan.AntiJoin:
		return left * max(1-matchedShare(keys, right, residual), fewestAntiRows)
	case plan.LeftJoin:
		return max(pairs, left)
	case plan.FullJoin:
		return max(pairs, left, right)
	default:
		return pairs
	}
}

// matchedShare estimates the share of left rows that have a match.
func matchedShare(keys []Key, rightRows, residual float64) float64 {
	columns := make([]Column, len(keys))
	for i, key := range keys {
		columns[i] = key.Right
	}
	share := min(combinations(columns, rightRows)*Matches(keys), 1)
	if residual < 1 {
		share *= passesResidual
	}
	return share
}

// joinKeys returns the equalities of n's condition and the selectivity of its other terms. It narrows
// each key to the values that both sides have.
func (s *scope) joinKeys(n *plan.Join) (keys []Key, residual float64) {
	residual = 1
	if n.Condition == nil {
		return nil, residual
	}
	reads := func(side plan.Node, x *plan.Expr) bool {
		ids := x.Columns()
		return len(ids) > 0 && !slices.ContainsFunc(ids, func(id plan.ColumnID) bool { return s.Estimator.column(side, id) == nil })
	}
	for _, term := range n.Condition.Terms(plan.AndExpr) {
		if term.IsCall("=") || term.IsCall("<=>") {
			a, b := bare(term.Args[0]), bare(term.Args[1])
			if !reads(n.Left, a) {
				a, b = b, a
			}
			if reads(n.Left, a) && reads(n.Right, b) {
				key := Key{s.Values(n.Left, a), s.Values(n.Right, b)}
				keys = append(keys, key)
				s.intersect(a, key.Left, key.Right)
				s.intersect(b, key.Right, key.Left)
				continue
			}
		}
		residual *= s.branch().selectivity(term)
	}
	return keys, residual
}

func (s *scope) intersect(x *plan.Expr, own, other Column) {
	if x.Kind != plan.ColumnExpr {
		return
	}
	if other.Domain < own.Domain {
		own.Domain, own.span, own.counted = other.Domain, other.span, other.counted
	}
	own.Distinct, own.nulls = min(own.Distinct, other.Distinct), 0
	s.narrow(x.ID, own)
}
