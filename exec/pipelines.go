package exec

import (
	"slices"

	"github.com/glintsql/glint/exec/internal/aggregate"
	"github.com/glintsql/glint/exec/internal/join"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/scan"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/exec/internal/window"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
)

type newOperator = func(w *pipeline.Worker) (pipeline.Operator, error)

// pipelines returns the pipelines that, run in turn, give n's rows. The stages that n needs are done.
func (q *query) pipelines(n *physical.Node) ([]pipeline.Pipeline, error) {
	op := physical.MapExprs(n.Op, q.withStageValues)
	if len(n.Inputs) == 0 {
		open := func() (pipeline.Source, error) { return q.openSource(n, op) }
		return []pipeline.Pipeline{{Meter: &q.nodes[n.ID].meter, Open: open}}, nil
	}
	var inputs []pipeline.Pipeline
	for _, input := range n.Inputs {
		more, err := q.pipelines(input)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, more...)
	}
	if probe, ok := op.(*physical.Probe); ok {
		return q.joinPipelines(n, probe, inputs), nil
	}
	return q.withStep(inputs, n, func(w *pipeline.Worker) (pipeline.Operator, error) { return q.newOperator(w, n, op) }), nil
}

func (q *query) withStep(pipelines []pipeline.Pipeline, n *physical.Node, operator newOperator) []pipeline.Pipeline {
	for i := range pipelines {
		pipelines[i].Steps = append(slices.Clip(pipelines[i].Steps), pipeline.Step{Meter: &q.nodes[n.ID].meter, New: operator})
	}
	return pipelines
}

func (q *query) joinPipelines(n *physical.Node, op *physical.Probe, inputs []pipeline.Pipeline) []pipeline.Pipeline {
	table := q.stages[op.Stage].table
	if table.Rows() == 0 && !op.KeepsUnmatchedInput() {
		return nil
	}
	j := join.New(q.account(n), op, table, n.Inputs[0].Output, n.Output)
	pipelines := q.withStep(inputs, n, j.NewOperator)
	if op.GivesBuiltRows() {
		open := func() (pipeline.Source, error) { return j, nil }
		pipelines = append(pipelines, pipeline.Pipeline{Meter: &q.nodes[n.ID].meter, Open: open})
	}
	return pipelines
}

func (q *query) openSource(n *physical.Node, op physical.Operator) (pipeline.Source, error) {
	switch op := op.(type) {
	case *physical.Scan:
		return q.openScan(n, op)
	case *physical.Values:
		return values{op}, nil
	case *physical.Read:
		return q.stages[op.Stage].rows.Source(op.Positions), nil
	case *physical.Recursive:
		return recursion{q, op}, nil
	default:
		return nil, sqlerr.Internal.New("%T is not a source", op)
	}
}

func (q *query) openScan(n *physical.Node, op *physical.Scan) (_ pipeline.Source, err error) {
	s := &scan.Source{Op: op, Table: op.Table, Output: n.Output, Allocator: q.account(n)}
	if s.Table == nil {
		if s.Table, err = q.runtime.config.Open(q.Context, *op.Descriptor); err != nil {
			return nil, err
		}
	}
	for _, f := range op.JoinFilters {
		s.Filters = append(s.Filters, q.stages[f.Stage].table.Filter(f.Key))
	}
	if op.Cutoff != nil {
		s.Cutoff = &q.nodes[op.Cutoff.Node].cutoff
	}
	return s, s.Open(&q.Query)
}

func (q *query) newOperator(w *pipeline.Worker, n *physical.Node, op physical.Operator) (pipeline.Operator, error) {
	input := n.Inputs[0].Output
	switch op := op.(type) {
	case *physical.Filter:
		return newFilter(w, op, input, n.Output)
	case *physical.Project:
		return newProject(w, op, input)
	case *physical.Generate:
		return newGenerate(w, op, input, n.Output), nil
	case *physical.Union:
		return pipeline.OperatorFunc(forward), nil
	case *physical.Aggregate:
		if op.Final {
			return aggregate.NewFinal(w, q.account(n), op)
		}
		return aggregate.NewPartial(w, q.account(n), op, input)
	case *physical.Window:
		return window.New(w, q.account(n), op, input, n.Output)
	case *physical.TopN:
		return sorting.NewTopN(w, q.account(n), op, &q.nodes[n.ID].cutoff, input, n.Output), nil
	default:
		return nil, sqlerr.Internal.New("%T is not a streaming operator", op)
	}
}
