// Package window computes window functions. It sorts a split by partition and order, marks where
// partitions, ties and frames begin and end, and runs each call over all of the split's rows at once.
package window

import (
	"math"
	"slices"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// operator holds a split's rows until it ends. What it holds are the values of exprs.
type operator struct {
	worker    *pipeline.Worker
	allocator vector.Allocator
	exprs     []*plan.Expr
	inputs    *eval.Projection
	// These are positions in exprs.
	kept, partition, order []int
	directions             []vector.Order
	calls                  []*call

	rows         int
	held, sorted []*vector.Vector
	sorter       sorting.Sorter
	permutation  []int32
	starts       []bool // the rows that begin a partition, and later a run of ties
	layout       function.WindowRows
	frames       []vector.Span
	sliced       pipeline.Sliced
}

// call is one of the operator's results.
type call struct {
	plan.WindowCall
	args       []int
	filter     int // or -1
	start, end rangeBound
	usesFrame  bool
	kernel     function.WindowKernel // or else
	aggregate  *framed
	out        *vector.Vector
}

// New returns the operator for one worker.
func New(w *pipeline.Worker, a vector.Allocator, op *physical.Window, input, output []plan.Column) (pipeline.Operator, error) {
	o := &operator{worker: w, allocator: a, sorter: sorting.Sorter{Allocator: a, Check: w.Check}}
	positions := eval.Positions(input)
	hold := func(id plan.ColumnID) int { return o.hold(input[positions[id]].Ref()) }
	for _, c := range output[:len(output)-len(op.Calls)] {
		o.kept = append(o.kept, hold(c.ID))
	}
	for _, id := range op.Partition {
		o.partition = append(o.partition, hold(id))
	}
	for _, key := range op.Order {
		o.order, o.directions = append(o.order, hold(key.Column)), append(o.directions, key.Order)
	}
	for _, planned := range op.Calls {
		c, err := o.newCall(planned)
		if err != nil {
			return nil, err
		}
		o.calls = append(o.calls, c)
	}
	var err error
	o.inputs, err = w.Compiler(input).Projection(o.exprs)
	return o, err
}

// hold returns the position at which e's values are held, or -1 if e is nil.
func (o *operator) hold(e *plan.Expr) int {
	if e == nil {
		return -1
	}
	if at := slices.IndexFunc(o.exprs, e.Equal); at >= 0 {
		return at
	}
	o.exprs = append(o.exprs, e)
	o.held, o.sorted = append(o.held, vector.NewIn(o.allocator, e.Type, 0)), append(o.sorted, vector.NewIn(o.allocator, e.Type, 0))
	return len(o.exprs) - 1
}

func (o *operator) newCall(planned plan.WindowCall) (*call, error) {
	start, end, context := planned.Frame.Start, planned.Frame.End, o.worker.Plan
	c := &call{
		WindowCall: planned, filter: o.hold(planned.Filter), out: vector.NewIn(o.allocator, planned.Column.Type, 0),
		start: rangeBound{o.hold(start.Key), o.hold(start.Value)}, end: rangeBound{o.hold(end.Key), o.hold(end.Value)},
	}
	for _, arg := range planned.Args {
		c.args = append(c.args, o.hold(arg))
	}
	f, err := context.Functions.Lookup(planned.Name)
	if err != nil {
		return nil, err
	}
	if f.Aggregate == nil || f.Window != nil && planned.Filter == nil {
		bound, err := f.Window(context.FunctionCall(planned.AggregateCall))
		if err != nil {
			return nil, err
		}
		c.kernel, c.usesFrame = bound.New(), bound.UsesFrame
		return c, nil
	}
	bound, err := context.RebindAggregate(planned.AggregateCall)
	if err != nil {
		return nil, err
	}
	c.aggregate, c.usesFrame = newFramed(o.worker, o.allocator, bound), true
	return c, nil
}

func (o *operator) Push(in *vector.Batch, _ pipeline.Emit) error {
	if o.rows += in.Rows; o.rows > math.MaxInt32/2 {
		return sqlerr.LimitExceeded.New("a window's partition has more than %d rows", math.MaxInt32/2)
	}
	return o.inputs.Each(in, func(values *vector.Batch) error {
		for i, column := range values.Columns {
			o.held[i].Append(column)
		}
		return nil
	})
}

func (o *operator) Flush(_ bool, emit pipeline.Emit) error {
	if o.rows == 0 {
		return nil
	}
	if err := o.sort(); err != nil {
		return err
	}
	o.layout.Rows, o.starts = o.rows, scratch.Fill(o.starts, o.rows, false)
	o.layout.Partitions = o.runsOf(o.layout.Partitions, o.partition)
	o.layout.Peers = o.runsOf(o.layout.Peers, o.order)
	columns := o.columns(o.kept)
	for _, c := range o.calls {
		if err := o.compute(c); err != nil {
			return err
		}
		columns = append(columns, c.out)
	}
	o.rows = 0
	return o.sliced.Emit(o.worker, columns, 0, o.layout.Rows, emit)
}

// sort moves the held rows to sorted.
func (o *operator) sort() error {
	var by []sorting.Key
	for _, at := range o.partition {
		by = append(by, sorting.Key{Values: o.held[at]})
	}
	for i, at := range o.order {
		by = append(by, sorting.Key{Values: o.held[at], Order: o.directions[i]})
	}
	o.permutation = scratch.Sequence(vector.Grow(o.allocator, o.permutation, o.rows), 0, o.rows)
	if err := o.sorter.Sort(by, o.permutation); err != nil {
		return err
	}
	for i, column := range o.held {
		o.sorted[i].Reset(column.Type(), 0)
		o.sorted[i].AppendRows(column, o.permutation)
		column.Reset(column.Type(), 0)
	}
	scratch.Sequence(o.permutation, 0, o.rows)
	return nil
}

func (o *operator) columns(positions []int) []*vector.Vector {
	columns := make([]*vector.Vector, len(positions))
	for i, at := range positions {
		columns[i] = o.sorted[at]
	}
	return columns
}

// runsOf adds to starts the rows at which one of the columns changes, and returns each row's run.
func (o *operator) runsOf(runs []vector.Span, positions []int) []vector.Span {
	var later vector.Vector
	for _, column := range o.columns(positions) {
		later.Slice(column, 1, o.rows)
		keys.MarkUnequal(o.starts[1:], &later, column, o.permutation[:o.rows-1])
	}
	runs = vector.Grow(o.allocator, runs, o.rows)
	for start, end := 0, 1; start < o.rows; start, end = end, end+1 {
		for end < o.rows && !o.starts[end] {
			end++
		}
		for row := start; row < end; row++ {
			runs[row] = vector.Span{Start: uint32(start), Len: uint32(end - start)}
		}
	}
	return runs
}

func (o *operator) compute(c *call) error {
	rows := o.layout
	if rows.Args = o.columns(c.args); c.usesFrame {
		rows.Frames = o.framesOf(c)
	}
	if c.kernel != nil {
		c.out.Reset(c.Column.Type, rows.Rows)
		return c.kernel(c.out, &rows)
	}
	var filter *vector.Vector
	if c.filter >= 0 {
		filter = o.sorted[c.filter]
	}
	return c.aggregate.compute(c.out, &rows, filter)
}
