package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

// The functions that take the clauses IGNORE NULLS and WITHIN GROUP, by their own names.
var (
	takesIgnoreNulls = []string{"any_value", "first", "first_value", "lag", "last", "last_value", "lead", "nth_value"}
	takesWithinGroup = []string{"listagg", "mode", "percentile_cont", "percentile_disc", "string_agg"}
)

// ignoresArguments lists the functions that Spark lets have arguments, to no effect.
var ignoresArguments = []string{"dense_rank", "percent_rank", "rank"}

// aggregateCall records a call in the SELECT that it aggregates over, and returns its column.
func (a *analyzer) aggregateCall(f *function.Function, c *ast.Call, s *scope) *plan.Expr {
	inner := s.with(func(s *scope) { s.inAggregate = true })
	call := a.boundCall(f, c, inner)
	if c.Filter != nil {
		call.Filter = a.condition(c.Filter, inner.in(aggregateFilter), sqlerr.InvalidAggregateFilter)
	}
	owner := s.aggregating(call, c)
	switch {
	case owner.clause == aggregateFilter:
		fail(sqlerr.InvalidAggregateFilter, c.Pos, "FILTER cannot contain an aggregate")
	case owner.inAggregate:
		fail(sqlerr.NestedAggregateFunction, c.Pos, "an aggregate cannot be inside another; use a subquery")
	case owner.clause == whereClause:
		fail(sqlerr.InvalidWhereCondition, c.Pos, "WHERE cannot contain an aggregate; use HAVING")
	case owner.clause == groupByClause:
		fail(sqlerr.GroupByAggregate, c.Pos, "GROUP BY cannot contain an aggregate")
	case owner.block == nil, owner.clause == orderByClause && owner.block.grouping == nil:
		fail(sqlerr.UnsupportedExprForOperator, c.Pos, "the aggregate %s is not allowed here", quote(c.Name))
	case slices.ContainsFunc(call.Args, (*plan.Expr).IsVolatile):
		fail(sqlerr.AggregateFunctionWithNondeterministicExpression, c.Pos, "the arguments of %s cannot be random; compute them in a subquery", quote(c.Name))
	}
	return owner.block.addCall(call).Ref()
}

// aggregating returns the scope whose rows a call in s folds. That is s, unless the call reads only
// the columns of an enclosing query.
func (s *scope) aggregating(call plan.AggregateCall, c *ast.Call) *scope {
	var read []plan.ColumnID
	for _, arg := range call.Args {
		read = append(read, arg.Columns()...)
	}
	for _, v := range s.variables {
		if s.inLambda && v.value.Kind == plan.ColumnExpr && slices.Contains(read, v.value.ID) {
			fail(sqlerr.UnsupportedFeature, c.Pos, "an aggregate cannot read the parameter of a lambda around it")
		}
	}
	for level := s; level != nil; level = level.outer {
		if level.input == nil || !slices.ContainsFunc(level.input.attrs, func(at attribute) bool { return slices.Contains(read, at.ID) }) {
			continue
		}
		if level != s && level.clause != havingClause {
			fail(sqlerr.UnsupportedSubqueryExpressionCategory, c.Pos, "%s reads only columns of an enclosing query, which is allowed only under HAVING", quote(c.Name))
		}
		return level
	}
	return s
}

// addCall returns the column of a call, which it records unless an equal one is there.
func (b *block) addCall(call plan.AggregateCall) plan.Column {
	hash := (&plan.Expr{Args: call.Args}).Hash()
	if call.Filter != nil {
		hash ^= call.Filter.Hash()
	}
	for _, i := range b.callIndex[hash] {
		if sameCall(b.calls[i], call) {
			return b.calls[i].Column
		}
	}
	b.callIndex[hash] = append(b.callIndex[hash], len(b.calls))
	b.calls, b.origins[call.Column.ID] = append(b.calls, call), fromAggregate
	return call.Column
}

func sameCall(x, y plan.AggregateCall) bool {
	return x.Name == y.Name && x.Distinct == y.Distinct && x.IgnoreNulls == y.IgnoreNulls &&
		slices.Equal(x.WithinGroup, y.WithinGroup) && slices.EqualFunc(x.Args, y.Args, (*plan.Expr).Equal) &&
		(x.Filter == y.Filter || x.Filter != nil && y.Filter != nil && x.Filter.Equal(y.Filter))
}

// boundCall resolves and binds a call of an aggregate or window function, apart from FILTER and OVER.
func (a *analyzer) boundCall(f *function.Function, c *ast.Call, s *scope) plan.AggregateCall {
	call := plan.AggregateCall{Name: f.Name, Distinct: c.Distinct, Args: valuesOf(a.arguments(f, c, s))}
	if call.IgnoreNulls = c.Nulls == ast.IgnoreNulls; call.IgnoreNulls && !slices.Contains(takesIgnoreNulls, f.Name) {
		refuseClause(c, "IGNORE NULLS")
	}
	if c.WithinGroup != nil && !slices.Contains(takesWithinGroup, f.Name) {
		refuseClause(c, "WITHIN GROUP")
	}
	for _, k := range c.WithinGroup {
		key := a.expr(k.Expr, s)
		if c.Distinct && (len(call.Args) == 0 || !key.Equal(call.Args[0])) {
			fail(sqlerr.InvalidWithinGroupExpression, c.Pos, "with DISTINCT, WITHIN GROUP must order by the function's own argument")
		}
		call.Args, call.WithinGroup = append(call.Args, key), append(call.WithinGroup, orderOf(k))
	}
	if f.Name == "count" {
		checkArity(c, len(call.Args), 1, function.Variadic)
		if only := call.Args[0]; len(call.Args) == 1 && !c.Distinct && only.Kind == plan.LiteralExpr && !only.Value.IsNull(0) {
			call.Args = nil
		}
	}
	if slices.Contains(ignoresArguments, f.Name) {
		call.Args = nil
	}
	signature := a.signature(f, c, call)
	for i, arg := range call.Args {
		call.Args[i] = a.cast(arg, signature.Params[i], c.Pos)
	}
	call.Column = a.newColumn(c.Name, signature.Result)
	a.signature(f, c, call) // constants are checked once they have the parameters' types
	return call
}

func (a *analyzer) signature(f *function.Function, c *ast.Call, call plan.AggregateCall) function.Signature {
	described := a.Context.FunctionCall(call)
	described.Name = c.Name
	if f.Aggregate != nil {
		bound, err := f.Aggregate(described)
		check(err, c.Pos)
		return bound.Signature
	}
	bound, err := f.Window(described)
	check(err, c.Pos)
	if bound.NeedsOrder && len(c.Over.OrderBy) == 0 {
		fail(sqlerr.WindowFunctionFrameNotOrdered, c.Pos, "the window of %s needs an ORDER BY", quote(c.Name))
	}
	return bound.Signature
}
