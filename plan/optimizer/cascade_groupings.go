package optimizer

import (
	"cmp"
	"slices"

	"github.com/glintsql/glint/plan"
)

// maxCascade is the most grouping sets that each get an aggregate of their own.
const maxCascade = 64

// cascadeGroupings computes each grouping set from the results of a finer one, in place of copying every
// input row for every set.
func cascadeGroupings(o *optimizer, n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || !all(aggregate.Calls, isSplittable) || !all(aggregate.Keys, plan.Named.IsPassed) || isVolatileNode(n) {
		return n
	}
	expand, ok := aggregate.Input.(*plan.Expand)
	if !ok || len(expand.Rows) > maxCascade || !o.isClosed(expand) || o.estimator().Rows(expand) < fewestRowsToSave {
		return n
	}
	unvarying, values := o.opening(expand)
	calls := &plan.Aggregate{Calls: aggregate.Calls}
	sets, ok := groupingSets(expand, exprsOf(aggregate.Keys))
	if !ok || isVolatileNode(expand) || hasExpr(calls, func(e *plan.Expr) bool { return isColumn(e) && !unvarying(e) }) {
		return n
	}
	c := &cascade{optimizer: o, calls: aggregate.Calls}
	finest := readBy(slices.Concat(sets...)...).pick(expand.Input.Output())
	c.addLevel(finest, &plan.Aggregate{Input: expand.Input, Keys: o.someKeys(plan.Pass(finest)), Calls: plan.MapExprs(calls, values.apply).(*plan.Aggregate).Calls})
	slices.SortStableFunc(sets, func(a, b []*plan.Expr) int { return cmp.Compare(countColumns(b), countColumns(a)) })
	return &plan.Union{Inputs: mapped(sets, c.branch), Columns: n.Output()}
}

// groupingSets returns, for each row of an Expand, the keys as columns of its input and literals. It
// reports whether that is all they are, and whether a literal keeps the groups of any two sets apart.
func groupingSets(expand *plan.Expand, keys []*plan.Expr) ([][]*plan.Expr, bool) {
	sets := mapped(expand.Rows, func(row []*plan.Expr) []*plan.Expr { return mapped(keys, pairing(expand.Columns, row).apply) })
	var labels exprIndex
	return sets, all(sets, func(set []*plan.Expr) bool {
		label := &plan.Expr{Kind: plan.CoalesceExpr}
		for i, key := range set {
			if all(sets, func(set []*plan.Expr) bool { return isLiteral(set[i]) }) {
				label.Args = append(label.Args, key)
			}
		}
		_, isNew := labels.add(label)
		return isNew && all(set, func(key *plan.Expr) bool { return isColumn(key) || isLiteral(key) })
	})
}

func countColumns(exprs []*plan.Expr) int { return len(plan.And(exprs...).Columns()) }

type cascade struct {
	*optimizer
	calls  []plan.AggregateCall
	levels []level // from fine to coarse
}

// level is the results for one set of input columns. Its definition has the keys first and the calls last.
type level struct {
	keys       []plan.Column
	definition *definition
}

func (c *cascade) addLevel(keys []plan.Column, results plan.Node) {
	c.levels = append(c.levels, level{keys, c.define("groups", c.clone(results))})
}

// read returns a new reader of a level, what it has for the input's columns, and the calls' results.
func (c *cascade) read(l level) (reader plan.Node, keys substitution, results []*plan.Expr) {
	stored := l.definition.plan.Output()
	reader = l.definition.read(stored, c.fresh(stored))
	columns := refsOf(reader.Output())
	return reader, pairing(l.keys, columns), columns[len(columns)-len(c.calls):]
}

// levelOf returns the level with just these keys. A new one is computed from the coarsest that has them.
func (c *cascade) levelOf(set columnSet) level {
	keys := set.pick(c.levels[0].keys)
	var finer level
	for _, l := range c.levels {
		if len(set.pick(l.keys)) == len(keys) {
			finer = l
		}
	}
	if len(finer.keys) == len(keys) {
		return finer
	}
	reader, columns, parts := c.read(finer)
	stored := mapped(keys, func(key plan.Column) plan.Column { return columnOf(columns[key.ID]) })
	grouped := &plan.Aggregate{Keys: c.someKeys(plan.Pass(stored)), Calls: c.calls}
	t := twoSteps{optimizer: c.optimizer}
	for i, call := range c.calls {
		t.combine(call, parts[i])
	}
	c.addLevel(keys, t.finish(grouped, reader, grouped.Keys))
	return c.levels[len(c.levels)-1]
}

// branch returns the rows of one grouping set.
func (c *cascade) branch(set []*plan.Expr) plan.Node {
	reader, columns, results := c.read(c.levelOf(readBy(set...)))
	values := append(mapped(set, columns.apply), results...)
	return &plan.Project{Input: reader, Items: mapped(values, func(e *plan.Expr) plan.Named { return c.named(nameOf(e), e) })}
}
