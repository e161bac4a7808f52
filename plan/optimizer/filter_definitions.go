package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
)

// filterDefinitions keeps only the rows of a definition that the filter of some reader lets through.
func filterDefinitions(o *optimizer) {
	if len(o.definitions) == 0 {
		return
	}
	readers := map[*definition]int{}
	wanted := map[*definition][]*plan.Expr{}
	note := func(n plan.Node) {
		readers[o.definitionOf(n)]++
		f, ok := n.(*plan.Filter)
		if !ok || o.definitionOf(f.Input) == nil {
			return
		}
		reader, d := f.Input.(*plan.Shared), o.definitionOf(f.Input)
		sources := substitution{}
		for i, c := range reader.Columns {
			sources[c.ID] = plan.Column{ID: reader.Sources[i], Name: c.Name, Type: c.Type}.Ref()
		}
		// A subquery in a term might itself read the definition.
		terms, _ := partition(termsOf(f.Condition), func(term *plan.Expr) bool { return isMovable(term) && !hasSubquery(term) })
		wanted[d] = append(wanted[d], sources.apply(plan.And(terms...)))
	}
	plan.Walk(o.body, note)
	for _, d := range slices.Backward(o.ordered()) {
		if len(wanted[d]) == readers[d] {
			d.plan = o.push(d.plan, o.withImplied(o.simplifyCondition(plan.Or(wanted[d]...))))
		}
		plan.Walk(d.plan, note)
	}
}

// withImplied returns the terms of a condition after what they imply for single columns, since those
// can go further down.
func (o *optimizer) withImplied(condition *plan.Expr) []*plan.Expr {
	var terms []*plan.Expr
	for _, id := range condition.Columns() {
		var column columnSet
		column.add(id)
		if weaker := implied(condition, column); weaker != nil {
			terms = append(terms, termsOf(o.simplifyCondition(weaker))...)
		}
	}
	return append(terms, termsOf(condition)...)
}
