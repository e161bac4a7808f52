package optimizer

import (
	"math"
	"slices"

	"github.com/glintsql/glint/plan"
)

// maxExhaustive is the most parts for which all join orders are compared.
const maxExhaustive = 12

// The costs of a join, in units of one output row. Probing is cheap because the build side's filter
// stops most rows without a match at their scan.
const (
	buildCost = 3.0
	probeCost = 0.2
	pairCost  = 0.5 // of a nested loop
)

// orderJoins rebuilds each tree of joins in its cheapest order, with the smaller side on the right.
func orderJoins(o *optimizer, root plan.Node) plan.Node {
	estimator := o.estimator()
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node {
		if !isReorderable(n) || countRelations(n) > maxRelations {
			return plan.MapInputs(n, visit)
		}
		g := &joinGraph{optimizer: o, estimator: estimator}
		g.add(n, visit)
		g.seal()
		return restore(g.build(g.cheapest()), n.Output())
	}
	return visit(root)
}

// joinTree is one way to join a set of relations.
type joinTree struct {
	set         relationSet
	rows, cost  float64
	left, right *joinTree
}

func (g *joinGraph) cheapest() *joinTree {
	parts := make([]*joinTree, len(g.relations))
	for i, r := range g.relations {
		parts[i] = &joinTree{set: 1 << i, rows: r.rows}
	}
	for len(parts) > maxExhaustive {
		parts = g.joinSmallest(parts)
	}
	if best := g.compareAll(parts, false); best != nil {
		return best
	}
	return g.compareAll(parts, true)
}

// joinSmallest joins the two parts that give the fewest rows, by a cross product only if it must.
func (g *joinGraph) joinSmallest(parts []*joinTree) []*joinTree {
	best := joinTree{rows: math.Inf(1)}
	for _, cross := range []bool{false, true} {
		for i, a := range parts {
			for _, b := range parts[:i] {
				if tree, ok := g.join(a, b, cross); ok && tree.rows < best.rows {
					best = tree
				}
			}
		}
		if best.set != 0 {
			break
		}
	}
	return append(slices.DeleteFunc(parts, func(part *joinTree) bool { return part.set.within(best.set) }), &best)
}

// compareAll finds the cheapest tree for every subset of the parts, from those of its own subsets. It
// returns nil if the parts cannot be joined without a cross product and that is not allowed.
func (g *joinGraph) compareAll(parts []*joinTree, cross bool) *joinTree {
	best := make([]*joinTree, 1<<len(parts))
	for i, part := range parts {
		best[1<<i] = part
	}
	for subset := range best {
		var cheapest joinTree
		for a := (subset - 1) & subset; a > subset^a; a = (a - 1) & subset {
			if best[a] == nil || best[subset^a] == nil {
				continue
			}
			if tree, ok := g.join(best[a], best[subset^a], cross); ok && (cheapest.set == 0 || tree.cost < cheapest.cost) {
				cheapest = tree
			}
		}
		if cheapest.set != 0 {
			best[subset] = new(cheapest)
		}
	}
	return best[len(best)-1]
}

// attached returns the relation that t consists of, if it is the right side of a join that is not inner.
func (g *joinGraph) attached(t *joinTree) *relation {
	if r := &g.relations[t.set.first()]; t.left == nil && r.attach != nil {
		return r
	}
	return nil
}

// join returns the tree that joins two others, if that is allowed.
func (g *joinGraph) join(a, b *joinTree, cross bool) (_ joinTree, ok bool) {
	if g.attached(a) != nil || g.attached(b) == nil && a.rows < b.rows {
		a, b = b, a
	}
	var hashed bool
	if r := g.attached(b); r != nil {
		if g.attached(a) != nil || !r.needs.within(a.set) {
			return joinTree{}, false
		}
		hashed = r.hashed
	} else if hashed, ok = g.link(a.set, b.set); !ok && !cross {
		return joinTree{}, false
	}
	t := joinTree{set: a.set | b.set, left: a, right: b}
	t.rows = max(g.rows(t.set), 1)
	t.cost = a.cost + b.cost + t.rows + buildCost*min(a.rows, b.rows) + probeCost*max(a.rows, b.rows)
	if !hashed {
		t.cost += pairCost * a.rows * b.rows
	}
	return t, true
}

// link reports whether there is an equality between two sets, and whether there is any condition.
func (g *joinGraph) link(a, b relationSet) (hashed, linked bool) {
	for i := range g.classes {
		if set := g.classes[i].relations; set&a != 0 && set&b != 0 {
			return true, true
		}
	}
	for _, p := range g.predicates {
		if p.appliesTo(a, b) {
			linked = true
			hashed = hashed || p.left != 0 && (p.left.within(a) && p.right.within(b) || p.left.within(b) && p.right.within(a))
		}
	}
	return hashed, linked
}

func (p predicate) appliesTo(a, b relationSet) bool {
	return p.relations.within(a|b) && !p.relations.within(a) && !p.relations.within(b)
}

// build turns a tree into a plan.
func (g *joinGraph) build(t *joinTree) plan.Node {
	if t.left == nil {
		return g.buildLeaf(t.set)
	}
	left, a, b := g.build(t.left), t.left.set, t.right.set
	if r := g.attached(t.right); r != nil {
		above := g.terms(func(p predicate) bool { return p.relations&b != 0 && p.relations.within(t.set) })
		return filter(withInputs(r.attach, left, r.node), above)
	}
	// The key of the largest relation is the one whose scan has most to gain from a filter.
	larger := func(x, y member) bool {
		return g.relations[x.relation.first()].rows > g.relations[y.relation.first()].rows
	}
	var keys []*plan.Expr
	for _, c := range g.classes {
		if c.relations&a != 0 && c.relations&b != 0 {
			keys = append(keys, g.call("=", c.best(a, larger).expr, c.best(b, larger).expr))
		}
	}
	others := g.terms(func(p predicate) bool { return p.appliesTo(a, b) })
	return &plan.Join{Left: left, Right: g.build(t.right), Condition: conjunction(keys, others)}
}

// buildLeaf returns a relation, filtered by the terms that concern it alone.
func (g *joinGraph) buildLeaf(set relationSet) plan.Node {
	var terms []*plan.Expr
	for _, c := range g.classes {
		own, _ := partition(c.members, func(m member) bool { return m.relation == set })
		for i := 1; i < len(own); i++ {
			terms = append(terms, g.call("=", own[0].expr, own[i].expr))
		}
	}
	return filter(g.relations[set.first()].node, append(terms, g.terms(func(p predicate) bool { return p.relations == set })...))
}

func (g *joinGraph) terms(applies func(predicate) bool) []*plan.Expr {
	found, _ := partition(g.predicates, applies)
	return mapped(found, func(p predicate) *plan.Expr { return p.term })
}
