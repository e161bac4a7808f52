package statistic

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// holistic describes an aggregate that needs all of a group's rows. It keeps some of the arguments
// of the rows in which the first of those is not NULL, and exports them as an array of structs.
type holistic struct {
	kept []int // positions among the arguments
	// tally keeps each distinct value of the one kept argument once, and adds a column of how often it came.
	tally   bool
	ordered bool
	// finish appends to out the result for a group's rows of the kept columns, in the order they came. It may
	// reorder rows if the function does not depend on that order.
	finish func(out *vector.Vector, columns []*vector.Vector, rows []int32) error
}

func (h holistic) aggregate(params []types.Type, result types.Type) *function.Aggregate {
	var fields []types.Field
	for _, arg := range h.kept {
		fields = append(fields, types.Field{Name: "value", Type: params[arg]})
	}
	if h.tally {
		fields = append(fields, types.Field{Name: "count", Type: types.BigInt})
	}
	return &function.Aggregate{
		Signature: function.Signature{Params: params, Result: result}, State: types.Array(types.Struct(fields...)), Ordered: h.ordered,
		New: func(a vector.Allocator) function.Accumulator {
			g := &gathered{holistic: h, allocator: a}
			for _, f := range fields {
				g.columns = append(g.columns, vector.NewIn(a, f.Type, 0))
			}
			return g
		},
	}
}

// gathered holds the rows of all groups together, and sorts them by group only when they are wanted.
type gathered struct {
	holistic
	allocator vector.Allocator
	groups    int
	columns   []*vector.Vector
	groupOf   []int32
	slots     []int32 // a tally's hash table: rows plus one

	// Group g has the rows order[starts[g]:starts[g+1]]. starts is empty while that is out of date.
	order, starts []int32
	rows, targets []int32
	args          []*vector.Vector
}

func (g *gathered) Resize(groups int) {
	if g.groups, g.starts = groups, g.starts[:0]; groups > 0 {
		return
	}
	g.groupOf, g.slots = g.groupOf[:0], g.slots[:0]
	for _, column := range g.columns {
		column.Reset(column.Type(), 0)
	}
}

func (g *gathered) Update(groups []int32, args []*vector.Vector) error {
	g.args = g.args[:0]
	for _, arg := range g.kept {
		g.args = append(g.args, args[arg])
	}
	g.rows = scratch.DropMasked(scratch.Sequence(g.rows, 0, len(groups)), g.args[0].Nulls())
	g.targets = scratch.Resize(g.targets, len(g.rows))
	simd.Gather(g.targets, groups, g.rows)
	g.add(g.args)
	return nil
}

func (g *gathered) Merge(groups []int32, states *vector.Vector) error {
	const mostPending = 1 << 16 // states may share their elements, so together they can be very long
	g.rows, g.targets = g.rows[:0], g.targets[:0]
	for i, span := range states.Spans() {
		if len(g.rows) > mostPending {
			g.add(states.Elements().Fields())
			g.rows, g.targets = g.rows[:0], g.targets[:0]
		}
		for row := span.Start; row < span.End(); row++ {
			g.rows, g.targets = append(g.rows, int32(row)), append(g.targets, groups[i])
		}
	}
	g.add(states.Elements().Fields())
	return nil
}

// add adds g.rows of the columns to the groups in g.targets.
func (g *gathered) add(columns []*vector.Vector) {
	if g.starts = g.starts[:0]; g.tally {
		g.count(columns)
		return
	}
	for i, column := range columns {
		g.columns[i].AppendRows(column, g.rows)
	}
	old := len(g.groupOf)
	g.groupOf = vector.Grow(g.allocator, g.groupOf, old+len(g.targets))
	copy(g.groupOf[old:], g.targets)
}

// count is add for a tally. A second column has the counts; without it each row counts once.
func (g *gathered) count(columns []*vector.Vector) {
	values, counts := g.columns[0], g.columns[1]
	if need := 2 * (len(g.groupOf) + len(g.rows)); need > len(g.slots) {
		size := 16
		for size < 2*need {
			size *= 2
		}
		g.slots = vector.Grow(g.allocator, g.slots[:0], size)
		for row, group := range g.groupOf {
			*g.slot(group, values, row) = int32(row + 1)
		}
	}
	for i, row := range g.rows {
		slot := g.slot(g.targets[i], columns[0], int(row))
		if n := len(g.groupOf); *slot == 0 {
			values.AppendRow(columns[0], int(row))
			counts.Resize(n + 1)
			counts.SetInt64(n, 0)
			g.groupOf = vector.Grow(g.allocator, g.groupOf, n+1)
			g.groupOf[n], *slot = g.targets[i], int32(n+1)
		}
		times := int64(1)
		if len(columns) > 1 {
			times = columns[1].Int64(int(row))
		}
		vector.Values[int64](counts)[*slot-1] += times
	}
}

// slot returns the slot of a group's value, or the empty one where it belongs.
func (g *gathered) slot(group int32, v *vector.Vector, i int) *int32 {
	hash := vector.HashInt64(int64(vector.HashRow(v, i)) + int64(group))
	for at := hash >> 32; ; at++ {
		slot := &g.slots[at&uint64(len(g.slots)-1)]
		if row := int(*slot - 1); row < 0 || g.groupOf[row] == group && vector.Compare(g.columns[0], row, v, i) == 0 {
			return slot
		}
	}
}

func (g *gathered) rowsOf(group int) []int32 {
	if len(g.starts) == 0 {
		g.starts, g.order = vector.Grow(g.allocator, g.starts, g.groups+2), vector.Grow(g.allocator, g.order, len(g.groupOf))
		for _, group := range g.groupOf {
			g.starts[group+2]++
		}
		for i := 2; i < len(g.starts); i++ {
			g.starts[i] += g.starts[i-1]
		}
		for row, group := range g.groupOf {
			g.order[g.starts[group+1]] = int32(row)
			g.starts[group+1]++
		}
	}
	return g.order[g.starts[group]:g.starts[group+1]]
}

func (g *gathered) Export(out *vector.Vector, first int) {
	g.rows = g.rows[:0]
	for i := range out.Len() {
		rows := g.rowsOf(first + i)
		out.Spans()[i], g.rows = vector.Span{Start: uint32(len(g.rows)), Len: uint32(len(rows))}, append(g.rows, rows...)
	}
	elements := out.Elements()
	elements.Resize(len(g.rows))
	for i, field := range elements.Fields() {
		field.Gather(g.columns[i], g.rows)
	}
}

func (g *gathered) Finish(out *vector.Vector, first int) error {
	groups := out.Len()
	out.Resize(0)
	for i := range groups {
		if err := g.finish(out, g.columns, g.rowsOf(first+i)); err != nil {
			return err
		}
	}
	return nil
}

// appendArray appends an array to out. fill appends its elements.
func appendArray(out *vector.Vector, fill func(elements *vector.Vector)) {
	start := out.Elements().Len()
	fill(out.Elements())
	out.Resize(out.Len() + 1)
	out.Spans()[out.Len()-1] = vector.Span{Start: uint32(start), Len: uint32(out.Elements().Len() - start)}
}

// appendValue appends a row of values, or NULL if row is negative.
func appendValue(out, values *vector.Vector, row int32) {
	if row < 0 {
		out.AppendNull()
	} else {
		out.AppendRow(values, int(row))
	}
}
