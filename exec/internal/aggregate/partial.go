package aggregate

import (
	"slices"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// Past cachedGroups, the table grows only while at least one row in revisitShare finds a group
	// from an earlier batch, and never past maxGroups.
	cachedGroups = 48 << 10
	maxGroups    = 4 << 20
	revisitShare = 16
	// bypassRows is how many rows skip the table after one that merged almost none.
	bypassRows = 16 * cachedGroups
)

// partial folds rows into states.
type partial struct {
	*table
	keys    int
	inputs  *eval.Projection // the keys, and then each call's arguments and filter
	calls   []callInput
	bySplit bool // states never span splits, which also keeps them in order

	rows     int // since the table was last emptied
	bypass   int // rows still to go past the table
	keyBufs  []vector.Vector
	args     []*vector.Vector
	passed   []int32
	ids      []int32
	sequence []int32
	filtered pipeline.Selected
}

// callInput is where a call's inputs are in the projection.
type callInput struct {
	args   []int
	filter int // or -1
}

// NewPartial returns the partial step for one worker, over batches of the input columns.
func NewPartial(w *pipeline.Worker, a vector.Allocator, op *physical.Aggregate, input []plan.Column) (pipeline.Operator, error) {
	t, err := newTable(w, a, op)
	if err != nil {
		return nil, err
	}
	p := &partial{table: t, keys: len(op.Keys), keyBufs: make([]vector.Vector, len(op.Keys))}
	p.bySplit = op.BySplit || slices.ContainsFunc(t.calls, func(call *function.Aggregate) bool { return call.Ordered })
	exprs := slices.Clone(op.Keys)
	for _, call := range op.Calls {
		in := callInput{filter: -1}
		for _, arg := range call.Args {
			in.args, exprs = append(in.args, len(exprs)), append(exprs, arg)
		}
		if call.Filter != nil {
			in.filter, exprs = len(exprs), append(exprs, call.Filter)
		}
		p.calls = append(p.calls, in)
	}
	p.inputs, err = w.Compiler(input).Projection(exprs)
	return p, err
}

func (p *partial) Push(in *vector.Batch, emit pipeline.Emit) error {
	return p.inputs.Each(in, func(values *vector.Batch) error { return p.absorb(values, emit) })
}

func (p *partial) absorb(in *vector.Batch, emit pipeline.Emit) error {
	for i := range p.keys {
		in.Columns[i] = positiveZeros(&p.keyBufs[i], in.Columns[i])
	}
	if p.bypass > 0 {
		return p.passThrough(in, emit)
	}
	before := p.len()
	ids, err := p.assign(in)
	if err != nil {
		return err
	}
	p.rows += in.Rows
	if err := p.update(in, ids); err != nil || p.len() < cachedGroups || p.len() < maxGroups && revisits(ids, before) {
		return err
	}
	if p.rows < p.len()+p.len()/8 {
		p.bypass = bypassRows
	}
	p.rows = 0
	return p.drain(false, emit)
}

// revisits reports whether enough rows belong to groups before the given one. The last of those does
// not count: its run of equal keys may simply have started in the previous batch.
func revisits(ids []int32, before int) bool {
	old := 0
	for _, id := range ids {
		old += int(uint32(id-int32(before-1)) >> 31)
	}
	return old*revisitShare >= len(ids) || len(ids) < 4*revisitShare
}

// passThrough makes each row a group of its own.
func (p *partial) passThrough(in *vector.Batch, emit pipeline.Emit) error {
	p.bypass -= in.Rows
	p.sequence = scratch.Sequence(p.sequence, 0, in.Rows)
	p.resize(in.Rows)
	defer p.resize(0)
	if err := p.update(in, p.sequence); err != nil {
		return err
	}
	p.out.Rows = in.Rows
	copy(p.out.Columns, in.Columns[:p.keys])
	return p.emitCalls(false, 0, emit)
}

func (p *partial) update(in *vector.Batch, ids []int32) error {
	for i, call := range p.calls {
		groups, args := ids, p.filtered.All(in, call.args)
		if call.filter >= 0 {
			filter := in.Columns[call.filter].Flat()
			p.passed = scratch.Resize(p.passed, in.Rows)
			rows := scratch.DropMasked(simd.SelectTrue(p.passed, vector.Values[bool](filter)), filter.Nulls())
			p.ids = scratch.Resize(p.ids, len(rows))
			simd.Gather(p.ids, ids, rows)
			groups, args = p.ids, p.filtered.Subset(in, call.args, rows)
		}
		p.args = p.args[:0]
		for _, arg := range args.Columns {
			p.args = append(p.args, arg.Flat())
		}
		if err := p.accumulators[i].Update(groups, p.args); err != nil {
			return err
		}
	}
	return nil
}

func (p *partial) Flush(last bool, emit pipeline.Emit) error {
	if p.rows == 0 || !last && !p.bySplit {
		return nil
	}
	p.rows = 0
	return p.drain(false, emit)
}
