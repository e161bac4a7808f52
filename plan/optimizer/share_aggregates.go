package optimizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
)

// Bounds on the search, which keep its cost linear in the size of the plan.
const (
	maxSharedAggregates = 16
	maxGroupsPerShape   = 8
)

// shareAggregates computes once the aggregates that group the same rows in the same way. Those with no
// keys may also differ in their filters, which then move into the calls.
func shareAggregates(o *optimizer) {
	for range maxSharedAggregates {
		group := o.findAlike()
		m := o.newMerger(len(group))
		merged, ok := m.aggregates(group, true)
		if !ok {
			return
		}
		d := o.define("aggregate", o.clone(merged))
		copies := pairing(merged.Output(), refsOf(d.plan.Output()))
		var replace func(plan.Node) plan.Node
		replace = func(n plan.Node) plan.Node {
			if !slices.Contains(group, n) {
				return plan.MapInputs(n, replace)
			}
			columns := unique(n.Output())
			sources := mapped(columns, func(c plan.Column) plan.Column { return columnOf(copies.apply(m.same.apply(c.Ref()))) })
			return restore(d.read(sources, columns), n.Output())
		}
		eachPlan(func(_ *optimizer, n plan.Node) plan.Node { return replace(n) })(o)
	}
}

// findAlike returns the first of the groups of aggregates that can be merged and are worth it, if any.
func (o *optimizer) findAlike() []plan.Node {
	var groups []*[]plan.Node
	byShape := map[string][]*[]plan.Node{}
	o.walk(func(n plan.Node) {
		if !is[*plan.Aggregate](n) {
			return
		}
		shape := shapeOf(n)
		for _, group := range byShape[shape] {
			if _, ok := o.newMerger(2).aggregates([]plan.Node{(*group)[0], n}, true); ok {
				*group = append(*group, n)
				return
			}
		}
		if len(byShape[shape]) < maxGroupsPerShape {
			groups = append(groups, &[]plan.Node{n})
			byShape[shape] = append(byShape[shape], groups[len(groups)-1])
		}
	})
	for _, group := range groups {
		if len(*group) > 1 && work(o.estimator(), (*group)[0]) >= fewestRowsToSave {
			return *group
		}
	}
	return nil
}

// shapeOf returns a text that plans which can be merged have in common.
func shapeOf(n plan.Node) string {
	var shape strings.Builder
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan:
			shape.WriteString(n.Name + ",")
		case *plan.Aggregate:
			fmt.Fprint(&shape, len(n.Keys), ",")
		}
	})
	return shape.String()
}
