package operator

import (
	"slices"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var extremes = []function.Function{
	{
		Name: "greatest", Usage: "greatest(a, b, ...)", Doc: "The largest of the values that are not NULL.",
		Examples: []function.Example{{SQL: "greatest(3, NULL, 7.5)", Want: "7.5"}},
		Scalar:   bindExtreme(relation{less: true}),
	},
	{
		Name: "least", Usage: "least(a, b, ...)", Doc: "The smallest of the values that are not NULL.",
		Examples: []function.Example{{SQL: "least('pear', 'fig', NULL)", Want: "fig"}},
		Scalar:   bindExtreme(relation{less: true, swap: true}),
	},
}

// bindExtreme binds the function in which a value gives way to a later one that it has the relation to.
func bindExtreme(yields relation) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(2, function.Variadic); err != nil {
			return nil, err
		}
		t, ok := types.CommonUnparsed(c.Types()...)
		if err := checkOrderable(c, t, ok); err != nil {
			return nil, err
		}
		return &function.Scalar{
			Signature: function.Signature{Params: slices.Repeat([]types.Type{t}, len(c.Args)), Result: t},
			Traits:    function.Traits{Total: true, SeesNulls: true},
			New:       func() function.Kernel { return (&extreme{yields: yields}).run },
		}, nil
	}
}

type extreme struct {
	yields  relation
	replace []bool
	winners [2]vector.Vector // each round reads one and writes the other
}

func (e *extreme) run(f *function.Frame) error {
	e.replace = slices.Grow(e.replace[:0], f.Rows)[:f.Rows]
	best := f.Args[0]
	for round, next := range f.Args[1:] {
		e.yields.test(e.replace, side{best, 1}, side{next, 1})
		for i, null := range best.Nulls() {
			e.replace[i] = bit(e.replace[i])|bit(null) != 0
		}
		for i, null := range next.Nulls() {
			e.replace[i] = bit(e.replace[i])&^bit(null) != 0
		}
		winners := &e.winners[round%2]
		blend(winners, best, next, e.replace)
		best = winners
	}
	f.Out.Alias(best)
	return nil
}

// blend makes dst the rows of a, except that it takes those of b, which are not NULL, where replace is set.
func blend(dst, a, b *vector.Vector, replace []bool) {
	dst.Reset(a.Type(), len(replace))
	switch max(a.Layout(), b.Layout()) {
	case vector.Int32Layout, vector.Float32Layout:
		blendBits[int32](dst, a, b, replace)
	case vector.Int64Layout, vector.Float64Layout:
		blendBits[int64](dst, a, b, replace)
	default:
		dst.Reset(a.Type(), 0)
		for i, replaced := range replace {
			dst.AppendRow([...]*vector.Vector{a, b}[bit(replaced)], i)
		}
		return
	}
	if a.Nulls() != nil {
		nulls := dst.MutableNulls()
		for i, null := range a.Nulls() {
			nulls[i] = bit(null)&^bit(replace[i]) != 0
		}
	}
}

func blendBits[T simd.Integer](dst, a, b *vector.Vector, replace []bool) {
	out, xs, ys := vector.Values[T](dst), vector.Values[T](a), vector.Values[T](b)
	for i, replaced := range replace {
		out[i] = xs[i] ^ (xs[i]^ys[i])&-T(bit(replaced))
	}
}
