package window

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// directRows is the mean number of first frames that a row may be in for it to be simply added to each.
	directRows = 6
	// maxChain bounds a chain, so that even one long partition has many to work on side by side.
	maxChain = 64
	// maxKeptRows bounds the frames in hand of an aggregate whose state is the list of its rows.
	maxKeptRows = 1 << 18
)

// framed computes an aggregate over frames, with the accumulator that also serves GROUP BY.
// Consecutive frames that only grow, as a running total's do, form a chain: one group, which takes
// just the new rows for each next frame. Where the chains' first frames overlap much, it builds a
// segment tree of exported states, and such a frame merges at most two from each level.
type framed struct {
	worker      *pipeline.Worker
	allocator   vector.Allocator
	bound       *function.Aggregate
	accumulator function.Accumulator

	args   []*vector.Vector
	filter *vector.Vector
	// levels[k] has at row i the state of the rows from i<<k up to (i+1)<<k. Level 0 is the rows themselves.
	levels []*vector.Vector

	distinct []vector.Span
	chains   []vector.Span // of distinct
	added    []vector.Span // the rows that each chain in hand takes next
	// frameOf has each row's position in distinct, and resultOf each of those's position in results.
	frameOf, resultOf []int32
	groups, rows      []int32 // pending additions
	gathered          []vector.Vector
	results, finished *vector.Vector
	exported          *vector.Vector
}

func newFramed(w *pipeline.Worker, a vector.Allocator, bound *function.Aggregate) *framed {
	return &framed{
		worker: w, allocator: a, bound: bound, accumulator: bound.New(a), levels: []*vector.Vector{nil},
		gathered: make([]vector.Vector, max(len(bound.Params), 1)), results: vector.NewIn(a, bound.Result, 0),
		finished: vector.NewIn(a, bound.Result, 0), exported: vector.NewIn(a, bound.State, 0),
	}
}

// compute makes out each row's result. Only the rows for which filter, if there is one, is true count.
func (f *framed) compute(out *vector.Vector, w *function.WindowRows, filter *vector.Vector) error {
	f.args, f.filter = w.Args, filter
	total, longest := f.findChains(w.Frames)
	if f.bound.OverFrames != nil && filter == nil && f.overlapMuch(w.Rows) {
		out.Reset(f.bound.Result, w.Rows)
		return f.bound.OverFrames(out, w)
	}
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
	f.resultOf = vector.Grow(f.allocator, f.resultOf, len(f.distinct))
	together := f.worker.BatchRows
	if f.bound.State.Kind() == types.ArrayKind {
		together = min(together, 1+maxKeptRows/(1+int(longest)))
	}
	for chains := range slices.Chunk(f.chains, together) {
		if err := f.follow(chains, height); err != nil {
			return err
		}
	}
	for row, frame := range f.frameOf {
		f.frameOf[row] = f.resultOf[frame]
	}
	out.Gather(f.results, f.frameOf)
	return nil
}

// overlapMuch reports whether the distinct frames cover the rows many times over.
func (f *framed) overlapMuch(rows int) bool {
	total := 0
	for _, frame := range f.distinct {
		total += int(frame.Len)
	}
	return total > directRows*rows
}

// findChains merges the equal frames of neighbouring rows and links the rest. It returns the total
// and the greatest length of the chains' first frames.
func (f *framed) findChains(frames []vector.Span) (total int, longest uint32) {
	n := len(frames)
	f.distinct, f.chains = vector.Grow(f.allocator, f.distinct, n)[:0], vector.Grow(f.allocator, f.chains, n)[:0]
	f.frameOf = vector.Grow(f.allocator, f.frameOf, n)
	for row, frame := range frames {
		switch last := len(f.chains) - 1; {
		case row > 0 && frame == frames[row-1]:
		case row > 0 && frame.Start == frames[row-1].Start && frame.Len > frames[row-1].Len && f.chains[last].Len < maxChain:
			f.chains[last].Len++
			f.distinct = append(f.distinct, frame)
		default:
			f.chains, f.distinct = append(f.chains, vector.Span{Start: uint32(len(f.distinct)), Len: 1}), append(f.distinct, frame)
			total, longest = total+int(frame.Len), max(longest, frame.Len)
		}
		f.frameOf[row] = int32(len(f.distinct) - 1)
	}
	return total, longest
}

// follow computes the first frame of each chain, then the second of each that has one, and so on.
func (f *framed) follow(chains []vector.Span, height int) error {
	slices.SortFunc(chains, func(a, b vector.Span) int { return cmp.Or(cmp.Compare(b.Len, a.Len), cmp.Compare(a.Start, b.Start)) })
	f.accumulator.Resize(0)
	f.accumulator.Resize(len(chains))
	for step := uint32(0); len(chains) > 0; step++ {
		f.added = f.added[:0]
		for i, chain := range chains {
			at := chain.Start + step
			frame := f.distinct[at]
			if step > 0 {
				frame = vector.Span{Start: f.distinct[at-1].End(), Len: frame.Len - f.distinct[at-1].Len}
			}
			f.added, f.resultOf[at] = append(f.added, frame), int32(f.results.Len()+i)
		}
		if err := f.fold(f.added, height); err != nil {
			return err
		}
		f.finished.Reset(f.bound.Result, len(chains))
		if err := f.accumulator.Finish(f.finished, 0); err != nil {
			return err
		}
		f.results.Append(f.finished)
		for height = 1; len(chains) > 0 && chains[len(chains)-1].Len == step+1; {
			chains = chains[:len(chains)-1]
		}
	}
	return nil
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
		f.exported.Reset(f.bound.State, n)
		f.accumulator.Export(f.exported, 0)
		f.levels[k].Append(f.exported)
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
