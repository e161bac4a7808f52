package numeric

import (
	"math"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var countingFunctions = []function.Function{
	{
		Name: "factorial", Usage: "factorial(n)", Doc: "The product of 1 to n, or NULL unless n is from 0 to 20.",
		Examples: example("factorial(5)", "120"),
		Scalar:   function.Overloads(neverFails(function.UnaryErr(types.Int, types.BigInt, factorial))),
	},
	{
		Name: "width_bucket", Usage: "width_bucket(x, first, last, buckets)",
		Doc: "Which of the equal buckets between two bounds a number or an interval falls in, counting from 1. " +
			"A value before the first bound is in bucket 0, and one at or past the last is in `buckets + 1`.",
		Examples: example("width_bucket(35, 0, 100, 10)", "4"),
		Scalar:   bindWidthBucket,
	},
}

// maxFactorial is the last number whose factorial is a bigint.
const maxFactorial = 20

func factorial(n int32) (int64, error) {
	if n < 0 || n > maxFactorial {
		return 0, function.ErrNull
	}
	product := int64(1)
	for ; n > 1; n-- {
		product *= int64(n)
	}
	return product, nil
}

func bindWidthBucket(c *function.Call) (*function.Scalar, error) {
	t := types.Double
	read := func(v *vector.Vector, i int) float64 { return vector.Values[float64](v)[i] }
	if len(c.Args) > 0 && isUnitInterval(c.Args[0].Type) {
		if t = types.DayTime; c.Args[0].Type.Kind() == types.YearMonthKind {
			t = types.YearMonth
		}
		read = func(v *vector.Vector, i int) float64 { return float64(v.Int64(i)) }
	}
	return function.Overloads(newScalar(func(f *function.Frame) error {
		return function.Fill(f, func(i int) (int64, error) {
			return widthBucket(read(f.Args[0], i), read(f.Args[1], i), read(f.Args[2], i), f.Args[3].Int64(i))
		})
	}, true, types.BigInt, t, t, t, types.BigInt))(c)
}

func widthBucket(x, first, last float64, buckets int64) (int64, error) {
	if buckets <= 0 || buckets == math.MaxInt64 || math.IsNaN(x) || first == last || !isFinite(first) || !isFinite(last) {
		return 0, function.ErrNull
	}
	if first > last {
		x, first, last = -x, -first, -last
	}
	switch {
	case x < first:
		return 0, nil
	case x >= last:
		return buckets + 1, nil
	default:
		return saturate(float64(buckets)*(x-first)/(last-first)) + 1, nil
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// saturate drops the fraction of x. NaN gives zero, and a number out of range the nearest bigint.
func saturate(x float64) int64 {
	switch {
	case math.Abs(x) < 1<<63:
		return int64(x)
	case x > 0:
		return math.MaxInt64
	case x < 0:
		return math.MinInt64
	default:
		return 0
	}
}
