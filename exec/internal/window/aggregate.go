package window

import (
	"math/bits"
	"slices"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// directRows is the mean number of frames that a row may be in for it to be simply added to each.
const directRows = 6

// framed computes an aggregate over frames, with the accumulator that also serves GROUP BY. Each
// distinct frame is a group. Where frames overlap much, it builds a segment tree of exported states,
// and a frame merges at most two from each level.
type framed struct {
	worker      *pipeline.Worker
	allocator   vector.Allocator
	bound       *function.Aggregate
	accumulator function.Accumulator

	args   []*vector.Vector
	filter *vector.Vector
	// levels[k] has at row i the state of the rows from i<<k up to (i+1)<<k. Level 0 is the rows themselves.
	levels []*vector.Vector

	distinct     []vector.Span
	frameOf      []int32 // for each row, a position in distinct
	groups, rows []int32 // pending additions
	gathered     []vector.Vector
	results      *vector.Vector
	finished     vector.Vector
}

func newFramed(w *pipeline.Worker, a vector.Allocator, bound *function.Aggregate) *framed {
	return &framed{
		worker: w, allocator: a, bound: bound, accumulator: bound.New(a), levels: []*vector.Vector{nil},
		gathered: make([]vector.Vector, max(len(bound.Params), 1)), results: vector.NewIn(a, bound.Result, 0),
	}
}

// compute makes out each row's result. Only the rows for which filter, if there is one, is true count.
func (f *framed) compute(out *vector.Vector, w *function.WindowRows, filter *vector.Vector) error {
	f.args, f.filter = w.Args, filter
	total, longest := f.findDistinct(w.Frames)
	height := 1
	if total > directRows*w.Rows {
		height = bits.Len32(longest)
	}
	for k := 1; k < height; k++ {
		if err := f.buildLevel(k, w.Rows>>k); err != nil {
			return err
		}
	}
	f.results.Reset(f.bound.Result, 0)
	for frames := range slices.Chunk(f.distinct, f.worker.BatchRows) {
		f.accumulator.Resize(0)
		f.accumulator.Resize(len(frames))
		if err := f.fold(frames, height); err != nil {
			return err
		}
		f.finished.Reset(f.bound.Result, len(frames))
		if err := f.accumulator.Finish(&f.finished, 0); err != nil {
			return err
		}
		f.results.Append(&f.finished)
	}
	out.Gather(f.results, f.frameOf)
	return nil
}

// findDistinct merges the equal frames of neighbouring rows, and returns the total and the greatest length of the rest.
func (f *framed) findDistinct(frames []vector.Span) (total int, longest uint32) {
	f.distinct, f.frameOf = vector.Grow(f.allocator, f.distinct, len(frames))[:0], vector.Grow(f.allocator, f.frameOf, len(frames))
	for row, frame := range frames {
		if row == 0 || frame != frames[row-1] {
			f.distinct = append(f.distinct, frame)
			total, longest = total+int(frame.Len), max(longest, frame.Len)
		}
		f.frameOf[row] = int32(len(f.distinct) - 1)
	}
	return total, longest
}

func (f *framed) buildLevel(k, nodes int) error {
	if k == len(f.levels) {
		f.levels = append(f.levels, vector.NewIn(f.allocator, f.bound.State, 0))
	}
	f.levels[k].Reset(f.bound.State, 0)
	for first := 0; first < nodes; first += f.worker.BatchRows {
		n := min(f.worker.BatchRows, nodes-first)
		f.accumulator.Resize(0)
		f.accumulator.Resize(n)
		f.rows, f.groups = scratch.Sequence(f.rows, 2*first, 2*n), scratch.Resize(f.groups, 2*n)
		for i := range f.groups {
			f.groups[i] = int32(i / 2)
		}
		if err := f.add(k - 1); err != nil {
			return err
		}
		f.finished.Reset(f.bound.State, n)
		f.accumulator.Export(&f.finished, 0)
		f.levels[k].Append(&f.finished)
	}
	return nil
}

// fold adds each frame's rows to its group, from left to right: up the tree along the frame's
// start, across the top level, and down along its end.
func (f *framed) fold(frames []vector.Span, height int) error {
	top := height - 1
	for step := range 2*top + 1 {
		k := min(step, 2*top-step)
		for g, frame := range frames {
			from, to := (frame.Start+1<<k-1)>>k, frame.End()>>k // the nodes of level k within the frame
			switch {
			case from >= to:
			case step < top:
				to = from + from&1
			case step > top:
				from = to - to&1
			}
			for node := from; node < to; node++ {
				f.groups, f.rows = append(f.groups, int32(g)), append(f.rows, int32(node))
				if len(f.rows) >= f.worker.BatchRows {
					if err := f.add(k); err != nil {
						return err
					}
				}
			}
		}
		if err := f.add(k); err != nil {
			return err
		}
	}
	return nil
}

// add adds the pending nodes of level k to their groups.
func (f *framed) add(k int) error {
	groups, rows := f.groups, f.rows
	f.groups, f.rows = groups[:0], rows[:0]
	if err := f.worker.Check(); err != nil || len(rows) == 0 {
		return err
	}
	if k > 0 {
		f.gathered[0].Gather(f.levels[k], rows)
		return f.accumulator.Merge(groups, &f.gathered[0])
	}
	if f.filter != nil {
		n, passes := 0, vector.Values[bool](f.filter)
		for i, row := range rows {
			if groups[n], rows[n] = groups[i], row; passes[row] && !f.filter.IsNull(int(row)) {
				n++
			}
		}
		groups, rows = groups[:n], rows[:n]
	}
	args := make([]*vector.Vector, len(f.args))
	for i, arg := range f.args {
		args[i] = &f.gathered[i]
		args[i].Gather(arg, rows)
	}
	return f.accumulator.Update(groups, args)
}
