package operator

import (
	"math/bits"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var bitwiseFunctions = []function.Function{
	{
		Name: "&", Usage: "a & b", Doc: "The bits that are set in both integers.",
		Examples: []function.Example{{SQL: "12 & 10", Want: "8"}},
		Scalar:   bitLogic{both: -1}.bind,
	},
	{
		Name: "|", Usage: "a | b", Doc: "The bits that are set in either integer.",
		Examples: []function.Example{{SQL: "12 | 10", Want: "14"}},
		Scalar:   bitLogic{both: -1, one: -1}.bind,
	},
	{
		Name: "^", Usage: "a ^ b", Doc: "The bits that are set in just one of the integers.",
		Examples: []function.Example{{SQL: "12 ^ 10", Want: "6"}},
		Scalar:   bitLogic{one: -1}.bind,
	},
	{
		Name: "~", Usage: "~x", Doc: "The integer with every bit flipped.",
		Examples: []function.Example{{SQL: "~5", Want: "-6"}},
		Scalar:   bindComplement,
	},
	{
		Name: "shiftleft", Aliases: []string{"<<"}, Usage: "shiftleft(x, n)",
		Doc:      "The bits of an int or a bigint moved up by n, which is taken modulo the type's width.",
		Examples: []function.Example{{SQL: "shiftleft(3, 4)", Want: "48"}},
		Scalar:   shiftUp.binder(),
	},
	{
		Name: "shiftright", Aliases: []string{">>"}, Usage: "shiftright(x, n)", Doc: "The bits moved down by n, keeping the sign.",
		Examples: []function.Example{{SQL: "shiftright(-16, 2)", Want: "-4"}},
		Scalar:   shiftDown.binder(),
	},
	{
		Name: "shiftrightunsigned", Aliases: []string{">>>"}, Usage: "shiftrightunsigned(x, n)", Doc: "The bits moved down by n, with zeros coming in.",
		Examples: []function.Example{{SQL: "shiftrightunsigned(-16, 28)", Want: "15"}},
		Scalar:   shiftDownUnsigned.binder(),
	},
	{
		Name: "bit_count", Usage: "bit_count(x)", Doc: "The number of set bits in a boolean, or in an integer as a bigint.",
		Examples: []function.Example{{SQL: "bit_count(7)", Want: "3"}, {SQL: "bit_count(-1)", Want: "64"}},
		Scalar:   bindBitCount,
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"}, Usage: "bit_get(x, position)", Doc: "One bit of an integer, counting from 0 at the lowest.",
		Examples: []function.Example{{SQL: "bit_get(4, 2)", Want: "1"}},
		Scalar:   bindBitGet,
	},
}

// bitLogic is an operator by what it gives, all ones or zero, where both bits are set and where just one is.
type bitLogic struct{ both, one int8 }

func (l bitLogic) bind(c *function.Call) (*function.Scalar, error) {
	t, _, err := numericOperands(c, types.Int)
	if err != nil {
		return nil, err
	}
	if !t.IsIntegral() {
		return nil, c.Mismatch("it takes integers")
	}
	return total(byWidth(t, combine[int8], combine[int16], combine[int32], combine[int64])(l), t, t, t), nil
}

func combine[T simd.Integer](l bitLogic) function.Kernel {
	return func(f *function.Frame) error {
		out, both, one := vector.Values[T](f.Out), T(l.both), T(l.one)
		xs, ys := vector.Values[T](f.Args[0])[:len(out)], vector.Values[T](f.Args[1])[:len(out)]
		for i, x := range xs {
			out[i] = x&ys[i]&both | (x^ys[i])&one
		}
		return nil
	}
}

// integerOperand checks the number of arguments, and returns the type of the first, an integer.
func integerOperand(c *function.Call, arity int) (types.Type, error) {
	if err := c.CheckArity(arity, arity); err != nil {
		return types.Type{}, err
	}
	switch t := c.Args[0].Type; {
	case t == types.Null:
		return types.Int, nil
	case t.IsIntegral():
		return t, nil
	default:
		return t, c.Mismatch("it takes an integer")
	}
}

func bindComplement(c *function.Call) (*function.Scalar, error) {
	t, err := integerOperand(c, 1)
	if err != nil {
		return nil, err
	}
	return total(byWidth(t, complement[int8], complement[int16], complement[int32], complement[int64]), t, t), nil
}

func complement[T simd.Integer](f *function.Frame) error {
	simd.Linear(vector.Values[T](f.Out), vector.Values[T](f.Args[0]), -1, -1)
	return nil
}

type shift uint8

const (
	shiftUp shift = iota
	shiftDown
	shiftDownUnsigned
)

func (s shift) binder() function.Binder[function.Scalar] {
	return function.Overloads(
		total(shiftAll[int32, uint32](s, 32), types.Int, types.Int, types.Int),
		total(shiftAll[int64, uint64](s, 64), types.BigInt, types.BigInt, types.Int))
}

func shiftAll[T int32 | int64, Unsigned uint32 | uint64](s shift, width uint32) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[T](f.Out)
		xs, counts := vector.Values[T](f.Args[0])[:len(out)], vector.Values[uint32](f.Args[1])[:len(out)]
		for i, x := range xs {
			switch n := counts[i] & (width - 1); s {
			case shiftUp:
				out[i] = x << n
			case shiftDown:
				out[i] = x >> n
			case shiftDownUnsigned:
				out[i] = T(Unsigned(x) >> n)
			}
		}
		return nil
	}
}

func bindBitCount(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) == 1 && c.Args[0].Type == types.Boolean {
		return function.Unary(types.Boolean, types.Int, func(b bool) int32 { return int32(bit(b)) }), nil
	}
	if _, err := integerOperand(c, 1); err != nil {
		return nil, err
	}
	return function.Unary(types.BigInt, types.Int, func(x int64) int32 { return int32(bits.OnesCount64(uint64(x))) }), nil
}

func bindBitGet(c *function.Call) (*function.Scalar, error) {
	t, err := integerOperand(c, 2)
	if err != nil {
		return nil, err
	}
	params, err := c.Expect(2, t, types.Int)
	if err != nil {
		return nil, err
	}
	width := int64(8 * vector.LayoutOf(t).Width())
	return &function.Scalar{
		Signature: function.Signature{Params: params, Result: types.TinyInt},
		New: function.Stateless(func(f *function.Frame) error {
			return function.Fill(f, func(i int) (int8, error) {
				position := f.Args[1].Int64(i)
				if position < 0 || position >= width {
					return 0, sqlerr.InvalidParameterValue.New("a %s has bits 0 to %d, not %d", t, width-1, position)
				}
				return int8(f.Args[0].Int64(i) >> position & 1), nil
			})
		}),
	}, nil
}
