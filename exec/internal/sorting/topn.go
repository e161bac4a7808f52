package sorting

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// topN passes on the first rows of each split, in sorted order. It drops rows past the cutoff on arrival.
type topN struct {
	worker    *pipeline.Worker
	op        *physical.TopN
	schema    []plan.Column
	positions []int // of schema in the input
	first     int   // the first key's position in the input

	held, spare []*vector.Vector
	contenders  Contenders
	sorter      Sorter
	rows        []int32
	sliced      pipeline.Sliced
}

// NewTopN returns the operator for one worker.
func NewTopN(w *pipeline.Worker, a vector.Allocator, op *physical.TopN, cutoff *Cutoff, input, output []plan.Column) pipeline.Operator {
	positions := eval.Positions(input)
	t := &topN{worker: w, op: op, schema: output, first: positions[op.Keys[0].Column], sorter: Sorter{Allocator: a}}
	t.contenders = Contenders{Cutoff: cutoff, Order: op.Keys[0].Order}
	for _, c := range output {
		t.positions = append(t.positions, positions[c.ID])
		t.held, t.spare = append(t.held, vector.NewIn(a, c.Type, 0)), append(t.spare, vector.NewIn(a, c.Type, 0))
	}
	return t
}

func (t *topN) Push(in *vector.Batch, _ pipeline.Emit) error {
	rows := t.contenders.Select(in.Columns[t.first])
	if len(rows) == 0 {
		return nil
	}
	for i, position := range t.positions {
		t.held[i].AppendRows(in.Columns[position], rows)
	}
	if int64(t.held[0].Len()) < max(2*t.op.Count, 1024) {
		return nil
	}
	return t.cut()
}

// cut sorts the held rows and keeps the wanted number.
func (t *topN) cut() error {
	keys := Keys(t.op.Keys, t.schema, t.held)
	t.rows = scratch.Sequence(t.rows, 0, t.held[0].Len())
	if err := t.sorter.Sort(keys, t.rows); err != nil {
		return err
	}
	rows := t.rows[:min(int64(len(t.rows)), t.op.Count)]
	if int64(len(rows)) == t.op.Count && len(rows) > 0 {
		t.contenders.Cutoff.lower(keys[0].Values.Row(int(rows[len(rows)-1])), keys[0].Order)
	}
	for i, column := range t.held {
		t.spare[i].Reset(column.Type(), 0)
		t.spare[i].AppendRows(column, rows)
	}
	t.held, t.spare = t.spare, t.held
	return nil
}

func (t *topN) Flush(_ bool, emit pipeline.Emit) error {
	if t.held[0].Len() == 0 {
		return nil
	}
	if err := t.cut(); err != nil {
		return err
	}
	err := t.sliced.Emit(t.worker, t.held, 0, t.held[0].Len(), emit)
	for _, column := range t.held {
		column.Reset(column.Type(), 0)
	}
	return err
}
