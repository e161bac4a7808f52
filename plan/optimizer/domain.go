package optimizer

import (
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// joinDomain decorrelates any plan, as Neumann and Kemper describe in "Unnesting Arbitrary Queries". It
// computes right once for all the distinct values of the left columns that it reads, the domain, and
// returns the terms that give each left row the results for its own values.
func (o *optimizer) joinDomain(left, right plan.Node) (_, _ plan.Node, terms []*plan.Expr) {
	outer := freeColumns(right).pick(left.Output())
	if i := slices.IndexFunc(outer, func(c plan.Column) bool { return c.Type.Contains(types.MapKind) }); i >= 0 {
		o.fail(sqlerr.UnsupportedSubqueryExpressionCategory.New("this subquery cannot refer to `%s`, because maps cannot be compared", outer[i].Name))
	}
	if o.isClosed(left) {
		var d *definition
		d, left = o.share("outer", left)
		d.pinned = hasNode(d.plan, func(n plan.Node) bool {
			return is[*plan.Aggregate](n) || is[*plan.Window](n) || is[*plan.Limit](n)
		})
	}
	d := domain{o, outer, setOf(outer), &plan.Aggregate{Input: left, Keys: plan.Pass(outer)}}
	right, values := d.push(right)
	return left, right, d.same(outer, values)
}

type domain struct {
	*optimizer
	outer []plan.Column
	set   columnSet
	rows  plan.Node // to be cloned for each use
}

// push returns the rows of n for every row of the domain, and the columns that hold that row.
func (d domain) push(n plan.Node) (_ plan.Node, values []plan.Column) {
	if !d.isReadBy(n) {
		rows := d.clone(d.rows)
		return d.apply(rows, n, plan.NoSide), rows.Output()
	}
	switch n := n.(type) {
	case *plan.Join:
		return d.pushJoin(n)
	case *plan.Union:
		return d.pushUnion(n)
	case *plan.Recursive:
		d.fail(sqlerr.UnsupportedFeature.New("a recursive query cannot refer to the columns of an outer query"))
		return n, d.outer
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			rows := d.clone(d.rows)
			return d.applyTotals(n, func(grouped plan.Node) plan.Node {
				right, values := d.push(grouped)
				return &plan.Join{Kind: plan.LeftJoin, Left: rows, Right: right, Condition: conjunction(d.same(rows.Output(), values))}
			}), rows.Output()
		}
	}
	input, values := d.push(plan.Inputs(n)[0])
	n = d.bind(n, values)
	if expand, ok := n.(*plan.Expand); ok {
		copies := d.fresh(values)
		rows := mapped(expand.Rows, func(row []*plan.Expr) []*plan.Expr { return slices.Concat(row, refsOf(values)) })
		return &plan.Expand{Input: input, Columns: slices.Concat(expand.Columns, copies), Rows: rows}, copies
	}
	return d.perGroup(n, input, values), values
}

func (d domain) isReadBy(n plan.Node) bool { return freeColumns(n).intersects(d.set) }

// bind makes n's own expressions read the given columns in place of the outer ones.
func (d domain) bind(n plan.Node, values []plan.Column) plan.Node {
	return plan.MapExprs(n, pairing(d.outer, refsOf(values)).apply)
}

// same returns the terms that two rows of the domain are the same.
func (d domain) same(a, b []plan.Column) []*plan.Expr {
	terms := make([]*plan.Expr, len(a))
	for i := range a {
		terms[i] = d.call("<=>", a[i].Ref(), b[i].Ref())
	}
	return terms
}

func (d domain) pushJoin(n *plan.Join) (plan.Node, []plan.Column) {
	if n.Kind == plan.InnerJoin && !d.isReadBy(n.Left) {
		right, values := d.push(n.Right)
		return withInputs(d.bind(n, values), n.Left, right), values
	}
	left, values := d.push(n.Left)
	if n.Kind != plan.FullJoin && !d.isReadBy(n.Right) {
		return withInputs(d.bind(n, values), left, n.Right), values
	}
	right, rightValues := d.push(n.Right)
	join := changed(d.bind(n, values).(*plan.Join), func(n *plan.Join) {
		n.Left, n.Right, n.Condition = left, right, conjunction(d.same(values, rightValues), termsOf(n.Condition))
	})
	if n.Kind != plan.FullJoin {
		return join, values
	}
	either := make([]plan.Named, len(values))
	for i, c := range values {
		either[i] = d.named(c.Name, coalesce(c.Ref(), rightValues[i].Ref()))
	}
	return extend(join, either...), columnsOf(either)
}

func (d domain) pushUnion(n *plan.Union) (plan.Node, []plan.Column) {
	values := d.fresh(d.outer)
	inputs := mapped(n.Inputs, func(input plan.Node) plan.Node {
		pushed, values := d.push(input)
		return restore(pushed, slices.Concat(input.Output(), values))
	})
	return &plan.Union{Inputs: inputs, Columns: slices.Concat(n.Columns, values)}, values
}
