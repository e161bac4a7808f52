package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// defaultMaxRecursion is the most rounds of a recursive CTE that states no limit.
const defaultMaxRecursion = 100

// cte is a definition of a WITH clause, as its uses see it.
type cte struct {
	name string
	id   plan.SharedID
	// columns is the definition's output. It is nil in the parts of a recursive CTE that may not use it.
	columns []plan.Column
	used    bool
	// reanalyze is set if the definition reads outer columns, so that each use needs its own.
	reanalyze func() plan.Node
}

func (s *scope) findCTE(name string) *cte {
	for ; s != nil; s = s.outer {
		if c := s.ctes[name]; c != nil {
			return c
		}
	}
	return nil
}

func (s *scope) withCTE(c *cte) *scope {
	return &scope{outer: s, ctes: map[string]*cte{strings.ToLower(c.name): c}}
}

// with analyzes body in the scope of a query's WITH clause.
func (a *analyzer) with(q *ast.Query, s *scope, body func(*scope) *relation) *relation {
	if len(q.With) == 0 {
		return body(s)
	}
	outerColumns := s.outerColumns()
	ctes := make([]*cte, len(q.With))
	definitions := make([]plan.Node, len(q.With))
	for i, d := range q.With {
		before := s
		analyze := func() plan.Node { return a.exact(a.definition(d, q.Recursive, before)) }
		definitions[i] = analyze()
		ctes[i] = &cte{name: d.Name, id: a.Context.IDs.Shared(), columns: slices.Clip(append([]plan.Column{}, definitions[i].Output()...))}
		if outerColumns.readIn(definitions[i]) {
			ctes[i].reanalyze = analyze
		}
		s = s.withCTE(ctes[i])
	}
	r := body(s)
	for i, c := range slices.Backward(ctes) {
		if c.used {
			r.node = &plan.With{ID: c.id, Name: c.name, Definition: definitions[i], Body: r.node}
		}
	}
	return r
}

func (a *analyzer) useCTE(c *cte, pos sqlerr.Pos) *relation {
	if c.columns == nil {
		fail(sqlerr.InvalidRecursiveCTE, pos, "%s may use itself only in the last input of a UNION ALL that is its whole query", quote(c.name))
	}
	if c.reanalyze != nil {
		a.countExpansion(pos)
		return relationOf(c.reanalyze(), c.name)
	}
	c.used = true
	n := &plan.Shared{ID: c.id, Name: c.name, Columns: a.newColumns(schemaOf(c.columns))}
	for i, source := range c.columns {
		n.Sources = append(n.Sources, source.ID)
		a.inherit(n.Columns[i].ID, source.ID)
	}
	return relationOf(n, c.name)
}

func (a *analyzer) definition(d ast.CTE, recursive bool, s *scope) *relation {
	if !recursive {
		return a.query(d.Query, s).renamed(d.Name, d.Columns, d.Pos)
	}
	self := &cte{name: d.Name, id: a.Context.IDs.Shared()}
	s = s.withCTE(self)
	q := unwrap(d.Query)
	union, ok := q.Body.(*ast.SetOp)
	if !ok || union.Kind != ast.Union || hasClauses(q) {
		return a.query(q, s).renamed(d.Name, d.Columns, d.Pos)
	}
	return a.with(q, s, func(s *scope) *relation { return a.recursion(d, union, self, s) })
}

// recursion analyzes a union whose last input may read the CTE that it defines.
func (a *analyzer) recursion(d ast.CTE, union *ast.SetOp, self *cte, s *scope) *relation {
	last := len(union.Inputs) - 1
	starts := a.relations(union.Inputs[:last], s)
	anchor := starts[0]
	if last > 1 {
		anchor = a.setOp(union, starts)
	}
	anchor = anchor.renamed(d.Name, d.Columns, d.Pos)
	self.columns = a.newColumns(schemaOf(anchor.columns()))
	step := a.relation(union.Inputs[last], s)
	if !self.used {
		return a.setOp(union, []*relation{anchor, step})
	}
	if !union.All {
		fail(sqlerr.UnionNotSupportedInRecursiveCTE, union.Pos, "a recursive CTE needs UNION ALL")
	}
	readsRound(step.node, self.id, union.Pos)
	want := anchor.types()
	for i, t := range commonColumns([]*relation{anchor, step}, union.Pos) {
		if t != want[i] {
			fail(sqlerr.CannotMergeIncompatibleDataType, union.Pos, "column %d starts as %s, and recursion cannot widen it to %s", i+1, want[i], t)
		}
	}
	return relationOf(&plan.Recursive{
		ID: self.id, Name: d.Name, Anchor: a.exact(anchor), Step: a.conform(step, want, union.Pos),
		Columns: self.columns, MaxLevel: cmp.Or(d.MaxRecursion, defaultMaxRecursion),
	})
}

// readsRound reports whether n reads the previous round of a recursion. It fails if that is under
// an operator that would need all the rounds at once.
func readsRound(n plan.Node, id plan.SharedID, pos sqlerr.Pos) bool {
	var reads []bool
	for _, input := range plan.Inputs(n) {
		reads = append(reads, readsRound(input, id, pos))
	}
	switch n := n.(type) {
	case *plan.Shared:
		return n.ID == id
	case *plan.Aggregate:
		if reads[0] && len(n.Calls) > 0 {
			fail(sqlerr.InvalidRecursiveReference, pos, "a recursive CTE cannot aggregate its own rows")
		}
	case *plan.Window, *plan.Sort:
		if reads[0] {
			fail(sqlerr.InvalidRecursiveReference, pos, "a recursive CTE cannot sort its own rows or run a window over them")
		}
	case *plan.Join:
		if reads[1] && n.Kind != plan.InnerJoin || reads[0] && n.Kind == plan.FullJoin {
			fail(sqlerr.InvalidRecursiveReference, pos, "a recursive CTE cannot be on this side of a %s join", n.Kind)
		}
	}
	return slices.Contains(reads, true)
}
