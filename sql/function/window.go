package function

import "github.com/glintsql/glint/sql/vector"

// Window is a bound call that is computed from a row's place in its partition.
type Window struct {
	Signature
	// NeedsOrder is set if the window must have an ORDER BY.
	NeedsOrder bool
	// UsesFrame is set if the result depends on the window's frame.
	UsesFrame bool
	// New returns a kernel for one goroutine.
	New func() WindowKernel
}

// WindowKernel sets every row of out, which was Reset to the result type and w.Rows, or makes it a view.
type WindowKernel func(out *vector.Vector, w *WindowRows) error

// WindowRows is one or more whole partitions, in order.
type WindowRows struct {
	Rows int
	Args []*vector.Vector // flat
	// Partitions, Peers and Frames hold, for each row, the rows of its partition, those that tie with
	// it, and its frame. Frames is set only for a function that uses them.
	Partitions, Peers, Frames []vector.Span
}
