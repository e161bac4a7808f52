package operator

import (
	"math"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var comparisons = []function.Function{
	{
		Name: "=", Aliases: []string{"=="}, Usage: "a = b",
		Doc:      "Whether the values are equal. NaN equals NaN, and -0.0 equals 0.0. Arrays and structs are compared part by part.",
		Examples: []function.Example{{SQL: "2 = 2.0", Want: "true"}, {SQL: "2 = NULL", Want: "NULL"}},
		Scalar:   relation{}.bind,
	},
	{
		Name: "!=", Aliases: []string{"<>"}, Usage: "a != b", Doc: "Whether the values differ.",
		Examples: []function.Example{{SQL: "'a' != 'A'", Want: "true"}},
		Scalar:   relation{negate: true}.bind,
	},
	{
		Name: "<", Usage: "a < b", Doc: "Whether a comes before b. Strings are ordered by their bytes, and NaN comes after every number.",
		Examples: []function.Example{{SQL: "'Z' < 'a'", Want: "true"}},
		Scalar:   relation{less: true}.bind,
	},
	{
		Name: "<=", Usage: "a <= b", Doc: "Whether a comes before b or equals it.",
		Examples: []function.Example{{SQL: "DATE'2024-03-01' <= '2024-03-01'", Want: "true"}},
		Scalar:   relation{less: true, swap: true, negate: true}.bind,
	},
	{
		Name: ">", Usage: "a > b", Doc: "Whether a comes after b.",
		Examples: []function.Example{{SQL: "double('NaN') > double('Infinity')", Want: "true"}},
		Scalar:   relation{less: true, swap: true}.bind,
	},
	{
		Name: ">=", Usage: "a >= b", Doc: "Whether a comes after b or equals it.",
		Examples: []function.Example{{SQL: "1.5 >= 2", Want: "false"}},
		Scalar:   relation{less: true, negate: true}.bind,
	},
	{
		Name: "<=>", Aliases: []string{"equal_null"}, Usage: "a <=> b",
		Doc:      "Like `=`, but never NULL: two NULLs are equal, and a NULL differs from any value.",
		Examples: []function.Example{{SQL: "NULL <=> NULL", Want: "true"}, {SQL: "equal_null(1, NULL)", Want: "false"}},
		Scalar:   bindNullSafe,
	},
}

// relation is a comparison in terms of "equal" or "less". Values are totally ordered, so those two
// give the others when the sides are swapped or the answer is negated.
type relation struct{ less, swap, negate bool }

func (r relation) bind(c *function.Call) (*function.Scalar, error) {
	t, err := comparisonType(c)
	if err != nil {
		return nil, err
	}
	var args operands
	s := total(func(f *function.Frame) error {
		a, b := args.of(f)
		r.test(vector.Values[bool](f.Out), a, b)
		return nil
	}, types.Boolean, t, t)
	if !t.IsFloating() {
		args = omitConstant(c, s)
	}
	return s, nil
}

func bindNullSafe(c *function.Call) (*function.Scalar, error) {
	t, err := comparisonType(c)
	if err != nil {
		return nil, err
	}
	s := total(func(f *function.Frame) error {
		a, b, out := f.Args[0], f.Args[1], vector.Values[bool](f.Out)
		relation{}.test(out, side{a, 1}, side{b, 1})
		if a.Nulls() == nil {
			a, b = b, a
		}
		others := b.Nulls()
		for i, null := range a.Nulls() {
			x, y := bit(null), bit(others != nil && others[i])
			out[i] = bit(out[i])&^(x|y)|x&y != 0
		}
		return nil
	}, types.Boolean, t, t)
	s.SeesNulls = true
	return s, nil
}

// test sets out to whether the relation holds for each row. Its answer for a NULL is unspecified.
func (r relation) test(out []bool, a, b side) {
	if r.swap || !r.less && a.isConstant() {
		a, b = b, a
	}
	switch max(a.Layout(), b.Layout()) { // they differ only if one decimal is wide
	case vector.BoolLayout, vector.Int8Layout:
		testIntegers[int8](r, out, a, b)
	case vector.Int16Layout:
		testIntegers[int16](r, out, a, b)
	case vector.Int32Layout:
		testIntegers[int32](r, out, a, b)
	case vector.Int64Layout:
		testIntegers[int64](r, out, a, b)
	case vector.Float32Layout:
		testFloats(r, out, vector.Values[float32](a.Vector), vector.Values[float32](b.Vector))
	case vector.Float64Layout:
		testFloats(r, out, vector.Values[float64](a.Vector), vector.Values[float64](b.Vector))
	case vector.BytesLayout:
		r.testStrings(out, a, b)
	default:
		for i := range out {
			order := vector.Compare(a.Vector, i*a.step, b.Vector, i*b.step)
			out[i] = (r.less && order < 0 || !r.less && order == 0) != r.negate
		}
	}
}

func testIntegers[T simd.Integer](r relation, out []bool, a, b side) {
	xs, ys := vector.Values[T](a.Vector), vector.Values[T](b.Vector)
	switch {
	case a.isConstant():
		testRange(out, ys, math.MinInt64, int64(xs[0]), !r.negate)
	case b.isConstant() && r.less:
		testRange(out, xs, int64(ys[0]), math.MaxInt64, !r.negate)
	case b.isConstant():
		testRange(out, xs, int64(ys[0]), int64(ys[0]), r.negate)
	case r.less:
		xs, ys = xs[:len(out)], ys[:len(out)]
		for i := range out {
			out[i] = xs[i] < ys[i] != r.negate
		}
	default:
		xs, ys = xs[:len(out)], ys[:len(out)]
		for i := range out {
			out[i] = xs[i] == ys[i] != r.negate
		}
	}
}

// testRange tests whether each value is from lo to hi, or else outside that.
func testRange[T simd.Integer](out []bool, values []T, lo, hi int64, outside bool) {
	width := uint64(hi - lo)
	for i, x := range values[:len(out)] {
		out[i] = uint64(int64(x)-lo) <= width != outside
	}
}

func isNaN[T float32 | float64](x T) bool { return math.IsNaN(float64(x)) }

func testFloats[T float32 | float64](r relation, out []bool, xs, ys []T) {
	xs, ys = xs[:len(out)], ys[:len(out)]
	negate := bit(r.negate)
	if r.less {
		for i, x := range xs {
			out[i] = bit(x >= ys[i])|bit(isNaN(x)) == negate
		}
		return
	}
	for i, x := range xs {
		out[i] = bit(x == ys[i])|bit(isNaN(x))&bit(isNaN(ys[i])) != negate
	}
}

func (r relation) testStrings(out []bool, a, b side) {
	xs, ys, heapX, heapY := a.Spans(), b.Spans(), a.Heap(), b.Heap()
	if r.less {
		for i := range out {
			x, y := xs[i*a.step], ys[i*b.step]
			out[i] = string(heapX[x.Start:x.End()]) < string(heapY[y.Start:y.End()]) != r.negate
		}
		return
	}
	for i, x := range xs[:len(out)] {
		y := ys[i*b.step]
		out[i] = (x.Len == y.Len && string(heapX[x.Start:x.End()]) == string(heapY[y.Start:y.End()])) != r.negate
	}
}
