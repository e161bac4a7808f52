package join

import (
	"sync/atomic"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Join is one run of a [physical.Probe]: what its workers share.
type Join struct {
	op            *physical.Probe
	table         *Table
	input, output []plan.Column
	// matched has a bit for each built row that has found a match, if the join gives rows by that.
	matched []uint32
}

// New prepares to join batches of the input columns with a table.
func New(a vector.Allocator, op *physical.Probe, t *Table, input, output []plan.Column) *Join {
	j := &Join{op: op, table: t, input: input, output: output}
	if op.GivesBuiltRows() {
		j.matched = vector.Grow[uint32](a, nil, t.rows/32+1)
	}
	return j
}

// prober is one worker's part of a join.
type prober struct {
	*Join
	matcher
	out      *view
	test     *eval.Projection // a mark join's, or nil
	testView *view

	found []bool // the rows of the batch that have a match
	rows  []int32
	mark  vector.Vector
}

// NewOperator returns the operator that probes for one worker.
func (j *Join) NewOperator(w *pipeline.Worker) (_ pipeline.Operator, err error) {
	t := j.table
	p := &prober{Join: j, matcher: matcher{worker: w, coder: coder{table: t}}, out: newView(j.output, j.input, t.schema)}
	positions := eval.Positions(j.input)
	for _, id := range j.op.Keys {
		p.keyPositions = append(p.keyPositions, positions[id])
	}
	if e := j.op.Residual; e != nil {
		p.residualView = viewFor(e, j.input, t.schema)
		if p.residual, err = w.Compiler(p.residualView.schema).Filter(e); err != nil {
			return nil, err
		}
	}
	if e := j.op.Test; e != nil {
		p.testView = viewFor(e, j.input, t.schema)
		p.test, err = w.Compiler(p.testView.schema).Projection([]*plan.Expr{e})
	}
	return p, err
}

func (p *prober) Push(in *vector.Batch, emit pipeline.Emit) error {
	p.propose(in)
	switch kind := p.op.Kind; {
	case kind.KeepsRight():
		return p.emitPairs(in, emit)
	case p.op.BuildLeft:
		return p.markMatches(in)
	case kind == plan.MarkJoin:
		return p.emitMarked(in, emit)
	case kind == plan.SemiJoin && p.exact():
		return p.emitInput(in, p.candidates.rows, emit)
	}
	if err := p.findMatched(in); err != nil {
		return err
	}
	return p.emitInput(in, p.rowsWith(p.op.Kind == plan.SemiJoin), emit)
}

func (p *prober) emitPairs(in *vector.Batch, emit pipeline.Emit) error {
	outer := p.op.KeepsUnmatchedInput()
	if outer {
		p.found = scratch.Fill(p.found, in.Rows, false)
	}
	err := p.each(in, nil, func(matches pairs) error {
		if outer {
			for _, row := range matches.input {
				if p.found[row] && p.op.Kind == plan.SingleJoin {
					return ErrTooManyRows()
				}
				p.found[row] = true
			}
		}
		if p.matched != nil {
			p.markBuilt(matches.built)
		}
		return emit(p.out.of(in, p.table, matches))
	})
	if err != nil || !outer {
		return err
	}
	return p.emitInput(in, p.rowsWith(false), emit)
}

// ErrTooManyRows returns the error of a scalar subquery that gives more than one row.
func ErrTooManyRows() error {
	return sqlerr.ScalarSubqueryTooManyRows.New("a subquery that is used as a value gave more than one row")
}

// emitInput emits ascending rows of the input, beside NULLs if the join has built columns.
func (p *prober) emitInput(in *vector.Batch, rows []int32, emit pipeline.Emit) error {
	if len(rows) == 0 {
		return nil
	}
	return emit(p.out.of(in, p.table, pairs{input: rows, whole: len(rows) == in.Rows}))
}

// rowsWith returns the rows of the batch that have a match, or those that have none.
func (p *prober) rowsWith(match bool) []int32 {
	if !match {
		found := scratch.Bytes(p.found)
		for i := range found {
			found[i] ^= 1
		}
	}
	p.rows = scratch.Resize(p.rows, len(p.found))
	return simd.SelectTrue(p.rows, p.found)
}

// findMatched sets found. With a test, only a pair for which it is true counts, and one for which it
// is NULL makes the row's mark NULL.
func (p *prober) findMatched(in *vector.Batch) error {
	p.found = scratch.Fill(p.found, in.Rows, false)
	if p.exact() && p.test == nil {
		for _, row := range p.candidates.rows {
			p.found[row] = true
		}
		return nil
	}
	return p.each(in, p.found, func(matches pairs) error {
		if p.test == nil {
			for _, row := range matches.input {
				p.found[row] = true
			}
			return nil
		}
		out, err := p.test.Eval(p.testView.of(in, p.table, matches))
		if err != nil {
			return err
		}
		tests := out.Columns[0].Flat()
		for i, passed := range vector.Values[bool](tests) {
			if row := matches.input[i]; tests.IsNull(i) {
				p.mark.SetNull(int(row))
			} else if passed {
				p.found[row] = true
			}
		}
		return nil
	})
}

func (p *prober) emitMarked(in *vector.Batch, emit pipeline.Emit) error {
	t := p.table
	p.mark.Reset(types.Boolean, in.Rows)
	if err := p.findMatched(in); err != nil {
		return err
	}
	if p.op.NullAware && t.rows > 0 {
		p.mark.AddNulls(p.unmatchable)
		if t.hasNullKey {
			scratch.Fill(p.mark.MutableNulls(), in.Rows, true)
		}
	}
	copy(vector.Values[bool](&p.mark), p.found)
	for i, null := range p.mark.Nulls() {
		p.mark.Nulls()[i] = null && !p.found[i]
	}
	out := p.out.of(in, t, pairs{whole: true})
	out.Rows = in.Rows
	for i, c := range p.output {
		if c.ID == p.op.Mark {
			out.Columns[i] = &p.mark
		}
	}
	return emit(out)
}

// markMatches marks the built rows that a batch matches. With no residual condition, input rows with
// equal keys match the same ones, so whichever marks the first of those marks the rest for them all.
func (p *prober) markMatches(in *vector.Batch) error {
	p.found = scratch.Fill(p.found, in.Rows, false)
	if p.residual == nil && !p.candidates.unique {
		if err := p.confirm(in, p.firstPairs(), func(matches pairs) error {
			for i, row := range matches.built {
				word, bit := &p.matched[row/32], uint32(1)<<(row%32)
				p.found[matches.input[i]] = atomic.LoadUint32(word)&bit != 0 || atomic.OrUint32(word, bit)&bit != 0
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return p.each(in, p.found, func(matches pairs) error {
		p.markBuilt(matches.built)
		return nil
	})
}

func (j *Join) markBuilt(rows []int32) {
	for _, row := range rows {
		if word, bit := &j.matched[row/32], uint32(1)<<(row%32); atomic.LoadUint32(word)&bit == 0 {
			atomic.OrUint32(word, bit)
		}
	}
}

// builtSplitRows is the size of the splits in which built rows are given.
const builtSplitRows = 32 << 10

// Splits makes j, once all its input has been probed, the source of the built rows that it still
// owes: those that matched for a semi join, and otherwise those that did not.
func (j *Join) Splits() int { return (j.table.rows + builtSplitRows - 1) / builtSplitRows }

// NewReader implements [pipeline.Source].
func (j *Join) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	out := newView(j.output, j.input, j.table.schema)
	rows := make([]int32, min(w.BatchRows, j.table.rows))
	var flip uint32 = 1
	if j.op.Kind == plan.SemiJoin {
		flip = 0
	}
	return pipeline.ReaderFunc(func(split int, emit pipeline.Emit) error {
		for row, end := split*builtSplitRows, min((split+1)*builtSplitRows, j.table.rows); row < end; {
			n := 0
			for ; row < end && n < len(rows); row++ {
				rows[n] = int32(row)
				n += int(j.matched[row/32]>>(row%32)&1 ^ flip)
			}
			if err := emit(out.of(nil, j.table, pairs{built: rows[:n]})); err != nil {
				return err
			}
		}
		return nil
	}), nil
}
