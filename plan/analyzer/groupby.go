package analyzer

import (
	"cmp"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

const fingerprintDepth = 4

// grouping is the GROUP BY clause of a SELECT that aggregates.
type grouping struct {
	// keys are distinct. Each is an expression over the input and its column in the aggregate's output.
	keys []plan.Named
	// byColumn indexes the keys that are plain columns, and computed the others by their fingerprints.
	byColumn map[plan.ColumnID]int
	computed map[uint64][]int
	// chains lists the keys that can be part of a longer chain.
	chains []int
	// input has the columns that the aggregate reads, which nothing above it can.
	input columnSet
	// shadows is set if an alias in the select list is also the name of an input column.
	shadows bool
	// sets, unless nil, has the keys in each grouping set; id is then the column of grouping_id.
	sets [][]int
	id   plan.Column
}

func (g *grouping) isKey(id plan.ColumnID) bool {
	_, ok := g.byColumn[id]
	return ok
}

// keyOf returns the index of the key that e computes, or -1. A constant is a key only if it is the
// very select item that GROUP BY refers to.
func (g *grouping) keyOf(e *plan.Expr) int {
	if i, ok := g.byColumn[e.ID]; ok && e.Kind == plan.ColumnExpr {
		return i
	}
	if len(g.computed) == 0 {
		return -1
	}
	for _, i := range g.computed[fingerprint(e, fingerprintDepth)] {
		if key := g.keys[i].Expr; key == e || e.Kind != plan.LiteralExpr && equivalent(key, e) {
			return i
		}
	}
	return -1
}

// ungrouped is the class of error for a select item that is neither a key nor an aggregate.
func (g *grouping) ungrouped() sqlerr.Class {
	if g == nil || len(g.keys) == 0 {
		return sqlerr.MissingGroupBy
	}
	return sqlerr.MissingAggregation
}

// groupBy settles the keys, of which there are none if clause is nil, and restates the select list over them.
func (a *analyzer) groupBy(clause *ast.GroupBy, s *scope) {
	b := s.block
	g := &grouping{byColumn: map[plan.ColumnID]int{}, computed: map[uint64][]int{}, input: setOf(b.node.Output())}
	class := sqlerr.MissingAggregation
	switch {
	case clause == nil:
		class = g.ungrouped()
	case clause.All && len(s.input.named("all"))+len(b.aliases.named("all")) == 0:
		a.groupByAll(b, g)
		if len(g.keys) == 0 {
			class = sqlerr.UnresolvedAllInGroupBy
		}
	default:
		a.groupByKeys(clause, g, s)
	}
	g.shadows = slices.ContainsFunc(b.aliases.attrs, func(at attribute) bool { return len(s.input.named(at.Name)) > 0 })
	b.grouping = g
	for i := range b.items {
		item := &b.items[i]
		item.Expr = a.overGroups(b, item.Expr, class, item.pos)
		if b.isPending(item.Column) {
			b.pending[item.Column.ID] = item.Named
		} else {
			item.Column.ID = item.Expr.ID
			b.outputs.attrs[i].ID = item.Expr.ID
		}
	}
}

// groupByAll makes a key of each select item that has no aggregate or window function.
func (a *analyzer) groupByAll(b *block, g *grouping) {
	for _, item := range b.items {
		if !b.uses(item.Expr, fromAggregate) && !b.uses(item.Expr, fromWindow) && !b.uses(item.Expr, fromItem) {
			a.addKey(b, g, item.Expr, item.pos)
		}
	}
}

func (a *analyzer) groupByKeys(clause *ast.GroupBy, g *grouping, s *scope) {
	b := s.block
	if clause.Sets != nil {
		g.sets, g.id = make([][]int, len(clause.Sets)), a.newColumn("grouping_id", types.BigInt)
	}
	indexes := make([]int, len(clause.Keys))
	for i, key := range clause.Keys {
		var e *plan.Expr
		class := sqlerr.GroupByAggregate
		if item, ok := ordinal(key, len(b.items), sqlerr.GroupByPosOutOfRange); ok {
			e, class = b.items[item].Expr, sqlerr.GroupByPosAggregate
		} else {
			e = a.expr(key, s)
		}
		if b.uses(e, fromAggregate) {
			fail(class, key.Position(), "GROUP BY cannot refer to an aggregate")
		}
		indexes[i] = a.addKey(b, g, e, key.Position())
	}
	for i, set := range clause.Sets {
		for _, key := range set {
			g.sets[i] = append(g.sets[i], indexes[key])
		}
	}
	if g.sets != nil && len(g.keys) > maxGroupingKeys {
		fail(sqlerr.GroupingSizeLimitExceeded, clause.Keys[0].Position(), "grouping sets can have at most %d keys", maxGroupingKeys)
	}
}

// addKey returns the index of the key that computes e, which it adds if there is none.
func (a *analyzer) addKey(b *block, g *grouping, e *plan.Expr, pos sqlerr.Pos) int {
	switch {
	case b.uses(e, fromWindow), b.uses(e, fromGenerator):
		fail(sqlerr.UnsupportedExprForOperator, pos, "a window function or a generator cannot be a key of GROUP BY")
	case b.uses(e, fromItem):
		fail(sqlerr.UnsupportedFeature, pos, "a key of GROUP BY cannot be an item that uses another item's alias")
	case e.Any(isGroupingCall):
		refuseGroupingCall(pos)
	}
	if i := g.keyOf(e); i >= 0 {
		return i
	}
	i := len(g.keys)
	key := plan.Named{Column: plan.Column{ID: e.ID, Name: e.Name, Type: e.Type}, Expr: e}
	if e.Kind == plan.ColumnExpr {
		g.byColumn[e.ID] = i
	} else {
		hash := fingerprint(e, fingerprintDepth)
		key.Column.Name, g.computed[hash] = "key", append(g.computed[hash], i)
	}
	if isChain(e) {
		g.chains = append(g.chains, i)
	}
	if e.Kind != plan.ColumnExpr || !g.input[e.ID] || g.sets != nil {
		key = a.define(key.Column.Name, e)
		g.byColumn[key.Column.ID], b.origins[key.Column.ID] = i, fromKey
	}
	g.keys = append(g.keys, key)
	return i
}

// shadowedKey returns the key of GROUP BY that a part of HAVING repeats, where an alias could
// otherwise give its names another meaning, as in SELECT n + 1 AS n ... GROUP BY n + 1 HAVING n + 1 > 5.
func (a *analyzer) shadowedKey(e ast.Expr, s *scope) *plan.Expr {
	if s.clause != havingClause || s.inAggregate || s.inLambda {
		return nil
	}
	g := s.block.grouping
	plain := g.shadows && len(g.computed) > 0
	if plain {
		ast.Walk(e, func(e ast.Expr) bool {
			_, isSubquery := e.(*ast.Subquery)
			plain = plain && !isSubquery
			return plain
		})
	}
	if !plain {
		return nil
	}
	overInput, err := attempt(func() *plan.Expr { return a.expr(e, &scope{outer: s.outer, input: s.input}) })
	if err != nil || g.keyOf(overInput) < 0 {
		return nil
	}
	return overInput
}

// overGroups restates e in terms of the aggregate's output, if the block aggregates.
func (a *analyzer) overGroups(b *block, e *plan.Expr, ungrouped sqlerr.Class, pos sqlerr.Pos) *plan.Expr {
	g := b.grouping
	if g == nil {
		return e
	}
	return replace(e, func(e *plan.Expr) *plan.Expr {
		if isGroupingCall(e) {
			return a.groupingValue(b, e)
		}
		if i := g.keyOf(e); i >= 0 {
			return g.keys[i].Column.Ref()
		}
		for _, i := range g.chains {
			if key, at := g.keys[i], findRun(e, g.keys[i].Expr); at >= 0 {
				shorter := *e
				shorter.Args = slices.Replace(slices.Clone(e.Args), at, at+len(key.Expr.Args), key.Column.Ref())
				return a.overGroups(b, &shorter, ungrouped, pos)
			}
		}
		if e.Kind == plan.ColumnExpr && g.input[e.ID] {
			fail(ungrouped, cmp.Or(e.Pos, pos), "%s is neither in GROUP BY nor inside an aggregate", quote(e.Name))
		}
		return nil
	})
}

// aggregate returns the node that groups the block's input.
func (a *analyzer) aggregate(b *block) plan.Node {
	n := &plan.Aggregate{Input: b.node, Keys: b.grouping.keys, Calls: b.calls}
	if b.grouping.sets != nil {
		return a.groupingSets(n, b.grouping)
	}
	return n
}
