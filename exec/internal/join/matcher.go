package join

import (
	"slices"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/vector"
)

// pairs is rows of the input beside rows of the table.
type pairs struct {
	input, built []int32
	// whole is set if input is every row of the batch, once and in order.
	whole bool
}

// keep narrows p, in place, to the pairs at the ascending positions.
func (p *pairs) keep(positions []int32) {
	if len(positions) == len(p.input) {
		return
	}
	for i, position := range positions {
		p.input[i], p.built[i] = p.input[position], p.built[position]
	}
	p.input, p.built, p.whole = p.input[:len(positions)], p.built[:len(positions)], false
}

// view shows chosen columns of both sides at some pairs, without copying values.
type view struct {
	schema  []plan.Column
	sources []source
	views   []vector.Vector
	out     vector.Batch
}

// source is where a column comes from. One that is on neither side, the mark, is set by the prober.
type source struct{ input, built int }

func newView(schema, input, built []plan.Column) *view {
	v := &view{schema: schema}
	v.views, v.out.Columns = pipeline.Views(len(schema))
	for _, c := range schema {
		has := func(other plan.Column) bool { return other.ID == c.ID }
		v.sources = append(v.sources, source{slices.IndexFunc(input, has), slices.IndexFunc(built, has)})
	}
	return v
}

// viewFor returns a view of the columns that e reads.
func viewFor(e *plan.Expr, input, built []plan.Column) *view {
	ids := e.Columns()
	schema := slices.DeleteFunc(slices.Concat(input, built), func(c plan.Column) bool { return !slices.Contains(ids, c.ID) })
	return newView(schema, input, built)
}

// of returns the view's columns at the pairs. A side whose rows are nil shows NULLs.
func (v *view) of(in *vector.Batch, t *Table, p pairs) *vector.Batch {
	v.out.Rows = max(len(p.input), len(p.built))
	for i, s := range v.sources {
		column := &v.views[i]
		switch {
		case s.input >= 0 && p.whole:
			column = in.Columns[s.input]
		case s.input >= 0 && p.input != nil:
			column.Select(in.Columns[s.input], p.input)
		case s.built >= 0 && p.built != nil:
			column.Select(t.columns[s.built], p.built)
		case s.input >= 0 || s.built >= 0:
			column.Repeat(vector.Null(v.schema[i].Type), 0, v.out.Rows)
		}
		v.out.Columns[i] = column
	}
	return &v.out
}

// matcher finds the pairs of a batch that meet the join's condition.
type matcher struct {
	worker       *pipeline.Worker
	keyPositions []int
	residual     *eval.Filter // or nil
	residualView *view

	coder       coder
	keys        pipeline.Selected
	keyColumns  []*vector.Vector
	unmatchable []bool // of the current batch; nil if none is
	maskBuf     []bool
	candidates  candidates
	pairs       pairs
	compared    vector.Vector
	unequal     []bool
	positions   []int32
}

// propose finds the candidates for a batch.
func (m *matcher) propose(in *vector.Batch) {
	t, c := m.coder.table, &m.candidates
	if t.index == nil {
		c.rows = scratch.Sequence(c.rows, 0, in.Rows*min(t.rows, 1))
		c.first, c.last = scratch.Fill(c.first, len(c.rows), 0), scratch.Fill(c.last, len(c.rows), int32(t.rows))
		c.unique = t.rows == 1
		return
	}
	m.keyColumns = m.keys.All(in, m.keyPositions).Columns
	t.index.find(c, m.coder.code(m.keyColumns))
	if m.unmatchable = unmatchable(&m.maskBuf, m.keyColumns, t.nullSafe); m.unmatchable == nil {
		return
	}
	n, skip := 0, scratch.Bytes(m.unmatchable)
	for i, row := range c.rows {
		c.rows[n], c.first[n], c.last[n] = row, c.first[i], c.last[i]
		n += int(skip[row] ^ 1)
	}
	c.rows, c.first, c.last = c.rows[:n], c.first[:n], c.last[:n]
}

// exact reports whether every candidate is a match.
func (m *matcher) exact() bool {
	return m.residual == nil && (m.coder.table.index == nil || m.coder.table.packer != nil)
}

// each passes the matching pairs among the candidates to visit, a batch's worth at a time. It proposes
// no more pairs for a row once settled, which may be nil, is true for it.
func (m *matcher) each(in *vector.Batch, settled []bool, visit func(pairs) error) error {
	c := &m.candidates
	if c.unique {
		return m.confirm(in, pairs{c.rows, c.first, len(c.rows) == in.Rows}, visit)
	}
	size := m.worker.BatchRows
	m.pairs.input, m.pairs.built = scratch.Resize(m.pairs.input, size), scratch.Resize(m.pairs.built, size)
	for next := 0; next < len(c.rows); {
		var n int
		n, next = c.expand(m.pairs, next, settled)
		p := pairs{input: m.pairs.input[:n], built: m.pairs.built[:n]}
		if c.entries != nil {
			m.positions = append(m.positions[:0], p.built...)
			simd.Gather(p.built, c.entries, m.positions)
		}
		if err := m.confirm(in, p, visit); err != nil {
			return err
		}
	}
	return nil
}

// firstPairs returns each row's first candidate, where they are not unique.
func (m *matcher) firstPairs() pairs {
	c := &m.candidates
	m.pairs.input, m.pairs.built = append(m.pairs.input[:0], c.rows...), append(m.pairs.built[:0], c.first[:len(c.rows)]...)
	if c.entries != nil {
		simd.Gather(m.pairs.built, c.entries, c.first[:len(c.rows)])
	}
	return m.pairs
}

// expand fills p with the pairs of the candidates from next on, using them up. It returns how many
// it made and the first candidate that has more.
func (c *candidates) expand(p pairs, next int, settled []bool) (n, _ int) {
	for ; next < len(c.rows); next++ {
		row, at, last := c.rows[next], c.first[next], c.last[next]
		if settled != nil && settled[row] {
			continue
		}
		for ; at < last && n < len(p.input); at, n = at+1, n+1 {
			p.input[n], p.built[n] = row, at
		}
		if at < last {
			c.first[next] = at
			break
		}
	}
	return n, next
}

// confirm passes on those of the candidate pairs whose keys are equal and that meet the residual condition.
func (m *matcher) confirm(in *vector.Batch, p pairs, visit func(pairs) error) error {
	if t := m.coder.table; t.index != nil && t.packer == nil && len(p.input) > 0 {
		m.unequal = scratch.Fill(m.unequal, len(p.input), false)
		for key, column := range m.keyColumns {
			m.compared.Select(column, p.input)
			keys.MarkUnequal(m.unequal, &m.compared, t.keys[key], p.built)
		}
		m.positions = scratch.Sequence(m.positions, 0, len(p.input))
		p.keep(scratch.DropMasked(m.positions, m.unequal))
	}
	if m.residual != nil && len(p.input) > 0 {
		passed, err := m.residual.Select(m.residualView.of(in, m.coder.table, p))
		if err != nil {
			return err
		}
		p.keep(passed)
	}
	if len(p.input) == 0 {
		return m.worker.Check()
	}
	if err := visit(p); err != nil {
		return err
	}
	return m.worker.Check()
}
