package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// origin says how a SELECT computes a column that its input does not have.
type origin uint8

const (
	fromAggregate origin = iota + 1
	fromKey
	fromWindow
	fromGenerator
	fromItem
)

// block gathers what the expressions of one SELECT compute. Resolving an aggregate, a window call or
// a generator records it here and yields a reference to its future column. The nodes are built
// afterwards, in the order aggregation, HAVING, generators and windows, select list.
type block struct {
	// node is the plan so far.
	node plan.Node
	// items is the select list. Outputs names all its columns, and aliases those that AS has named.
	items            []selectItem
	outputs, aliases namespace
	origins          map[plan.ColumnID]origin
	// pending defines the columns of the select list that node does not have yet.
	pending map[plan.ColumnID]plan.Named

	calls      []plan.AggregateCall
	callIndex  map[uint64][]int // by the hash of the arguments
	windows    []*plan.Window
	generators []*plan.Generate
	subqueries []listedSubquery
	// grouping is nil until the SELECT is known to aggregate.
	grouping *grouping
	// groupingPos is where grouping or grouping_id is called, if it is.
	groupingPos *sqlerr.Pos
}

type selectItem struct {
	plan.Named
	pos sqlerr.Pos
}

func newBlock(input plan.Node) *block {
	return &block{
		node: input, origins: map[plan.ColumnID]origin{},
		pending: map[plan.ColumnID]plan.Named{}, callIndex: map[uint64][]int{},
	}
}

// uses reports whether e depends on a column of the origin, directly or through select items.
func (b *block) uses(e *plan.Expr, o origin) (found bool) {
	if len(b.origins) == 0 {
		return false
	}
	seen := columnSet{}
	var visit func(*plan.Expr)
	visit = func(c *plan.Expr) {
		found = found || b.origins[c.ID] == o
		if item, ok := b.pending[c.ID]; ok && !found && !seen[c.ID] {
			seen[c.ID] = true
			eachColumn(item.Expr, visit)
		}
	}
	eachColumn(e, visit)
	return found
}

// definition returns the expression of the select item that e refers to, or else e.
func (b *block) definition(e *plan.Expr) *plan.Expr {
	if item, ok := b.pending[e.ID]; ok && e.Kind == plan.ColumnExpr {
		return item.Expr
	}
	return e
}

// alias resolves a name that no column has to an item of the select list.
func (b *block) alias(c *ast.Column, s *scope) (e *plan.Expr, fields []string) {
	found, fields := b.aliases.find(c.Parts)
	switch {
	case len(found) == 0, len(found) > 1 && s.clause == orderByClause:
		return nil, nil
	case s.clause == groupByClause:
		e, fields = reference(found[:1], fields, c)
		return b.definition(e), fields
	case s.inAggregate || s.inWindow:
		fail(sqlerr.UnsupportedFeature, c.Pos, "the alias %s cannot be used inside an aggregate or a window function", quote(c.Parts...))
	case len(found) > 1:
		fail(sqlerr.AmbiguousLateralColumnAlias, c.Pos, "%d items of the select list are named %s", len(found), quote(c.Parts...))
	}
	return reference(found, fields, c)
}

// beforeWindows returns the value of a select item for HAVING. It repeats the item's expression, so
// that the conditions before it still guard it, unless that would draw another random value.
func (b *block) beforeWindows(e *plan.Expr, c *ast.Column) *plan.Expr {
	if b.uses(e, fromWindow) || b.uses(e, fromGenerator) {
		fail(sqlerr.UnresolvedColumn, c.Pos, "%s is computed after HAVING", quote(c.Parts...))
	}
	if d := b.definition(e); !d.IsVolatile() {
		return d
	}
	return e
}

// provide adds to the plan the select items that the expressions read.
func (b *block) provide(exprs ...*plan.Expr) {
	var items []plan.Named
	var definitions []*plan.Expr
	needed := columnSet{}
	for _, e := range exprs {
		eachColumn(e, func(c *plan.Expr) {
			if item, ok := b.pending[c.ID]; ok && !needed[c.ID] {
				items, definitions, needed[c.ID] = append(items, item), append(definitions, item.Expr), true
			}
		})
	}
	if len(items) == 0 {
		return
	}
	b.provide(definitions...)
	items = slices.DeleteFunc(items, func(item plan.Named) bool { return !b.isPending(item.Column) })
	for _, item := range items {
		delete(b.pending, item.Column.ID)
	}
	b.node = extend(b.node, items...)
}

func (b *block) isPending(c plan.Column) bool {
	_, ok := b.pending[c.ID]
	return ok
}

// projectList ends the plan with the columns of the select list, each once.
func (b *block) projectList() {
	var definitions []*plan.Expr
	for _, item := range b.items {
		if b.isPending(item.Column) {
			definitions = append(definitions, item.Expr)
		}
	}
	b.provide(definitions...)
	var items []plan.Named
	seen := columnSet{}
	for _, item := range b.items {
		if !b.isPending(item.Column) {
			item.Expr = item.Column.Ref()
		}
		if !seen[item.Column.ID] {
			items, seen[item.Column.ID] = append(items, item.Named), true
		}
	}
	b.node = project(b.node, items)
}
