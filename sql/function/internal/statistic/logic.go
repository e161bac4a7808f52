package statistic

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var logical = []function.Function{
	{
		Name: "count_if", Usage: "count_if(condition)", Doc: "The number of rows for which the condition is true.",
		Examples: example("count_if(n > 1)", "3"), Aggregate: countIf.binder(types.BigInt, types.Boolean),
	},
	{
		Name: "bool_and", Aliases: []string{"every"}, Usage: "bool_and(condition)", Doc: "Whether all values that are not NULL are true.",
		Examples: example("bool_and(n > 1)", "false"), Aggregate: bitwise(and).binder(types.Boolean, types.Boolean),
	},
	{
		Name: "bool_or", Aliases: []string{"any", "some"}, Usage: "bool_or(condition)", Doc: "Whether some value is true.",
		Examples: example("bool_or(n > 1)", "true"), Aggregate: bitwise(or).binder(types.Boolean, types.Boolean),
	},
	{
		Name: "bit_and", Usage: "bit_and(integer)", Doc: "The bits that all values have.",
		Examples: example("bit_and(n)", "1"), Aggregate: bindBits(and),
	},
	{
		Name: "bit_or", Usage: "bit_or(integer)", Doc: "The bits that some value has.",
		Examples: example("bit_or(n)", "7"), Aggregate: bindBits(or),
	},
	{
		Name: "bit_xor", Usage: "bit_xor(integer)", Doc: "The bits that an odd number of the values have.",
		Examples: example("bit_xor(n)", "4"), Aggregate: bindBits(xor),
	},
}

var countIf = plain[int64]{
	update: func(args []*vector.Vector) func(*int64, int) {
		values := scratch.Bytes(vector.Values[bool](args[0]))
		return func(s *int64, i int) { *s += int64(values[i]) }
	},
	merge: func(s, other *int64) { *s += *other },
	finish: func(out *vector.Vector, i int, s *int64) error {
		out.SetInt64(i, *s)
		return nil
	},
}

func and(a, b int64) int64 { return a & b }
func or(a, b int64) int64  { return a | b }
func xor(a, b int64) int64 { return a ^ b }

// bitState is the combination of the values so far, if there was one.
type bitState struct {
	bits int64
	seen bool
}

// bitwise combines integers, or booleans as single bits.
func bitwise(combine func(a, b int64) int64) plain[bitState] {
	add := func(s *bitState, x int64) {
		if s.seen {
			x = combine(s.bits, x)
		}
		*s = bitState{x, true}
	}
	return plain[bitState]{
		update: func(args []*vector.Vector) func(*bitState, int) {
			if args[0].Type() != types.Boolean {
				return func(s *bitState, i int) { add(s, args[0].Int64(i)) }
			}
			values := args[0].Raw()
			return func(s *bitState, i int) { add(s, int64(values[i])) }
		},
		merge: func(s, other *bitState) {
			if other.seen {
				add(s, other.bits)
			}
		},
		finish: func(out *vector.Vector, i int, s *bitState) error {
			switch {
			case !s.seen:
				out.SetNull(i)
			case out.Type() == types.Boolean:
				vector.Values[bool](out)[i] = s.bits != 0
			default:
				out.SetInt64(i, s.bits)
			}
			return nil
		},
	}
}

func bindBits(combine func(a, b int64) int64) function.Binder[function.Aggregate] {
	return func(c *function.Call) (*function.Aggregate, error) {
		if err := c.CheckArity(1, 1); err != nil {
			return nil, err
		}
		t := c.Args[0].Type
		if t == types.Null {
			t = types.Int
		} else if !t.IsIntegral() {
			return nil, c.Mismatch("it takes integers")
		}
		return bitwise(combine).aggregate([]types.Type{t}, t), nil
	}
}
