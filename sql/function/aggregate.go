package function

import (
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Aggregate is a bound call that folds the rows of each group into one value. It runs in two steps:
// accumulators that see rows export their states, and others merge those and finish.
type Aggregate struct {
	Signature
	// State is the type of the exported states.
	State types.Type
	// Ordered is set if the result depends on the order of the rows. Rows and states then arrive in
	// the order of the input.
	Ordered bool
	// IgnoresDuplicates is set if DISTINCT cannot change the result.
	IgnoresDuplicates bool
	// OverFrames, if set, computes a window whose frames overlap too much for accumulators to be cheap.
	OverFrames WindowKernel
	// New returns an accumulator with no groups. It takes its large buffers from a, which may be nil.
	New func(a vector.Allocator) Accumulator
}

// Accumulator holds the states of many groups, numbered from zero, for one goroutine. The vectors
// that it is given are flat, may hold NULLs, and are on loan for the call.
type Accumulator interface {
	// Resize sets the number of groups. New groups have seen no row; Resize(0) starts afresh.
	Resize(groups int)
	// Update adds row i of args to group groups[i], for each i.
	Update(groups []int32, args []*vector.Vector) error
	// Merge adds the exported state in row i of states to group groups[i], for each i.
	Merge(groups []int32, states *vector.Vector) error
	// Export writes the states of the groups from first on to out, which was Reset to the State type
	// and to as many rows as are wanted. Like a kernel, it may make out a flat view instead.
	Export(out *vector.Vector, first int)
	// Finish is like Export for the results. Neither of them changes the states.
	Finish(out *vector.Vector, first int) error
}
