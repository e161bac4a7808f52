package analyzer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// setOp combines the analyzed inputs of a set operation. The result has the first one's names.
func (a *analyzer) setOp(op *ast.SetOp, inputs []*relation) *relation {
	common := commonColumns(inputs, op.Pos)
	nodes := make([]plan.Node, len(inputs))
	for i, input := range inputs {
		nodes[i] = a.conform(input, common, op.Pos)
	}
	var n plan.Node
	switch {
	case op.Kind == ast.Union:
		n = &plan.Union{Inputs: nodes, Columns: a.newColumns(schemaOf(nodes[0].Output()))}
	case op.All:
		n = a.matchRows(op, a.numberCopies(nodes[0], op.Pos), a.numberCopies(nodes[1], op.Pos))
	default:
		n = a.matchRows(op, nodes[0], nodes[1])
	}
	if !op.All {
		n = distinct(n, op.Pos)
	}
	attrs := inputs[0].visible()
	for i, c := range n.Output()[:len(attrs)] {
		differs := func(n plan.Node) bool {
			return !slices.Equal(a.declared[n.Output()[i].ID].Lengths, a.declared[attrs[i].ID].Lengths)
		}
		if a.declared[attrs[i].ID].Type == c.Type && !slices.ContainsFunc(nodes, differs) {
			a.inherit(c.ID, attrs[i].ID)
		}
		attrs[i].Column = c
	}
	return newRelation(n, attrs)
}

func commonColumns(inputs []*relation, pos sqlerr.Pos) []types.Type {
	common := inputs[0].types()
	for n, input := range inputs[1:] {
		next := input.types()
		if len(next) != len(common) {
			fail(sqlerr.NumColumnsMismatch, pos, "input %d has %d column(s) but the first has %d", n+2, len(next), len(common))
		}
		for i, t := range next {
			wider, ok := types.Common(common[i], t)
			if !ok {
				wider, ok = common[i], sameShape(common[i], t)
			}
			if !ok {
				fail(sqlerr.IncompatibleColumnType, pos, "column %d is %s in input %d but %s before it", i+1, t, n+2, common[i])
			}
			common[i] = wider
		}
	}
	return common
}

// sameShape reports whether two types differ at most in the names of fields.
func sameShape(x, y types.Type) bool {
	return x == y || x.IsNested() && x.Kind() == y.Kind() &&
		slices.EqualFunc(x.Fields(), y.Fields(), func(x, y types.Field) bool { return sameShape(x.Type, y.Type) })
}

// matchRows keeps the left rows that equal a right one, for INTERSECT, or that equal none, for EXCEPT.
func (a *analyzer) matchRows(op *ast.SetOp, left, right plan.Node) plan.Node {
	refuseMaps(left, op.Pos)
	var terms []*plan.Expr
	others := right.Output()
	for i, c := range left.Output() {
		terms = append(terms, a.call("<=>", op.Pos, c.Ref(), others[i].Ref()))
	}
	n := &plan.Join{Kind: plan.SemiJoin, Left: left, Right: right, Condition: plan.And(terms...)}
	if op.Kind == ast.Except {
		n.Kind = plan.AntiJoin
	}
	return n
}

// numberCopies adds a column that numbers the copies of each row. With it, rows are distinct, so
// INTERSECT ALL and EXCEPT ALL pair the nth copy on one side with the nth on the other.
func (a *analyzer) numberCopies(n plan.Node, pos sqlerr.Pos) plan.Node {
	refuseMaps(n, pos)
	call := plan.WindowCall{AggregateCall: plan.AggregateCall{Column: a.newColumn("copy", types.Int), Name: "row_number"}, Frame: rowsSoFar}
	return &plan.Window{Input: n, Partition: refs(n.Output()), Calls: []plan.WindowCall{call}}
}

func distinct(n plan.Node, pos sqlerr.Pos) plan.Node {
	refuseMaps(n, pos)
	keys := plan.Pass(n.Output())
	if len(keys) == 0 {
		return &plan.Limit{Input: n, Count: 1}
	}
	return &plan.Aggregate{Input: n, Keys: keys}
}

func refuseMaps(n plan.Node, pos sqlerr.Pos) {
	for _, c := range n.Output() {
		if c.Type.Contains(types.MapKind) {
			fail(sqlerr.UnsupportedFeature, pos, "rows cannot be compared, because column %s is of type %s", quote(c.Name), c.Type)
		}
	}
}
