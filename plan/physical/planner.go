package physical

import (
	"maps"
	"slices"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Build plans an optimized logical plan.
func Build(c *plan.Context, root plan.Node) (*Plan, error) {
	p := &planner{
		context: c, estimator: stats.NewEstimator(),
		shared: map[plan.SharedID]StageID{}, subqueries: map[plan.Node]StageID{},
	}
	output := root.Output()
	p.stage(&Result{len(output)}, p.exactly(root, output), output)
	if p.err != nil {
		return nil, p.err
	}
	return &Plan{p.stages, Session{c.Env.TimeZone, c.Env.Now, c.Env.Catalog, c.Env.Database, c.Env.User}}, nil
}

type planner struct {
	context    *plan.Context
	estimator  *stats.Estimator
	stages     []*Stage
	nodes      int
	shared     map[plan.SharedID]StageID
	subqueries map[plan.Node]StageID
	err        error // the first; planning goes on, and its result is dropped
}

// need is the set of columns that the operators above a node read.
type need map[plan.ColumnID]bool

func needOf(columns []plan.Column) need {
	n := make(need, len(columns))
	for _, c := range columns {
		n[c.ID] = true
	}
	return n
}

// with returns n and the columns that the expressions, some of which may be nil, read.
func (n need) with(exprs ...*plan.Expr) need {
	more := need{}
	maps.Copy(more, n)
	for _, e := range exprs {
		if e != nil {
			for _, id := range e.Columns() {
				more[id] = true
			}
		}
	}
	return more
}

// keep returns the needed columns, each once.
func (n need) keep(columns []plan.Column) []plan.Column {
	seen := need{}
	return slices.DeleteFunc(slices.Clone(columns), func(c plan.Column) bool {
		drop := !n[c.ID] || seen[c.ID]
		seen[c.ID] = true
		return drop
	})
}

func (p *planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// node returns a node for op, with each scalar subquery in it replaced by the value of a stage that the node needs.
func (p *planner) node(op Operator, output []plan.Column, inputs ...*Node) *Node {
	p.nodes++
	n := &Node{ID: p.nodes, Inputs: inputs, Output: output}
	n.Op = MapExprs(op, func(e *plan.Expr) *plan.Expr {
		return e.Rewrite(func(e *plan.Expr) *plan.Expr {
			if e.Query == nil {
				return e
			}
			stage := p.subquery(e)
			n.Needs = append(n.Needs, stage)
			return &plan.Expr{Kind: plan.StageValue, Type: e.Type, ID: plan.ColumnID(stage), Pos: e.Pos}
		})
	})
	return n
}

func (p *planner) subquery(e *plan.Expr) StageID {
	if e.Kind != plan.ScalarSubquery {
		p.fail(sqlerr.UnsupportedFeature.At(e.Pos, "an IN or EXISTS subquery cannot be used here"))
	}
	if _, ok := p.subqueries[e.Query]; !ok {
		column := e.Query.Output()[:1]
		p.subqueries[e.Query] = p.stage(&Value{column[0].ID}, p.lower(e.Query, needOf(column)), column)
	}
	return p.subqueries[e.Query]
}

// stage ends input's stage with a sink that keeps the columns.
func (p *planner) stage(sink Operator, input *Node, columns []plan.Column) StageID {
	p.stages = append(p.stages, &Stage{Root: p.node(sink, columns, input)})
	return StageID(len(p.stages) - 1)
}

// read starts a stage with the needed columns of another.
func (p *planner) read(stage StageID, needed need) *Node {
	stored := p.stages[stage].Root.Output
	op := &Read{Stage: stage}
	n := p.node(op, nil)
	for i, c := range stored {
		if needed[c.ID] {
			op.Positions, n.Output = append(op.Positions, i), append(n.Output, c)
		}
	}
	n.Needs = []StageID{stage}
	return n
}

// exchange passes the needed columns of input through a sink.
func (p *planner) exchange(sink Operator, input *Node, needed need) *Node {
	return p.read(p.stage(sink, input, needed.keep(input.Output)), needed)
}

// project computes items over input, unless they are input's output already.
func (p *planner) project(input *Node, items []plan.Named) *Node {
	if slices.EqualFunc(input.Output, items, func(c plan.Column, item plan.Named) bool {
		return item.Expr.Kind == plan.ColumnExpr && item.Expr.ID == c.ID && item.Column.ID == c.ID
	}) {
		return input
	}
	output := mapSlice(items, func(item plan.Named) plan.Column { return item.Column })
	return p.node(&Project{[][]*plan.Expr{exprsOf(items)}}, output, input)
}

// exactly plans n so that its output is just the columns, in order.
func (p *planner) exactly(n plan.Node, columns []plan.Column) *Node {
	return p.project(p.lower(n, needOf(columns)), plan.Pass(columns))
}

// withColumns plans n with the needed columns and one for each expression, whose IDs it returns.
func (p *planner) withColumns(n plan.Node, needed need, exprs []*plan.Expr) (*Node, []plan.ColumnID) {
	input := p.lower(n, needed.with(exprs...))
	ids := make([]plan.ColumnID, len(exprs))
	var computed []plan.Named
	for i, e := range exprs {
		if ids[i] = e.ID; e.Kind != plan.ColumnExpr {
			column := p.context.IDs.Column("key", e.Type)
			ids[i], computed = column.ID, append(computed, plan.Named{Column: column, Expr: e})
		}
	}
	if computed != nil {
		input = p.project(input, append(plan.Pass(needed.withIDs(ids).keep(input.Output)), computed...))
	}
	return input, ids
}

func (n need) withIDs(ids []plan.ColumnID) need {
	more := n.with()
	for _, id := range ids {
		more[id] = true
	}
	return more
}
