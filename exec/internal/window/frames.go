package window

import (
	"math"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/vector"
)

// rangeBound has the positions at which the Key and the Value of a [plan.Bound] are held, or -1.
type rangeBound struct{ key, value int }

// framesOf returns each row's frame for a call. It is valid until the next one.
func (o *operator) framesOf(c *call) []vector.Span {
	start := edge{operator: o, Bound: c.Frame.Start, held: c.start, byValue: c.Frame.Range}
	end := edge{operator: o, Bound: c.Frame.End, held: c.end, byValue: c.Frame.Range, past: 1}
	o.frames = vector.Grow(o.allocator, o.frames, o.rows)
	for row := range o.frames {
		from, to := start.at(row), end.at(row)
		o.frames[row] = vector.Span{Start: uint32(from), Len: uint32(max(to-from, 0))}
	}
	return o.frames
}

// edge finds one end of the frames, for one row after another.
type edge struct {
	*operator
	plan.Bound
	held    rangeBound
	byValue bool
	past    int // 1 for the end, which lies just past the frame
	last    int // where the previous search ended
}

func (e *edge) at(row int) int {
	partition := e.layout.Partitions[row]
	first, end := int(partition.Start), int(partition.End())
	switch {
	case e.Kind == plan.Unbounded:
		return first + e.past*int(partition.Len)
	case !e.byValue:
		offset := max(min(e.Rows, math.MaxInt32), math.MinInt32)
		return int(max(min(int64(row+e.past)+offset, int64(end)), int64(first)))
	case e.Kind == plan.CurrentRow:
		peers := e.layout.Peers[row]
		return int(peers.Start) + e.past*int(peers.Len)
	}
	// The edge moves with the row, so all the searches of a partition together walk it about once.
	keys, values, order := e.sorted[e.held.key], e.sorted[e.held.value], e.directions[0]
	before := func(i int) bool { return order.Compare(keys, i, values, row) < e.past }
	at := max(e.last, first)
	for at > first && !before(at-1) {
		at--
	}
	for at < end && before(at) {
		at++
	}
	e.last = at
	return at
}
