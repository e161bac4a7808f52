package optimizer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
)

// maxCopiedNodes is the most nodes that the copies of one definition may have together.
const maxCopiedNodes = 400

// inlineDefinitions gives each reader its own copy of a definition, which filters can then enter, unless
// storing the result once is cheaper.
func inlineDefinitions(o *optimizer) { o.inline(o.isCheaperCopied) }

// inlineSingleReads does so only for the definitions that have one reader. It is required, because a
// LIMIT can end an endless recursion only if the rows stream to it.
func inlineSingleReads(o *optimizer) { o.inline(func(*definition, int) bool { return false }) }

func (o *optimizer) inline(copies func(d *definition, readers int) bool) {
	if len(o.definitions) == 0 {
		return
	}
	readers := map[*definition]int{}
	o.walk(func(n plan.Node) { readers[o.definitionOf(n)]++ })
	inlined := map[*definition]bool{}
	inline := func(n plan.Node) plan.Node {
		switch d := o.definitionOf(n); {
		case !inlined[d]:
			return n
		case readers[d] == 1: // copying it too would take quadratic time over a chain of definitions
			return d.moveTo(n.(*plan.Shared))
		default:
			return o.copyFor(n.(*plan.Shared), d.plan)
		}
	}
	for _, d := range o.ordered() {
		d.plan = bottomUp(d.plan, inline)
		inlined[d] = !d.subquery && (readers[d] == 1 || copies(d, readers[d]))
	}
	o.body = bottomUp(o.body, inline)
}

// moveTo returns d's own plan in a form that can take the place of its only reader.
func (d *definition) moveTo(reader *plan.Shared) plan.Node {
	columns := map[plan.ColumnID]plan.Column{}
	for _, c := range d.plan.Output() {
		columns[c.ID] = c
	}
	return renamed(d.plan, mapped(reader.Sources, func(id plan.ColumnID) plan.Column { return columns[id] }), reader.Columns)
}

func (o *optimizer) isCheaperCopied(d *definition, readers int) bool {
	nodes := 0
	plan.Walk(d.plan, func(plan.Node) { nodes++ })
	if d.pinned || nodes*readers > maxCopiedNodes || hasNode(d.plan, isVolatileNode) || hasNode(d.plan, is[*plan.Recursive]) {
		return false
	}
	e := o.estimator()
	return work(e, d.plan)*float64(readers-1) <= e.Rows(d.plan)*float64(readers+1) || !hasNode(d.plan, holdsRows)
}

// holdsRows reports whether n does more than to stream rows through.
func holdsRows(n plan.Node) bool {
	return is[*plan.Join](n) || is[*plan.Aggregate](n) || is[*plan.Window](n) || is[*plan.Sort](n) || is[*plan.Limit](n)
}

// work measures a plan by the rows that it reads, aggregates and sorts. It leaves out what joins give,
// which depends on an order that may not be settled yet.
func work(e *stats.Estimator, n plan.Node) float64 {
	rows := 0.0
	plan.Walk(n, func(n plan.Node) {
		switch n.(type) {
		case *plan.Scan, *plan.Shared:
			rows += e.Rows(n)
		case *plan.Aggregate, *plan.Window, *plan.Sort:
			rows += 2 * e.Rows(plan.Inputs(n)[0])
		}
	})
	return rows
}
