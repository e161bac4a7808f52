// Package join matches rows against a table held in memory. All kinds of join, and nested loops,
// share one loop over candidate pairs; only the index that proposes the candidates differs.
package join

import (
	"math"
	"slices"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/store"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// Table is the built side of a join. It does not change once built, so workers share it.
type Table struct {
	schema   []plan.Column
	columns  []*vector.Vector
	rows     int
	keys     []*vector.Vector
	nullSafe []bool
	// unmatchable marks the rows that have a NULL in a key that is not null-safe; nil if none does.
	unmatchable []bool
	hasNullKey  bool

	// packer is set if the keys fit one integer, whose equality then proves a match. Otherwise rows
	// are found by the hash of their keys, and each candidate is compared.
	packer  *packer
	index   index // nil for a nested loop
	filters []*Filter
}

// index finds the built rows that have a key: a packed integer, or a hash.
type index interface {
	// find sets c to those of keys that have rows.
	find(c *candidates, keys []int64)
}

// candidates proposes built rows for some rows of a batch.
type candidates struct {
	rows []int32 // ascending positions in the batch
	// If unique, each has the one built row in first. Otherwise it has the built rows at
	// entries[first:last], or the rows numbered first up to last if entries is nil.
	unique      bool
	first, last []int32
	entries     []int32
}

// Build indexes the rows of a sealed store whose columns are schema.
func Build(q *pipeline.Query, a vector.Allocator, op *physical.Index, schema []plan.Column, rows *store.Store) (*Table, error) {
	if rows.Rows() >= math.MaxInt32 {
		return nil, sqlerr.LimitExceeded.New("the smaller side of a join has more than %d rows", math.MaxInt32-1)
	}
	columns, err := rows.Concat(q)
	if err != nil {
		return nil, err
	}
	t := &Table{schema: schema, columns: columns, rows: rows.Rows(), nullSafe: op.NullSafe, filters: make([]*Filter, len(op.Keys))}
	if len(op.Keys) == 0 {
		return t, nil
	}
	positions := eval.Positions(schema)
	for _, id := range op.Keys {
		t.keys = append(t.keys, columns[positions[id]])
	}
	if err := q.Alone(t.measureKeys); err != nil {
		return nil, err
	}
	if err := t.buildIndex(q, a, op.KeysOnly); err != nil {
		return nil, err
	}
	return t, q.Each(len(t.keys), t.rows, func(_ *pipeline.Worker, key int) error {
		if op.Filtering[key] {
			t.filters[key] = t.newFilter(a, key)
		}
		return nil
	})
}

func (t *Table) measureKeys() {
	t.unmatchable = slices.Clone(unmatchable(new([]bool), t.keys, t.nullSafe))
	t.hasNullKey = slices.Contains(t.unmatchable, true)
	if t.packer = newPacker(t.keys, t.nullSafe); t.packer != nil {
		t.nullSafe = make([]bool, len(t.keys)) // there is no NULL here for one to match
	}
}

func (t *Table) buildIndex(q *pipeline.Query, a vector.Allocator, keysOnly bool) error {
	values := vector.Alloc[int64](a, t.rows)
	defer vector.Free(a, values)
	const stretch = 32 << 10
	err := q.Each((t.rows+stretch-1)/stretch, t.rows, func(w *pipeline.Worker, i int) error {
		var sliced pipeline.Sliced
		coder, at := coder{table: t}, i*stretch
		return sliced.Emit(w, t.keys, at, min(at+stretch, t.rows), func(b *vector.Batch) error {
			at += copy(values[at:], coder.code(b.Columns))
			return nil
		})
	})
	switch {
	case err != nil:
	case t.packer != nil && denseEnough(t.packer.span, t.rows):
		err = q.Alone(func() { t.index = newDenseIndex(a, values, t.unmatchable, t.packer, keysOnly) })
	default:
		t.index, err = newHashIndex(q, a, values, t.unmatchable)
	}
	return err
}

// Filter returns the filter of a key that the plan marked as filtering.
func (t *Table) Filter(key int) *Filter { return t.filters[key] }

// unmatchable returns which rows have a NULL in a key that is not null-safe, or nil if none can.
func unmatchable(buf *[]bool, columns []*vector.Vector, nullSafe []bool) (mask []bool) {
	for key, column := range columns {
		if nullSafe[key] || !column.MayHaveNulls() {
			continue
		}
		switch nulls := column.Flat().Nulls(); {
		case mask == nil:
			mask = nulls
		case nulls != nil:
			*buf = append((*buf)[:0], mask...)
			mask = *buf
			for i, null := range nulls {
				mask[i] = mask[i] || null
			}
		}
	}
	return mask
}

// coder turns the key columns of a batch into the integers that a table's index holds.
type coder struct {
	table   *Table
	hasher  keys.Hasher
	values  []int64
	widened []int64
}

func (c *coder) code(columns []*vector.Vector) []int64 {
	if c.table.packer != nil {
		return c.pack(columns)
	}
	return signed(c.hasher.Hash(columns))
}

// Rows returns the number of built rows.
func (t *Table) Rows() int { return t.rows }
