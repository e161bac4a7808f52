package operator

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var predicates = []function.Function{
	{
		Name: "not", Aliases: []string{"!"}, Usage: "NOT condition", Doc: "The opposite truth value. That of NULL is NULL.",
		Examples: []function.Example{{SQL: "NOT 1 > 2", Want: "true"}},
		Scalar:   function.Overloads(total(not, types.Boolean, types.Boolean)),
	},
	{
		Name: "in", Usage: "expr IN (value, ...)",
		Doc:      "Whether the expression equals one of the values. If it equals none and a NULL takes part, the answer is NULL.",
		Examples: []function.Example{{SQL: "2 IN (1, 2, NULL)", Want: "true"}, {SQL: "3 IN (1, 2, NULL)", Want: "NULL"}},
		Scalar:   bindIn,
	},
	{
		Name: "isnull", Usage: "isnull(expr)", Doc: "Whether the value is NULL; also written `expr IS NULL`.",
		Examples: []function.Example{{SQL: "isnull('')", Want: "false"}},
		Scalar:   nullTest(true),
	},
	{
		Name: "isnotnull", Usage: "isnotnull(expr)", Doc: "Whether there is a value; also written `expr IS NOT NULL`.",
		Examples: []function.Example{{SQL: "isnotnull(NULL)", Want: "false"}},
		Scalar:   nullTest(false),
	},
	{
		Name: "isnan", Usage: "isnan(x)", Doc: "Whether x is NaN. NULL is not.",
		Examples: []function.Example{{SQL: "isnan(sqrt(-1))", Want: "true"}},
		Scalar: function.Overloads(
			seesNulls(total(testNaN[float64], types.Boolean, types.Double)),
			seesNulls(total(testNaN[float32], types.Boolean, types.Float))),
	},
	{
		Name: "nanvl", Usage: "nanvl(x, other)", Doc: "x, or the other number if x is NaN.",
		Examples: []function.Example{{SQL: "nanvl(sqrt(-1), 0)", Want: "0.0"}},
		Scalar:   bindNanvl,
	},
}

func seesNulls(s *function.Scalar) *function.Scalar {
	s.SeesNulls = true
	return s
}

func not(f *function.Frame) error {
	flip(vector.Values[bool](f.Out), vector.Values[bool](f.Args[0]))
	return nil
}

func flip(dst, src []bool) {
	dst = dst[:len(src)]
	for i, b := range src {
		dst[i] = !b
	}
}

func nullTest(isNull bool) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(1, 1); err != nil {
			return nil, err
		}
		s := seesNulls(total(func(f *function.Frame) error {
			out := vector.Values[bool](f.Out)
			if copy(out, f.Args[0].Nulls()); !isNull {
				flip(out, out)
			}
			return nil
		}, types.Boolean, c.Args[0].Type))
		s.Shallow = true
		return s, nil
	}
}

func testNaN[T float32 | float64](f *function.Frame) error {
	out := vector.Values[bool](f.Out)
	for i, x := range vector.Values[T](f.Args[0])[:len(out)] {
		out[i] = isNaN(x) && !f.Args[0].IsNull(i)
	}
	return nil
}

func bindNanvl(c *function.Call) (*function.Scalar, error) {
	if _, err := c.Expect(2, types.Double, types.Double); err != nil {
		return nil, err
	}
	if other := c.Args[1].Type; c.Args[0].Type == types.Float && (other == types.Float || other == types.Null) {
		return seesNulls(total(replaceNaN[float32], types.Float, types.Float, types.Float)), nil
	}
	return seesNulls(total(replaceNaN[float64], types.Double, types.Double, types.Double)), nil
}

func replaceNaN[T float32 | float64](f *function.Frame) error {
	out, others := vector.Values[T](f.Out), vector.Values[T](f.Args[1])
	for i, x := range vector.Values[T](f.Args[0])[:len(out)] {
		if out[i] = x; isNaN(x) {
			if out[i] = others[i]; f.Args[1].IsNull(i) {
				f.Out.SetNull(i)
			}
		}
	}
	f.Out.AddNulls(f.Args[0].Nulls())
	return nil
}
