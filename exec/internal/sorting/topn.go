package sorting

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// topN passes on the first rows of each split, in sorted order. Once a worker has seen enough rows
// it drops, on arrival, those whose first key comes after all of theirs.
type topN struct {
	worker    *pipeline.Worker
	op        *physical.TopN
	schema    []plan.Column
	positions []int // of schema in the input
	first     int   // the first key's position in the input

	held, spare []*vector.Vector
	bound       *vector.Vector // the first key of the last row wanted so far, or nil
	sorter      Sorter
	items       []item
	rows        []int32
	sliced      pipeline.Sliced
}

// NewTopN returns the operator for one worker.
func NewTopN(w *pipeline.Worker, a vector.Allocator, op *physical.TopN, input, output []plan.Column) pipeline.Operator {
	positions := eval.Positions(input)
	t := &topN{worker: w, op: op, schema: output, first: positions[op.Keys[0].Column], sorter: Sorter{Allocator: a}}
	for _, c := range output {
		t.positions = append(t.positions, positions[c.ID])
		t.held, t.spare = append(t.held, vector.NewIn(a, c.Type, 0)), append(t.spare, vector.NewIn(a, c.Type, 0))
	}
	return t
}

func (t *topN) Push(in *vector.Batch, _ pipeline.Emit) error {
	rows := t.contenders(in.Columns[t.first].Flat())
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

// contenders returns the rows whose first key does not come after the bound, going by its prefix.
func (t *topN) contenders(key *vector.Vector) []int32 {
	t.rows = scratch.Sequence(t.rows, 0, key.Len())
	order, bound := t.op.Keys[0].Order, make([]item, 1)
	if t.bound == nil || t.bound.Layout() != key.Layout() || !(Key{t.bound, order}).leadingPrefixes(bound) {
		return t.rows
	}
	t.items = scratch.Resize(t.items, key.Len())
	for i := range t.items {
		t.items[i].row = int32(i)
	}
	Key{key, order}.leadingPrefixes(t.items)
	rows := t.rows[:0]
	for _, it := range t.items {
		if it.prefix < bound[0].prefix || it.prefix == bound[0].prefix && t.beats(key, int(it.row)) {
			rows = append(rows, it.row)
		}
	}
	return rows
}

// beats reports whether a row may come before the bound's row. That one came earlier, so it wins a full tie.
func (t *topN) beats(key *vector.Vector, row int) bool {
	c := t.op.Keys[0].Compare(key, row, t.bound, 0)
	return c < 0 || c == 0 && len(t.op.Keys) > 1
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
		t.bound = keys[0].Values.Row(int(rows[len(rows)-1]))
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
