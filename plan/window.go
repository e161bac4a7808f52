package plan

import "slices"

// Window adds to each input row the values of calls that share one partitioning and order.
type Window struct {
	Input     Node
	Partition []*Expr
	Order     []SortKey
	Calls     []WindowCall
}

// WindowCall is a call with its frame, in which the defaults are already filled in.
type WindowCall struct {
	AggregateCall
	Frame Frame
}

// Frame is the rows of its partition that a row's value is computed from.
type Frame struct {
	// Range is set if the bounds are values of the order key, and not counts of rows.
	Range      bool
	Start, End Bound
}

// BoundKind says where a frame starts or ends.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded  BoundKind = iota // the partition's edge
	CurrentRow                  // in a RANGE frame, the edge of the row's peers
	Offset
)

// Bound is one end of a frame, inclusive.
type Bound struct {
	Kind BoundKind
	// Rows is the offset in a ROWS frame; it is negative for PRECEDING.
	Rows int64
	// Value is the offset in a RANGE frame: the row's order key moved by it, such as key - 5 for
	// 5 PRECEDING in ascending order. Key is the order key cast to Value's type.
	Value, Key *Expr
}

// Output implements [Node].
func (n *Window) Output() []Column {
	columns := slices.Clone(n.Input.Output())
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}
