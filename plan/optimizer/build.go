package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// call binds a scalar function.
func (o *optimizer) call(name string, args ...*plan.Expr) *plan.Expr {
	e, err := o.Call(name, args...)
	if err != nil {
		o.fail(err)
		return plan.Null(types.Boolean)
	}
	return e
}

// callFor binds a scalar function that is told its result type.
func (o *optimizer) callFor(result types.Type, name string, args ...*plan.Expr) *plan.Expr {
	e, err := o.Bind(&function.Call{Name: name, Args: plan.FunctionArgs(args), Target: result}, args)
	if err != nil {
		o.fail(err)
		return plan.Null(result)
	}
	return e
}

func (o *optimizer) cast(e *plan.Expr, to types.Type) *plan.Expr {
	cast, err := o.Cast(e, to)
	if err != nil {
		o.fail(err)
		return plan.Null(to)
	}
	return cast
}

// aggregate binds an aggregate function, and gives its result a new column.
func (o *optimizer) aggregate(name string, args ...*plan.Expr) plan.AggregateCall {
	call := plan.AggregateCall{Name: name}
	f, err := o.Functions.Lookup(name)
	if err != nil {
		o.fail(err)
		return call
	}
	bound, err := f.Aggregate(&function.Call{Name: name, Args: plan.FunctionArgs(args), Env: o.Env})
	if err == nil {
		call.Column = o.IDs.Column(name, bound.Result)
		call.Args, err = o.CastAll(args, bound.Params)
	}
	o.fail(err)
	return call
}

// rebind returns what is known of an aggregate call's function.
func (o *optimizer) rebind(call plan.AggregateCall) *function.Aggregate {
	bound, err := o.RebindAggregate(call)
	if err != nil {
		o.fail(err)
		return &function.Aggregate{}
	}
	return bound
}

// orEmpty replaces a NULL, which stands for a missing group, by the call's result for no rows. The
// aggregates that have such a result are never NULL.
func (o *optimizer) orEmpty(value *plan.Expr, call plan.AggregateCall) *plan.Expr {
	bound := o.rebind(call)
	if o.err != nil {
		return value
	}
	empty := vector.New(bound.Result, 1)
	accumulator := bound.New(nil)
	accumulator.Resize(1)
	if o.fail(accumulator.Finish(empty, 0)); empty.IsNull(0) {
		return value
	}
	return coalesce(value, constant(empty.Clone()))
}

// named gives an expression a new column.
func (o *optimizer) named(name string, e *plan.Expr) plan.Named {
	return plan.Named{Column: o.IDs.Column(name, e.Type), Expr: e}
}

// someKeys returns the keys or, for none, a constant one: an aggregate with that gives no row for no rows.
func (o *optimizer) someKeys(keys []plan.Named) []plan.Named {
	if len(keys) == 0 {
		return []plan.Named{o.named("any", plan.Bool(true))}
	}
	return keys
}

func constant(value *vector.Vector) *plan.Expr {
	e := plan.Literal(value)
	e.Folded = true
	return e
}

func bigint(x int64) *plan.Expr { return constant(vector.Of(types.BigInt, x)) }

func coalesce(args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.CoalesceExpr, Type: args[0].Type, Args: args}
}

// onlyIf returns value where the condition, which may be nil, is true, and otherwise NULL.
func onlyIf(condition, value *plan.Expr) *plan.Expr {
	if condition == nil {
		return value
	}
	return &plan.Expr{Kind: plan.CaseExpr, Type: value.Type, Args: []*plan.Expr{condition, value, plan.Null(value.Type)}}
}

// termsOf returns the terms of a conjunction, which may be nil.
func termsOf(condition *plan.Expr) []*plan.Expr {
	if condition == nil || isBool(condition, true) {
		return nil
	}
	return slices.Clip(condition.Terms(plan.AndExpr))
}

// conjunction reverses termsOf, and leaves out repeated terms.
func conjunction(terms ...[]*plan.Expr) *plan.Expr {
	flat := slices.Concat(terms...)
	if len(flat) == 0 {
		return nil
	}
	return plan.And(distinct(flat)...)
}

// filter returns the rows of input that meet all the terms.
func filter(input plan.Node, terms []*plan.Expr) plan.Node {
	if len(terms) == 0 {
		return input
	}
	return &plan.Filter{Input: input, Condition: conjunction(terms)}
}

// extend adds columns to input.
func extend(input plan.Node, items ...plan.Named) plan.Node {
	output := input.Output()
	has := setOf(output)
	_, added := partition(items, func(item plan.Named) bool { return has.has(item.Column.ID) })
	if len(added) == 0 {
		return input
	}
	return &plan.Project{Input: input, Items: append(plan.Pass(output), added...)}
}

// restore returns n with exactly the given columns, which it has.
func restore(n plan.Node, columns []plan.Column) plan.Node {
	if slices.Equal(n.Output(), columns) {
		return n
	}
	return &plan.Project{Input: n, Items: plan.Pass(columns)}
}

// renamed returns the columns from of n as the columns to.
func renamed(n plan.Node, from, to []plan.Column) *plan.Project {
	items := make([]plan.Named, len(to))
	for i := range to {
		items[i] = plan.Named{Column: to[i], Expr: from[i].Ref()}
	}
	return &plan.Project{Input: n, Items: items}
}

// withInputs returns n over other inputs.
func withInputs(n plan.Node, inputs ...plan.Node) plan.Node {
	i := -1
	return plan.MapInputs(n, func(plan.Node) plan.Node {
		i++
		return inputs[i]
	})
}

// carrying returns n, a node with one input, over another input of which it also passes on some columns.
// An Aggregate groups by them.
func carrying(n, input plan.Node, columns []plan.Column) plan.Node {
	has := setOf(n.Output())
	_, missing := partition(columns, func(c plan.Column) bool { return has.has(c.ID) })
	switch n := n.(type) {
	case *plan.Project:
		return &plan.Project{Input: input, Items: slices.Concat(n.Items, plan.Pass(missing))}
	case *plan.Aggregate:
		return &plan.Aggregate{Input: input, Keys: slices.Concat(n.Keys, plan.Pass(missing)), Calls: n.Calls}
	default:
		return withInputs(n, input)
	}
}

// nulls defines the columns as NULL.
func nulls(columns []plan.Column) []plan.Named {
	return mapped(unique(columns), func(c plan.Column) plan.Named { return plan.Named{Column: c, Expr: plan.Null(c.Type)} })
}

// noRows returns an empty relation.
func noRows(columns []plan.Column) plan.Node {
	data := mapped(unique(columns), func(c plan.Column) *vector.Vector { return vector.New(c.Type, 0) })
	return restore(&plan.Values{Columns: unique(columns), Data: data}, columns)
}
