package optimizer

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
)

// relationSet is a set of the relations of a joinGraph, one bit for each.
type relationSet uint64

const maxRelations = 64

func (s relationSet) within(other relationSet) bool { return s&^other == 0 }
func (s relationSet) isSingle() bool                { return bits.OnesCount64(uint64(s)) == 1 }
func (s relationSet) first() int                    { return bits.TrailingZeros64(uint64(s)) }

// joinGraph is a tree of joins, taken apart so that it can be put together in another order.
type joinGraph struct {
	*optimizer
	estimator  *stats.Estimator
	relations  []relation
	classes    []class
	predicates []predicate

	// written has every term so far, in order, as the possible guards of the next.
	written []predicate
	members exprIndex
	classOf []int // by member

	smallestFirst []int
	counts        map[relationSet]float64
}

// relation is an input of the tree.
type relation struct {
	node plan.Node
	rows float64
	// attach is set for the right side of a left, semi, anti or mark join. It can be joined only in that
	// way, to a set that has the relations that it needs, and it multiplies that set's rows by factor.
	attach *plan.Join
	needs  relationSet
	factor float64
	hashed bool
}

// class is a set of expressions that are all equal, each over one relation.
type class struct {
	members   []member
	relations relationSet
}

type member struct {
	expr     *plan.Expr
	relation relationSet
	values   stats.Column
}

// predicate is any other term. It applies as soon as its relations are joined.
type predicate struct {
	term      *plan.Expr
	relations relationSet
	share     float64
	// left and right are the relations of an equality's operands.
	left, right relationSet
}

// isReorderable reports whether n is an inner node of a tree of joins.
func isReorderable(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Join:
		return n.Build == plan.NoSide && n.Kind != plan.FullJoin && n.Kind != plan.SingleJoin && !isVolatileNode(n)
	case *plan.Filter:
		return isReorderable(n.Input) && !isVolatileNode(n)
	default:
		return false
	}
}

func countRelations(n plan.Node) int {
	if !isReorderable(n) {
		return 1
	}
	inputs := plan.Inputs(n)
	count := countRelations(inputs[0])
	if join, ok := n.(*plan.Join); ok && join.Kind == plan.InnerJoin {
		return count + countRelations(join.Right)
	}
	return count + len(inputs) - 1
}

// add takes n apart, and returns its relations. Each goes through prepare.
func (g *joinGraph) add(n plan.Node, prepare func(plan.Node) plan.Node) relationSet {
	if !isReorderable(n) {
		return g.addRelation(relation{node: prepare(n)})
	}
	set := g.add(plan.Inputs(n)[0], prepare)
	var condition *plan.Expr
	switch n := n.(type) {
	case *plan.Filter:
		condition = n.Condition
	case *plan.Join:
		if n.Kind != plan.InnerJoin {
			return set | g.addAttached(n, prepare(n.Right), set)
		}
		set, condition = set|g.add(n.Right, prepare), n.Condition
	}
	for _, term := range termsOf(condition) {
		g.addTerm(term, set)
	}
	return set
}

func (g *joinGraph) addRelation(r relation) relationSet {
	r.rows = g.estimator.Rows(r.node)
	g.relations = append(g.relations, r)
	return 1 << (len(g.relations) - 1)
}

func (g *joinGraph) addAttached(n *plan.Join, right plan.Node, left relationSet) relationSet {
	r := relation{node: right, attach: n, hashed: g.hasKey(n), factor: g.estimator.Rows(n) / g.estimator.Rows(n.Left)}
	plan.EachExpr(n, func(e *plan.Expr) { r.needs |= g.relationsOf(e) | g.guardsOf(e) })
	if r.needs == 0 {
		r.needs = left
	}
	added := g.addRelation(r)
	if n.Condition != nil && (n.Kind == plan.SemiJoin || n.Kind == plan.AntiJoin) {
		g.written = append(g.written, predicate{term: n.Condition, relations: added})
	}
	return added
}

func (g *joinGraph) relationsOf(e *plan.Expr) relationSet {
	var set relationSet
	for _, id := range e.Columns() {
		for i, r := range g.relations {
			if g.output(r.node).has(id) || r.attach != nil && r.attach.Mark.ID == id {
				set |= 1 << i
			}
		}
	}
	return set
}

// guardsOf returns the relations of the earlier terms that must be tested before e.
func (g *joinGraph) guardsOf(e *plan.Expr) relationSet {
	var set relationSet
	if e.CanFail() {
		columns := readBy(e)
		for _, earlier := range g.written {
			if columns.touches(earlier.term) {
				set |= earlier.relations
			}
		}
	}
	return set
}

func (g *joinGraph) addTerm(term *plan.Expr, scope relationSet) {
	p := predicate{term: term, relations: g.relationsOf(term)}
	if isEquality(term) {
		if a, b := g.relationsOf(term.Args[0]), g.relationsOf(term.Args[1]); a != 0 && b != 0 && a&b == 0 {
			p.left, p.right = a, b
		}
	}
	if p.relations |= g.guardsOf(term); p.relations == 0 {
		p.relations = scope
	}
	g.written = append(g.written, p)
	isPlain := func(s relationSet) bool { return s.isSingle() && g.relations[s.first()].attach == nil }
	if !isPlain(p.left) || !isPlain(p.right) {
		p.share = g.estimator.Selectivity(term, g.nodesOf(p.relations)...)
		g.predicates = append(g.predicates, p)
	} else if a, b := g.member(term.Args[0], p.left), g.member(term.Args[1], p.right); term.IsCall("=") && !term.CanFail() {
		g.equate(a, b)
	} else {
		p.share = stats.Matches([]stats.Key{{Left: a.values, Right: b.values}})
		g.predicates = append(g.predicates, p)
	}
}

func (g *joinGraph) nodesOf(set relationSet) []plan.Node {
	var nodes []plan.Node
	for ; set != 0; set &= set - 1 {
		nodes = append(nodes, g.relations[set.first()].node)
	}
	return nodes
}

func (g *joinGraph) member(e *plan.Expr, relation relationSet) member {
	return member{e, relation, g.estimator.Values(g.relations[relation.first()].node, e)}
}

// equate merges the classes of two members. That of the second is left empty.
func (g *joinGraph) equate(a, b member) {
	classOf := func(m member) int {
		number, isNew := g.members.add(m.expr)
		if isNew {
			g.classOf, g.classes = append(g.classOf, len(g.classes)), append(g.classes, class{[]member{m}, m.relation})
		}
		return g.classOf[number]
	}
	into, from := classOf(a), classOf(b)
	if into == from {
		return
	}
	g.classes[into] = class{slices.Concat(g.classes[into].members, g.classes[from].members), g.classes[into].relations | g.classes[from].relations}
	g.classes[from] = class{}
	for i := range g.classOf {
		if g.classOf[i] == from {
			g.classOf[i] = into
		}
	}
}

// seal prepares the finished graph for estimates.
func (g *joinGraph) seal() {
	g.classes = slices.DeleteFunc(g.classes, func(c class) bool { return c.relations == 0 })
	for _, c := range g.classes {
		for i := range c.members {
			for _, other := range c.members {
				c.members[i].values = c.members[i].values.Referring(other.values)
			}
		}
	}
	g.counts = map[relationSet]float64{0: 1}
	for i := range g.relations {
		g.smallestFirst = append(g.smallestFirst, i)
	}
	slices.SortStableFunc(g.smallestFirst, func(a, b int) int { return cmp.Compare(g.relations[a].rows, g.relations[b].rows) })
}

// rows estimates the join of a set of relations. It adds them in one fixed order, so that the estimate
// does not depend on the plan.
func (g *joinGraph) rows(set relationSet) float64 {
	count, ok := g.counts[set]
	if ok {
		return count
	}
	i := g.smallestFirst[slices.IndexFunc(g.smallestFirst, func(i int) bool { return set&(1<<i) != 0 })]
	last := relationSet(1) << i
	if r := g.relations[i]; r.attach != nil {
		count = g.rows(set&^last) * r.factor
	} else {
		count = g.rows(set&^last) * r.rows * stats.Matches(g.keys(last, set&^last))
	}
	for _, p := range g.predicates {
		if p.relations&last != 0 && p.relations.within(set) {
			count *= p.share
		}
	}
	g.counts[set] = min(count, 1e100)
	return g.counts[set]
}

// keys pairs the members of one relation with members of the others. It prefers the relation with which
// it shares most classes, as those columns are likely one foreign key.
func (g *joinGraph) keys(one, others relationSet) []stats.Key {
	var shared [maxRelations]uint8
	for _, c := range g.classes {
		for set := c.relations & others; set != 0 && c.relations&one != 0; set &= set - 1 {
			shared[set.first()]++
		}
	}
	var keys []stats.Key
	for _, c := range g.classes {
		if c.relations&one != 0 && c.relations&others != 0 {
			partner := c.best(others, func(a, b member) bool {
				return cmp.Or(cmp.Compare(shared[b.relation.first()], shared[a.relation.first()]), cmp.Compare(a.values.Domain, b.values.Domain)) < 0
			})
			keys = append(keys, stats.Key{Left: c.best(one, nil).values, Right: partner.values})
		}
	}
	return keys
}

// best returns the member in a set that no other is better than, or the first if better is nil.
func (c class) best(set relationSet, better func(a, b member) bool) member {
	var best member
	for _, m := range c.members {
		if m.relation.within(set) && (best.expr == nil || better != nil && better(m, best)) {
			best = m
		}
	}
	return best
}
