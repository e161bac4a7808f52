package ranking

import (
	"math"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// picker gives each row the value of another. The rows that count are all of them, or under IGNORE
// NULLS those with a value; a choice is a position among those.
type picker struct {
	ignoreNulls bool
	// choose returns a row's choice, and the choices that are allowed.
	choose func(p *picker, w *function.WindowRows, row uint32) (choice int64, allowed vector.Span)

	counted []int32 // the rows that count; nil for all
	before  []int32 // for each row and the end, how many of them come before it
	picks   []int32
	choices vector.Vector // the values, and then the defaults
}

// position returns how many rows that count come before the row.
func (p *picker) position(row uint32) int64 {
	if p.counted == nil {
		return int64(row)
	}
	return int64(p.before[row])
}

func (p *picker) count(nulls []bool) {
	if p.counted = nil; !p.ignoreNulls || nulls == nil {
		return
	}
	p.counted, p.before = make([]int32, 0, len(nulls)), scratch.Resize(p.before, len(nulls)+1)
	for row, null := range nulls {
		if p.before[row] = int32(len(p.counted)); !null {
			p.counted = append(p.counted, int32(row))
		}
	}
	p.before[len(nulls)] = int32(len(p.counted))
}

// run is the kernel. A third argument holds the defaults.
func (p *picker) run(out *vector.Vector, w *function.WindowRows) error {
	p.count(w.Args[0].Nulls())
	p.choices.Reset(out.Type(), 0)
	p.choices.Append(w.Args[0])
	stride := 0
	if len(w.Args) == 3 {
		p.choices.Append(w.Args[2])
		stride = 1
	} else {
		p.choices.AppendNull()
	}
	p.picks = scratch.Resize(p.picks, w.Rows)
	for row := range p.picks {
		switch choice, allowed := p.choose(p, w, uint32(row)); {
		case choice < p.position(allowed.Start) || choice >= p.position(allowed.End()):
			p.picks[row] = int32(w.Rows + row*stride)
		case p.counted != nil:
			p.picks[row] = p.counted[choice]
		default:
			p.picks[row] = int32(choice)
		}
	}
	out.Gather(&p.choices, p.picks)
	return nil
}

func (p picker) window(params []types.Type) *function.Window {
	return &function.Window{
		Signature: function.Signature{Params: params, Result: params[0]},
		New:       func() function.WindowKernel { return new(p).run },
	}
}

// shift is lead if it is 1 and lag if it is -1.
type shift int64

func (s shift) bind(c *function.Call) (*function.Window, error) {
	if err := c.CheckArity(1, 3); err != nil {
		return nil, err
	}
	offset, err := integerArg(c, 1)
	if err != nil {
		return nil, err
	}
	offset = max(min(offset, math.MaxInt32), -math.MaxInt32) * int64(s)
	params := c.Types()
	if len(params) == 3 {
		if params[0] == types.Null {
			params[0] = params[2]
		}
		if !types.Coercible(params[2], params[0]) {
			return nil, c.Mismatch("the default must be %s", params[0])
		}
		params[2] = params[0]
	}
	w := picker{ignoreNulls: c.IgnoreNulls && offset != 0, choose: func(p *picker, w *function.WindowRows, row uint32) (int64, vector.Span) {
		if offset > 0 {
			return p.position(row+1) + offset - 1, w.Partitions[row]
		}
		return p.position(row) + offset, w.Partitions[row]
	}}.window(params)
	w.NeedsOrder = true
	return w, nil
}

func bindNthValue(c *function.Call) (*function.Window, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	n, err := positiveArg(c, 1)
	w := InFrame(c.Types(), c.IgnoreNulls, min(n, math.MaxInt32))
	w.NeedsOrder = true
	return w, err
}

// InFrame returns the function that gives the first argument in the frame's nth row, counting from
// 1, or back from the end if n is negative.
func InFrame(params []types.Type, ignoreNulls bool, n int64) *function.Window {
	w := picker{ignoreNulls: ignoreNulls, choose: func(p *picker, w *function.WindowRows, row uint32) (int64, vector.Span) {
		frame := w.Frames[row]
		if n < 0 {
			return p.position(frame.End()) + n, frame
		}
		return p.position(frame.Start) + n - 1, frame
	}}.window(params)
	w.UsesFrame = true
	return w
}
