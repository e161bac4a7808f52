package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// maxGroupingKeys is the number of bits in grouping_id.
const maxGroupingKeys = 64

// groupingSets returns the aggregate n over one copy of its input for each grouping set, in which
// the keys outside the set are NULL.
func (a *analyzer) groupingSets(n *plan.Aggregate, g *grouping) plan.Node {
	expand := &plan.Expand{}
	var computed []plan.Named
	var row []*plan.Expr
	for _, key := range g.keys {
		if key.Expr.Kind != plan.ColumnExpr {
			computed = append(computed, a.define(key.Column.Name, key.Expr))
			key.Expr = computed[len(computed)-1].Column.Ref()
		}
		expand.Columns, row = append(expand.Columns, key.Column), append(row, key.Expr)
	}
	expand.Input = extend(n.Input, computed...)
	// A set that is listed twice gives its groups twice, so the keys include the number of the repeat.
	expand.Columns = append(expand.Columns, g.id, a.newColumn("repeat", types.Int))
	repeats := map[int64]int64{}
	for _, set := range g.sets {
		values, id := slices.Clone(row), int64(0)
		for i, key := range g.keys {
			if id <<= 1; !slices.Contains(set, i) {
				values[i], id = plan.Null(key.Column.Type), id|1
			}
		}
		expand.Rows = append(expand.Rows, append(values, integer(types.BigInt, id), integer(types.Int, repeats[id])))
		repeats[id]++
	}
	keys := expand.Columns
	if len(repeats) == len(g.sets) {
		keys = keys[:len(keys)-1]
	}
	grouped := &plan.Aggregate{Input: expand, Keys: plan.Pass(keys)}
	grouped.Calls = a.carryArguments(n.Calls, expand, g.input)
	return grouped
}

// carryArguments makes expand pass on the input columns that the calls read, and returns the calls over those.
func (a *analyzer) carryArguments(calls []plan.AggregateCall, expand *plan.Expand, input columnSet) []plan.AggregateCall {
	copies := map[plan.ColumnID]*plan.Expr{}
	carry := func(c *plan.Expr) *plan.Expr {
		if c.Kind != plan.ColumnExpr || !input[c.ID] {
			return nil
		}
		if copies[c.ID] == nil {
			carried := a.newColumn(c.Name, c.Type)
			copies[c.ID], expand.Columns = carried.Ref(), append(expand.Columns, carried)
			for i := range expand.Rows {
				expand.Rows[i] = append(expand.Rows[i], c)
			}
		}
		return copies[c.ID]
	}
	calls = slices.Clone(calls)
	for i, call := range calls {
		calls[i].Args = (&plan.Expr{Args: call.Args}).MapArgs(func(arg *plan.Expr) *plan.Expr { return replace(arg, carry) }).Args
		if call.Filter != nil {
			calls[i].Filter = replace(call.Filter, carry)
		}
	}
	return calls
}

// groupingCall returns a stand-in for grouping or grouping_id, which overGroups replaces once the keys are known.
func (s *scope) groupingCall(name string, t types.Type, args []*plan.Expr, pos sqlerr.Pos) *plan.Expr {
	if s.block == nil || s.inAggregate {
		refuseGroupingCall(pos)
	}
	s.block.groupingPos = &pos
	return &plan.Expr{Kind: plan.CallExpr, Name: name, Type: t, Args: args, Pos: pos}
}

func isGroupingCall(e *plan.Expr) bool { return e.IsCall("grouping") || e.IsCall("grouping_id") }

func refuseGroupingCall(pos sqlerr.Pos) {
	fail(sqlerr.UnsupportedGroupingExpression, pos, "`grouping` and `grouping_id` describe the groups of ROLLUP, CUBE or GROUPING SETS")
}

func (a *analyzer) groupingValue(b *block, call *plan.Expr) *plan.Expr {
	g := b.grouping
	if g.sets == nil {
		refuseGroupingCall(call.Pos)
	}
	if call.Name == "grouping_id" {
		for i, arg := range call.Args {
			if len(call.Args) != len(g.keys) || g.keyOf(b.definition(arg)) != i {
				fail(sqlerr.GroupingIDColumnMismatch, call.Pos, "the arguments of `grouping_id` must be all the keys of GROUP BY, in order")
			}
		}
		return g.id.Ref()
	}
	key := g.keyOf(b.definition(call.Args[0]))
	if key < 0 {
		fail(sqlerr.GroupingColumnMismatch, call.Pos, "the argument of `grouping` must be a key of GROUP BY")
	}
	shifted := a.call("shiftright", call.Pos, g.id.Ref(), integer(types.Int, int64(len(g.keys)-1-key)))
	return a.cast(a.call("&", call.Pos, shifted, integer(types.BigInt, 1)), types.TinyInt, call.Pos)
}
