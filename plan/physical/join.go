package physical

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// joinKeys is the equalities of a join condition that an index can answer.
type joinKeys struct {
	left, right need
	leftKeys    []*plan.Expr
	rightKeys   []*plan.Expr
	nullSafe    []bool
}

// add takes term as a key if it equates an expression of each side.
func (k *joinKeys) add(term *plan.Expr) bool {
	if !term.IsCall("=") && !term.IsCall("<=>") || term.IsVolatile() || term.Args[0].Type != term.Args[1].Type {
		return false
	}
	a, b := term.Args[0], term.Args[1]
	if !k.left.covers(a) {
		a, b = b, a
	}
	if !k.left.covers(a) || !k.right.covers(b) {
		return false
	}
	k.leftKeys, k.rightKeys, k.nullSafe = append(k.leftKeys, a), append(k.rightKeys, b), append(k.nullSafe, term.IsCall("<=>"))
	return true
}

// covers reports whether e reads some columns, all of which are in n.
func (n need) covers(e *plan.Expr) bool {
	ids := e.Columns()
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id plan.ColumnID) bool { return !n[id] })
}

// split takes the keys out of a condition and returns the rest, or nil. A key is computed for every
// row, so a term that can fail does not become one if an earlier term might be guarding it.
func (k *joinKeys) split(condition *plan.Expr) *plan.Expr {
	if condition == nil {
		return nil
	}
	var rest []*plan.Expr
	guarded := need{}
	for _, term := range condition.Terms(plan.AndExpr) {
		unsafe := slices.ContainsFunc(term.Args, func(side *plan.Expr) bool {
			return side.CanFail() && slices.ContainsFunc(side.Columns(), func(id plan.ColumnID) bool { return guarded[id] })
		})
		if unsafe || !k.add(term) {
			rest, guarded = append(rest, term), guarded.with(term)
		}
	}
	if rest == nil {
		return nil
	}
	return plan.And(rest...)
}

// buildsLeft chooses the side to hold in memory: the hinted one, or else the smaller.
func (p *planner) buildsLeft(n *plan.Join) bool {
	switch {
	case n.Kind == plan.MarkJoin || n.Kind == plan.SingleJoin:
		return false
	case n.Build != plan.NoSide:
		return n.Build == plan.LeftSide
	default:
		return p.estimator.Rows(n.Left) < p.estimator.Rows(n.Right)
	}
}

func (p *planner) join(n *plan.Join, needed need) *Node {
	if n.Lateral {
		p.fail(sqlerr.UnsupportedFeature.New("this lateral join cannot be decorrelated"))
	}
	keys := joinKeys{left: needOf(n.Left.Output()), right: needOf(n.Right.Output())}
	op := &Probe{Kind: n.Kind, BuildLeft: p.buildsLeft(n), Residual: keys.split(n.Condition), Mark: n.Mark.ID, Test: n.Test}
	if n.Condition == nil && n.Test != nil && n.Test.IsCall("=") && keys.add(n.Test) {
		op.NullAware, op.Test = true, nil
	}
	build, buildKeys, probe, probeKeys := n.Right, keys.rightKeys, n.Left, keys.leftKeys
	if op.BuildLeft {
		build, buildKeys, probe, probeKeys = probe, probeKeys, build, buildKeys
	}

	read := needed.with(op.Residual, op.Test)
	index := &Index{NullSafe: keys.nullSafe, Filtering: make([]bool, len(buildKeys))}
	index.KeysOnly = !n.Kind.KeepsRight() && !op.BuildLeft && op.Residual == nil && op.Test == nil
	built, ids := p.withColumns(build, read, buildKeys)
	index.Keys = ids
	op.Stage = p.stage(index, built, read.withIDs(ids).keep(built.Output))

	input, ids := p.withColumns(probe, read, probeKeys)
	op.Keys = ids
	node := p.node(op, needed.keep(n.Output()), input)
	node.Needs = append(node.Needs, op.Stage)
	if !op.KeepsUnmatchedInput() {
		for key, column := range op.Keys {
			if !index.NullSafe[key] {
				index.Filtering[key] = p.pushJoinFilter(input, JoinFilter{column, op.Stage, key})
			}
		}
	}
	return node
}

// KeepsUnmatchedInput reports whether an input row with no match may give an output row.
func (op *Probe) KeepsUnmatchedInput() bool {
	return op.Kind == plan.FullJoin || !op.BuildLeft && op.Kind != plan.InnerJoin && op.Kind != plan.SemiJoin
}

// GivesBuiltRows reports whether built rows are given once the input has ended, by whether they matched.
func (op *Probe) GivesBuiltRows() bool {
	return op.Kind == plan.FullJoin || op.BuildLeft && op.Kind != plan.InnerJoin
}
