// Package optimizer rewrites logical plans into equivalent ones that the executor can run, and run fast.
//
// Each rule is in a file of its name, and rules.go gives their order. Every rule keeps the output columns
// of the plan that it is given. No rule copies or moves a volatile expression, or moves one that can
// fail ahead of its guard; push_filters.go says what counts as a guard.
package optimizer

import (
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Options adjusts [Optimize]. The zero value runs every rule.
type Options struct {
	// RequiredOnly runs only the rules without which a plan cannot be executed.
	RequiredOnly bool
	// Validate checks the plan after each rule, and names the rule that broke it.
	Validate bool
	// Trace, if set, is given the plan after each rule that changed it.
	Trace func(rule string, after plan.Node)
}

type rule struct {
	name     string
	apply    func(*optimizer)
	required bool
}

// optimizer holds a query while it is rewritten: a body, and the definitions that it reads.
type optimizer struct {
	*plan.Context
	body        plan.Node
	definitions map[plan.SharedID]*definition
	// err is the first failure. Rules carry on with a stand-in, and their result is thrown away.
	err     error
	outputs map[plan.Node]columnSet
}

// Optimize returns a plan with the same output columns and rows as n. It has no lateral join, no DISTINCT
// call and no subquery but uncorrelated scalar ones, and its [plan.With] nodes are all at the top.
func Optimize(c *plan.Context, n plan.Node, options Options) (plan.Node, error) {
	o := &optimizer{Context: c, body: n, definitions: map[plan.SharedID]*definition{}, outputs: map[plan.Node]columnSet{}}
	shown := ""
	if options.Trace != nil {
		shown = plan.Format(n)
	}
	for _, r := range rules {
		if options.RequiredOnly && !r.required {
			continue
		}
		if r.apply(o); o.err != nil {
			return nil, o.err
		}
		if options.Validate {
			if err := plan.Validate(o.assemble()); err != nil {
				return nil, sqlerr.Internal.New("after rule %s: %v", r.name, err)
			}
		}
		if options.Trace != nil {
			after := o.assemble()
			if text := plan.Format(after); text != shown {
				options.Trace(r.name, after)
				shown = text
			}
		}
	}
	return o.assemble(), nil
}

func (o *optimizer) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// eachPlan makes a rule of a rewrite of whole plans: the body and every definition.
func eachPlan(rewrite func(*optimizer, plan.Node) plan.Node) func(*optimizer) {
	return func(o *optimizer) {
		for _, d := range o.ordered() {
			d.plan = rewrite(o, d.plan)
		}
		o.body = rewrite(o, o.body)
	}
}

// eachNode makes a rule of a rewrite of one node, which it applies from the leaves up.
func eachNode(rewrite func(*optimizer, plan.Node) plan.Node) func(*optimizer) {
	return eachPlan(func(o *optimizer, n plan.Node) plan.Node {
		return bottomUp(n, func(n plan.Node) plan.Node { return rewrite(o, n) })
	})
}

func bottomUp(n plan.Node, rewrite func(plan.Node) plan.Node) plan.Node {
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node { return rewrite(plan.MapInputs(n, visit)) }
	return visit(n)
}
