// Package aggregate groups rows and folds each group, in two steps with a shuffle between them.
// The partial step keeps a table that fits the cache unless a larger one pays; the final step sees
// one partition at a time.
package aggregate

import (
	"math"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// table is the groups and their states, for either step.
type table struct {
	worker       *pipeline.Worker
	groups       *groups // nil if there are no keys, and so one group
	calls        []*function.Aggregate
	accumulators []function.Accumulator
	zeros        []int32

	views []vector.Vector
	out   vector.Batch
}

func newTable(w *pipeline.Worker, a vector.Allocator, op *physical.Aggregate) (*table, error) {
	t := &table{worker: w}
	var keys []*vector.Vector
	for _, key := range op.Keys {
		keys = append(keys, vector.NewIn(a, key.Type, 0))
	}
	if keys != nil {
		t.groups = newGroups(a, keys)
	}
	for _, call := range op.Calls {
		bound, err := w.Plan.RebindAggregate(call)
		if err != nil {
			return nil, err
		}
		t.calls, t.accumulators = append(t.calls, bound), append(t.accumulators, bound.New(a))
	}
	t.views, t.out.Columns = pipeline.Views(len(op.Keys) + len(op.Calls))
	t.resize(t.len())
	return t, nil
}

func (t *table) len() int {
	if t.groups == nil {
		return 1
	}
	return t.groups.len()
}

func (t *table) resize(groups int) {
	for _, accumulator := range t.accumulators {
		accumulator.Resize(groups)
	}
}

// assign returns the group of each row of a batch that starts with the keys.
func (t *table) assign(in *vector.Batch) ([]int32, error) {
	if t.groups == nil {
		t.zeros = scratch.Resize(t.zeros, in.Rows)
		return t.zeros, nil
	}
	before := t.len()
	if before > math.MaxInt32/2 {
		return nil, sqlerr.LimitExceeded.New("one partition of an aggregation has more than %d groups", math.MaxInt32/2)
	}
	ids := t.groups.assign(in.Columns[:len(t.groups.keys)])
	if t.len() > before {
		t.resize(t.len())
	}
	return ids, nil
}

// drain emits every group, with its results if final and otherwise its states, and empties the table.
func (t *table) drain(final bool, emit pipeline.Emit) error {
	for first, total := 0, t.len(); first < total; first += t.out.Rows {
		t.out.Rows = min(t.worker.BatchRows, total-first)
		if t.groups != nil {
			for i, key := range t.groups.keys {
				t.views[i].Slice(key, first, first+t.out.Rows)
				t.out.Columns[i] = &t.views[i]
			}
		}
		if err := t.emitCalls(final, first, emit); err != nil {
			return err
		}
	}
	t.resize(0)
	if t.groups != nil {
		t.groups.reset()
	}
	t.resize(t.len())
	return nil
}

// emitCalls completes t.out, whose keys are set, with the groups from first on, and emits it.
func (t *table) emitCalls(final bool, first int, emit pipeline.Emit) error {
	columns := t.out.Columns[len(t.views)-len(t.calls):]
	for i, accumulator := range t.accumulators {
		if !final {
			columns[i].Reset(t.calls[i].State, t.out.Rows)
			accumulator.Export(columns[i], first)
			continue
		}
		columns[i].Reset(t.calls[i].Result, t.out.Rows)
		if err := accumulator.Finish(columns[i], first); err != nil {
			return err
		}
	}
	return emit(&t.out)
}

// final merges states. Its input is the keys and then one state for each call.
type final struct{ *table }

// NewFinal returns the final step for one worker.
func NewFinal(w *pipeline.Worker, a vector.Allocator, op *physical.Aggregate) (pipeline.Operator, error) {
	t, err := newTable(w, a, op)
	return final{t}, err
}

func (f final) Push(in *vector.Batch, _ pipeline.Emit) error {
	ids, err := f.assign(in)
	for i := 0; err == nil && i < len(f.accumulators); i++ {
		err = f.accumulators[i].Merge(ids, in.Columns[len(in.Columns)-len(f.accumulators)+i].Flat())
	}
	return err
}

func (f final) Flush(last bool, emit pipeline.Emit) error {
	if last {
		return nil
	}
	return f.drain(true, emit)
}

// positiveZeros returns a key column in which -0.0, which groups with 0.0, also shows as 0.0.
func positiveZeros(buf, key *vector.Vector) *vector.Vector {
	if t := key.Type(); !t.Contains(types.FloatKind) && !t.Contains(types.DoubleKind) {
		return key
	}
	buf.Reset(key.Type(), 0)
	buf.Append(key)
	clearAllSigns(buf)
	return buf
}

func clearAllSigns(v *vector.Vector) {
	switch {
	case v.Type() == types.Float:
		clearSigns(vector.Values[float32](v))
	case v.Type() == types.Double:
		clearSigns(vector.Values[float64](v))
	case v.Layout() == vector.ListLayout:
		clearAllSigns(v.Elements())
	case v.Layout() == vector.StructLayout:
		for _, field := range v.Fields() {
			clearAllSigns(field)
		}
	}
}

func clearSigns[T float32 | float64](values []T) {
	for i, x := range values {
		if x == 0 {
			values[i] = 0
		}
	}
}
