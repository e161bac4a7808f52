package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var reduceFunctions = []function.Function{
	quantifier(true).define(function.Function{
		Name: "exists", Usage: "exists(array, element -> condition)",
		Doc:      "Whether the condition is true for any element. If it is for none but is NULL for one, the result is NULL.",
		Examples: []function.Example{{SQL: "exists(array(1, 2, 3), x -> x > 2)", Want: "true"}},
	}),
	quantifier(false).define(function.Function{
		Name: "forall", Usage: "forall(array, element -> condition)",
		Doc:      "Whether the condition is true for every element. If it is false for none but is NULL for one, the result is NULL.",
		Examples: []function.Example{{SQL: "forall(array(1, 2, 3), x -> x > 2)", Want: "false"}},
	}),
	higherOrder{
		collections: anArray, values: 2, least: 1, most: 2, bind: bindReduce,
		params: func(v []types.Type, n int) []types.Type { return []types.Type{v[1], v[0].Elem()}[:2-n] },
	}.define(function.Function{
		Name: "aggregate", Aliases: []string{"reduce"}, Usage: "aggregate(array, start, (state, element) -> state[, state -> result])",
		Doc: "Folds the elements, from the first, into a state that begins as `start` and keeps its type. " +
			"The second lambda turns the last state into the result.",
		Examples: []function.Example{
			{SQL: "aggregate(array(1, 2, 3), 0, (sum, x) -> sum + x)", Want: "6"},
			{SQL: "reduce(array(1, 2, 3), 0, (sum, x) -> sum + x, sum -> sum / 4)", Want: "1.5"},
		},
	}),
}

// walker steps through many arrays at once, a position at a time.
type walker struct {
	picker
	active []int32 // the rows that are still being walked
}

func (w *walker) start(f *function.Frame) {
	w.active = scratch.DropMasked(scratch.Sequence(w.active, 0, f.Rows), f.Args[0].Nulls())
}

// elementsAt returns the element at a position of each active row, all of which have one.
func (w *walker) elementsAt(in lists, position uint32) *vector.Vector {
	w.reset()
	for _, i := range w.active {
		w.add(int32(in.spans[i].Start + position))
	}
	return w.gather(in.elements)
}

// quantifier describes a function whose result is decisive if the condition is that for any element.
func quantifier(decisive bool) higherOrder {
	kernel := func() function.Kernel { return (&decider{decisive: decisive}).run }
	return higherOrder{
		collections: anArray, values: 1, least: 1, most: 1,
		params: func(v []types.Type, _ int) []types.Type { return []types.Type{v[0].Elem()} },
		bind: func(c *function.Call, args []types.Type) (*function.Scalar, error) {
			return withCondition(c, types.Boolean, kernel, args)
		},
	}
}

type decider struct {
	decisive         bool
	applier          applier
	walker           walker
	decided, unknown []bool // for each row
}

func (d *decider) run(f *function.Frame) error {
	d.decided, d.unknown = scratch.Fill(d.decided, f.Rows, false), scratch.Fill(d.unknown, f.Rows, false)
	// An element after the decisive one must not fail the query, so an error calls for a more careful look.
	if _, results, err := d.applier.apply(f); err == nil {
		d.note(d.applier.owners, results)
	} else if err := d.stepwise(f); err != nil {
		return err
	}
	out := vector.Values[bool](f.Out)
	for i, decided := range d.decided {
		if out[i] = decided == d.decisive; !decided && d.unknown[i] {
			f.Out.SetNull(i)
		}
	}
	return nil
}

func (d *decider) note(rows []int32, results *vector.Vector) {
	values, nulls := vector.Values[bool](results), results.Nulls()
	for e, i := range rows {
		if nulls != nil && nulls[e] {
			d.unknown[i] = true
		} else if values[e] == d.decisive {
			d.decided[i] = true
		}
	}
}

func (d *decider) stepwise(f *function.Frame) error {
	in, w := listsOf(f.Args[0]), &d.walker
	w.start(f)
	for position := uint32(0); len(w.active) > 0; position++ {
		w.active = slices.DeleteFunc(w.active, func(i int32) bool { return d.decided[i] || in.spans[i].Len == position })
		results, err := callRound(f, w.active, w.elementsAt(in, position))
		if err != nil {
			return err
		}
		d.note(w.active, results)
	}
	return nil
}

// callRound calls the first lambda for a kernel that does so many times, unless the query has ended.
func callRound(f *function.Frame, rows []int32, params ...*vector.Vector) (*vector.Vector, error) {
	if err := f.Task.Context.Err(); err != nil {
		return nil, err
	}
	return f.Lambdas[0].Call(rows, params...)
}

func bindReduce(c *function.Call, args []types.Type) (*function.Scalar, error) {
	state, merged := args[1], args[2]
	if !types.SameShape(merged, state) && merged != types.Null {
		return nil, c.Mismatch("the lambda gives %s, but the state is %s", merged, state)
	}
	args[2] = state
	return scalar(args[len(args)-1], total, withScratch(reduce), args...), nil
}

type reducer struct {
	walker
	// states holds the active rows' states in turn: a lambda's result may borrow from the one before.
	states [2]vector.Vector
	// going and ending are positions among the active rows.
	going, ending []int32
	// finished has the last state of each row in finishedRows.
	finished     vector.Vector
	finishedRows []int32
	initial      vector.Vector
}

func reduce(f *function.Frame, r *reducer) error {
	err := r.fold(f)
	results := &r.finished
	if err == nil && len(f.Lambdas) > 1 {
		results, err = f.Lambdas[1].Call(r.finishedRows, results)
	}
	if err != nil {
		return err
	}
	r.rows = scratch.Fill(r.rows, f.Rows, none)
	for k, i := range r.finishedRows {
		r.rows[i] = int32(k)
	}
	f.Out.Alias(r.gather(results))
	return nil
}

func (r *reducer) fold(f *function.Frame) (err error) {
	in, states := listsOf(f.Args[0]), &r.initial
	r.start(f)
	states.Gather(f.Args[1], r.active)
	r.finished.Reset(states.Type(), 0)
	r.finishedRows = r.finishedRows[:0]
	for position := uint32(0); ; position++ {
		if states = r.retire(in, position, states); len(r.active) == 0 {
			return nil
		}
		if states, err = callRound(f, r.active, states, r.elementsAt(in, position)); err != nil {
			return err
		}
	}
}

// retire sets aside the states of the arrays that end at position, and returns a copy of the others.
func (r *reducer) retire(in lists, position uint32, states *vector.Vector) *vector.Vector {
	active := r.active
	r.active, r.going, r.ending = r.active[:0], r.going[:0], r.ending[:0]
	for k, i := range active {
		if in.spans[i].Len == position {
			r.ending, r.finishedRows = append(r.ending, int32(k)), append(r.finishedRows, i)
		} else {
			r.going, r.active = append(r.going, int32(k)), append(r.active, i)
		}
	}
	r.finished.AppendRows(states, r.ending)
	next := &r.states[position%2]
	next.Reset(states.Type(), 0)
	next.AppendRows(states, r.going)
	return next
}
