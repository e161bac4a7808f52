package exec

import (
	"slices"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// withStageValues replaces the values of finished stages in e by literals, and folds the calls that
// this makes constant, so that e is as cheap to test and as good for pruning as any other.
func (q *query) withStageValues(e *plan.Expr) *plan.Expr {
	if e.Kind == plan.StageValue {
		return plan.Literal(q.stages[e.ID].value)
	}
	replaced := e.MapArgs(q.withStageValues)
	if replaced == e || e.Kind != plan.CallExpr || e.Traits.Volatile ||
		slices.ContainsFunc(replaced.Args, func(arg *plan.Expr) bool { return arg.Kind != plan.LiteralExpr }) {
		return replaced
	}
	if value, err := eval.Constant(q.Plan, replaced); err == nil {
		return plan.Literal(value)
	}
	return replaced // it fails only if a row reaches it
}

// values is the source of constant rows.
type values struct{ *physical.Values }

func (values) Splits() int { return 1 }

func (v values) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	return pipeline.ReaderFunc(func(_ int, emit pipeline.Emit) error {
		return new(pipeline.Sliced).Emit(w, v.Data, 0, v.Rows, emit)
	}), nil
}

func forward(in *vector.Batch, emit pipeline.Emit) error { return emit(in) }

func newFilter(w *pipeline.Worker, op *physical.Filter, input, output []plan.Column) (pipeline.Operator, error) {
	filter, err := w.Compiler(input).Filter(op.Condition)
	positions := positionsOf(output, input)
	var selected pipeline.Selected
	return pipeline.OperatorFunc(func(in *vector.Batch, emit pipeline.Emit) error {
		rows, err := filter.Select(in)
		if err != nil {
			return err
		}
		return emit(selected.Subset(in, positions, rows))
	}), err
}

func newProject(w *pipeline.Worker, op *physical.Project, input []plan.Column) (pipeline.Operator, error) {
	compiler, projections := w.Compiler(input), make([]*eval.Projection, len(op.Rows))
	for i, row := range op.Rows {
		var err error
		if projections[i], err = compiler.Projection(row); err != nil {
			return nil, err
		}
	}
	return pipeline.OperatorFunc(func(in *vector.Batch, emit pipeline.Emit) error {
		for _, projection := range projections {
			if err := projection.Each(in, emit); err != nil {
				return err
			}
		}
		return nil
	}), nil
}
