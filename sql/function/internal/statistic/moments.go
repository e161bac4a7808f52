package statistic

import (
	"math"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var momentFunctions = []function.Function{
	{
		Name: "var_samp", Aliases: []string{"variance"}, Usage: "var_samp(x)", Doc: "The sample variance, or NULL for fewer than two values.",
		Examples:  example("round(var_samp(n), 3)", "2.667"),
		Aggregate: ofSpread(func(s *spread) (float64, bool) { return s.m2 / (s.n - 1), s.n > 1 }),
	},
	{
		Name: "var_pop", Usage: "var_pop(x)", Doc: "The population variance.", Examples: example("var_pop(x)", "5.0"),
		Aggregate: ofSpread(func(s *spread) (float64, bool) { return s.m2 / s.n, s.n > 0 }),
	},
	{
		Name: "stddev_samp", Aliases: []string{"stddev", "std"}, Usage: "stddev_samp(x)", Doc: "The square root of `var_samp`.",
		Examples:  example("round(stddev(x), 3)", "2.582"),
		Aggregate: ofSpread(func(s *spread) (float64, bool) { return math.Sqrt(s.m2 / (s.n - 1)), s.n > 1 }),
	},
	{
		Name: "stddev_pop", Usage: "stddev_pop(x)", Doc: "The square root of `var_pop`.", Examples: example("round(stddev_pop(x), 3)", "2.236"),
		Aggregate: ofSpread(func(s *spread) (float64, bool) { return math.Sqrt(s.m2 / s.n), s.n > 0 }),
	},
	{
		Name: "skewness", Usage: "skewness(x)", Doc: "The population's skewness, or NULL if all values are equal.",
		Examples:  example("skewness(x)", "0.0"),
		Aggregate: ofShape(func(s *shape) float64 { return math.Sqrt(s.n) * s.m3 / math.Sqrt(s.m2*s.m2*s.m2) }),
	},
	{
		Name: "kurtosis", Usage: "kurtosis(x)", Doc: "The population's excess kurtosis, or NULL if all values are equal.",
		Examples:  example("round(kurtosis(x), 2)", "-1.36"),
		Aggregate: ofShape(func(s *shape) float64 { return s.n*s.m4/(s.m2*s.m2) - 3 }),
	},
	{
		Name: "covar_samp", Usage: "covar_samp(y, x)", Doc: "The sample covariance of the pairs that have no NULL.",
		Examples:  example("round(covar_samp(n, x), 3)", "4.0"),
		Aggregate: ofPairs(func(s *joint) (float64, bool) { return s.xy / (s.x.n - 1), s.x.n > 1 }),
	},
	{
		Name: "covar_pop", Usage: "covar_pop(y, x)", Doc: "The population covariance of the pairs that have no NULL.",
		Examples:  example("round(covar_pop(n, x), 3)", "3.0"),
		Aggregate: ofPairs(func(s *joint) (float64, bool) { return s.xy / s.x.n, s.x.n > 0 }),
	},
	{
		Name: "corr", Usage: "corr(y, x)", Doc: "Pearson's correlation coefficient. It is an error if either side is constant over several pairs.",
		Examples: example("round(corr(n, x), 3)", "0.949"), Aggregate: pairsOf(correlation).binder(types.Double, types.Double, types.Double),
	},
	{
		Name: "regr_count", Usage: "regr_count(y, x)", Doc: "The number of pairs that have no NULL.", Examples: example("regr_count(n, x)", "4"),
		Aggregate: pairsOf(func(out *vector.Vector, i int, s *joint) error {
			out.SetInt64(i, int64(s.x.n))
			return nil
		}).binder(types.BigInt, types.Double, types.Double),
	},
	regressionBy("regr_avgx", "The mean of x", "5.000", pairedMean(1)),
	regressionBy("regr_avgy", "The mean of y", "3.0", pairedMean(0)),
	regression("regr_sxx", "The sum of x's squared deviations", "20.0", func(s *joint) (float64, bool) { return s.x.m2, s.x.n > 0 }),
	regression("regr_syy", "The sum of y's squared deviations", "8.0", func(s *joint) (float64, bool) { return s.y.m2, s.x.n > 0 }),
	regression("regr_sxy", "The sum of the products of the deviations", "12.0", func(s *joint) (float64, bool) { return s.xy, s.x.n > 0 }),
	regression("regr_slope", "The slope of the least-squares line", "0.6", func(s *joint) (float64, bool) { return s.xy / s.x.m2, s.x.m2 != 0 }),
	regression("regr_intercept", "The intercept of the least-squares line", "0.0", func(s *joint) (float64, bool) {
		return s.y.mean - s.xy/s.x.m2*s.x.mean, s.x.m2 != 0
	}),
	regression("regr_r2", "The coefficient of determination", "0.9", func(s *joint) (float64, bool) {
		if s.y.m2 == 0 {
			return 1, s.x.m2 != 0
		}
		return s.xy * s.xy / (s.x.m2 * s.y.m2), s.x.m2 != 0
	}),
}

func regression(name, doc, want string, result func(*joint) (float64, bool)) function.Function {
	return regressionBy(name, doc, want, ofPairs(result))
}

func regressionBy(name, doc, want string, bind function.Binder[function.Aggregate]) function.Function {
	return function.Function{
		Name: name, Usage: name + "(y, x)", Doc: doc + ", over the pairs that have no NULL.",
		Examples: example("round("+name+"(n, x), 3)", want), Aggregate: bind,
	}
}

// The states hold sums of powers of the deviations from a running mean, which, unlike sums of plain
// powers, lose no precision to a large mean. Adding a value is merging a state of one.

// spread is a count, a mean and the second moment.
type spread struct{ n, mean, m2 float64 }

func (s *spread) merge(o *spread) {
	if o.n == 0 {
		return
	}
	n, delta := s.n+o.n, o.mean-s.mean
	share := delta / n
	*s = spread{n, s.mean + share*o.n, s.m2 + o.m2 + delta*share*s.n*o.n}
}

// shape adds the third and fourth moments.
type shape struct {
	spread
	m3, m4 float64
}

func (s *shape) merge(o *shape) {
	if o.n == 0 {
		return
	}
	a, b, delta := s.n, o.n, o.mean-s.mean
	share := delta / (a + b)
	s.m4 += o.m4 + share*share*share*delta*a*b*(a*a-a*b+b*b) + 6*share*share*(a*a*o.m2+b*b*s.m2) + 4*share*(a*o.m3-b*s.m3)
	s.m3 += o.m3 + share*share*delta*a*b*(a-b) + 3*share*(a*o.m2-b*s.m2)
	s.spread.merge(&o.spread)
}

// joint is the spreads of two variables and their co-moment.
type joint struct {
	x, y spread
	xy   float64
}

func (s *joint) merge(o *joint) {
	if o.x.n == 0 {
		return
	}
	s.xy += o.xy + (o.x.mean-s.x.mean)*(o.y.mean-s.y.mean)/(s.x.n+o.x.n)*s.x.n*o.x.n
	s.x.merge(&o.x)
	s.y.merge(&o.y)
}

func asDouble[S any](result func(*S) (float64, bool)) func(*vector.Vector, int, *S) error {
	return func(out *vector.Vector, i int, s *S) error {
		x, defined := result(s)
		setDouble(out, i, x, defined)
		return nil
	}
}

func ofSpread(result func(*spread) (float64, bool)) function.Binder[function.Aggregate] {
	return plain[spread]{merge: (*spread).merge, finish: asDouble(result), update: func(args []*vector.Vector) func(*spread, int) {
		values := vector.Values[float64](args[0])
		return func(s *spread, i int) { s.merge(&spread{n: 1, mean: values[i]}) }
	}}.binder(types.Double, types.Double)
}

func ofShape(result func(*shape) float64) function.Binder[function.Aggregate] {
	finish := asDouble(func(s *shape) (float64, bool) { return result(s), s.m2 != 0 })
	return plain[shape]{merge: (*shape).merge, finish: finish, update: func(args []*vector.Vector) func(*shape, int) {
		values := vector.Values[float64](args[0])
		return func(s *shape, i int) { s.merge(&shape{spread: spread{n: 1, mean: values[i]}}) }
	}}.binder(types.Double, types.Double)
}

func pairsOf(finish func(*vector.Vector, int, *joint) error) plain[joint] {
	return plain[joint]{merge: (*joint).merge, finish: finish, update: func(args []*vector.Vector) func(*joint, int) {
		y, x := vector.Values[float64](args[0]), vector.Values[float64](args[1])
		return func(s *joint, i int) { s.merge(&joint{x: spread{n: 1, mean: x[i]}, y: spread{n: 1, mean: y[i]}}) }
	}}
}

func ofPairs(result func(*joint) (float64, bool)) function.Binder[function.Aggregate] {
	return pairsOf(asDouble(result)).binder(types.Double, types.Double, types.Double)
}

func correlation(out *vector.Vector, i int, s *joint) error {
	if s.x.n > 1 && s.x.m2*s.y.m2 == 0 {
		return sqlerr.DivideByZero.New("`corr` is not defined when one side is constant")
	}
	setDouble(out, i, s.xy/math.Sqrt(s.x.m2*s.y.m2), s.x.n > 1)
	return nil
}
