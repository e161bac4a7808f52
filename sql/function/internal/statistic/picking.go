package statistic

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/fold"
	"github.com/glintsql/glint/sql/function/internal/ranking"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var picking = []function.Function{
	{
		Name: "first", Aliases: []string{"first_value", "any_value"}, Usage: "first(value[, ignore_nulls]) [IGNORE NULLS]",
		Doc:      "The value in the first row of the group or frame, in the order of the input.",
		Examples: example("first(s)", "a"), Aggregate: end(1).bind, Window: end(1).bindWindow,
	},
	{
		Name: "last", Aliases: []string{"last_value"}, Usage: "last(value[, ignore_nulls]) [IGNORE NULLS]",
		Doc:      "The value in the last row of the group or frame, in the order of the input.",
		Examples: example("last(nullif(n, 5), true)", "3"), Aggregate: end(-1).bind, Window: end(-1).bindWindow,
	},
	{
		Name: "max_by", Usage: "max_by(value, key)", Doc: "The value in the row with the greatest key. Of rows that tie, the last counts.",
		Examples: example("max_by(s, x)", "b"), Aggregate: byKey(1).bind,
	},
	{
		Name: "min_by", Usage: "min_by(value, key)", Doc: "The value in the row with the least key. Of rows that tie, the last counts.",
		Examples: example("min_by(s, x)", "a"), Aggregate: byKey(-1).bind,
	},
}

// picker keeps the value of one row of each group, and the key that made it win. Its state is both;
// a NULL key means that there was no row.
type picker struct {
	values, keys *fold.Keeper
	// keyOf returns the keys of a batch. A row whose key is NULL is passed over.
	keyOf func(args []*vector.Vector) *vector.Vector
	wins  func(keys *vector.Vector, i int, kept *vector.Vector, row int) bool

	winners []int32 // by group: one more than its best row of the current batch
	touched []int32
}

func (p picker) aggregate(params []types.Type, key types.Type, keyOf func() func([]*vector.Vector) *vector.Vector) *function.Aggregate {
	return &function.Aggregate{
		Signature: function.Signature{Params: params, Result: params[0]}, Ordered: true,
		State: types.Struct(types.Field{Name: "value", Type: params[0]}, types.Field{Name: "key", Type: key}),
		New: func(a vector.Allocator) function.Accumulator {
			return &picker{values: fold.NewKeeper(a, params[0]), keys: fold.NewKeeper(a, key), keyOf: keyOf(), wins: p.wins}
		},
	}
}

func (p *picker) Resize(groups int) {
	p.values.Resize(groups)
	p.keys.Resize(groups)
	p.winners = vector.Grow(nil, p.winners, groups)
}

// pick finds each group's best row of a batch first, so that it copies at most one.
func (p *picker) pick(groups []int32, values, keys *vector.Vector) error {
	p.touched = p.touched[:0]
	for i, g := range groups {
		switch best := p.winners[g]; {
		case keys.IsNull(i):
		case best == 0:
			p.winners[g], p.touched = int32(i+1), append(p.touched, g)
		case p.wins(keys, i, keys, int(best-1)):
			p.winners[g] = int32(i + 1)
		}
	}
	for _, g := range p.touched {
		i := int(p.winners[g] - 1)
		if kept, row := p.keys.Get(g); row == 0 || p.wins(keys, i, kept, row) {
			p.values.Set(g, values, i)
			p.keys.Set(g, keys, i)
		}
		p.winners[g] = 0
	}
	return nil
}

func (p *picker) Update(groups []int32, args []*vector.Vector) error {
	return p.pick(groups, args[0], p.keyOf(args))
}

func (p *picker) Merge(groups []int32, states *vector.Vector) error {
	return p.pick(groups, states.Fields()[0], states.Fields()[1])
}

func (p *picker) Export(out *vector.Vector, first int) {
	p.values.Export(out.Fields()[0], first)
	p.keys.Export(out.Fields()[1], first)
}

func (p *picker) Finish(out *vector.Vector, first int) error {
	p.values.Export(out, first)
	return nil
}

// end is first if it is 1 and last if it is -1.
type end int64

// flag returns an optional argument that must be a constant boolean.
func flag(c *function.Call, i int) (bool, error) {
	if i >= len(c.Args) {
		return false, nil
	}
	if value := c.Constant(i, types.Boolean); value != nil {
		return vector.Values[bool](value)[0], nil
	}
	return false, c.Mismatch("argument %d must be TRUE or FALSE", i+1)
}

func ignoresNulls(c *function.Call) (bool, error) {
	if err := c.CheckArity(1, 2); err != nil {
		return false, err
	}
	ignore, err := flag(c, 1)
	return ignore || c.IgnoreNulls, err
}

func (e end) bind(c *function.Call) (*function.Aggregate, error) {
	ignore, err := ignoresNulls(c)
	if err != nil {
		return nil, err
	}
	p := picker{wins: func(*vector.Vector, int, *vector.Vector, int) bool { return e < 0 }}
	return p.aggregate(c.Types(), types.Boolean, func() func([]*vector.Vector) *vector.Vector {
		var counts vector.Vector
		return func(args []*vector.Vector) *vector.Vector {
			if counts.Reset(types.Boolean, args[0].Len()); ignore {
				counts.AddNulls(args[0].Nulls())
			}
			return &counts
		}
	}), nil
}

func (e end) bindWindow(c *function.Call) (*function.Window, error) {
	ignore, err := ignoresNulls(c)
	if err != nil {
		return nil, err
	}
	return ranking.InFrame(c.Types(), ignore, int64(e)), nil
}

// byKey is max_by if it is 1 and min_by if it is -1.
type byKey int

func (b byKey) bind(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	if !c.Args[1].Type.IsOrderable() {
		return nil, c.Mismatch("the key has no order")
	}
	p := picker{wins: func(keys *vector.Vector, i int, kept *vector.Vector, row int) bool {
		return vector.Compare(keys, i, kept, row) != -int(b)
	}}
	return p.aggregate(c.Types(), c.Args[1].Type, func() func([]*vector.Vector) *vector.Vector {
		return func(args []*vector.Vector) *vector.Vector { return args[1] }
	}), nil
}
