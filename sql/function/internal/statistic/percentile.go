package statistic

import (
	"math"
	"slices"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var percentiles = []function.Function{
	{
		Name: "median", Usage: "median(x)", Doc: "The middle of the numbers or intervals: `percentile(x, 0.5)`.",
		Examples: example("median(x)", "5.0"), Aggregate: bindMedian,
	},
	{
		Name: "percentile", Usage: "percentile(x, fraction[, frequency])",
		Doc: "The value at a fraction, from 0 to 1, of the way through the sorted numbers or intervals, interpolated between neighbours. " +
			"An array of fractions gives an array. A row counts as many times as its frequency says.",
		Examples: example("percentile(x, array(0, 0.25))", "[2.0, 3.5]"), Aggregate: bindPercentile,
	},
	{
		Name: "percentile_cont", Usage: "percentile_cont(fraction) WITHIN GROUP (ORDER BY x)", Doc: "`percentile` in the given order.",
		Examples: example("percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC)", "6.5"), Aggregate: quantile{value: 1}.bindWithinGroup,
	},
	{
		Name: "percentile_disc", Usage: "percentile_disc(fraction) WITHIN GROUP (ORDER BY x)",
		Doc:      "The first value, in the given order, at which the fraction of the values has been reached.",
		Examples: example("percentile_disc(0.5) WITHIN GROUP (ORDER BY x)", "4.0"), Aggregate: quantile{value: 1, discrete: true}.bindWithinGroup,
	},
	{
		Name: "percentile_approx", Aliases: []string{"approx_percentile"}, Usage: "percentile_approx(x, fraction[, accuracy])",
		Doc:      "Like `percentile_disc`, in the type of the numbers, dates, timestamps or intervals. It is exact, whatever the accuracy.",
		Examples: example("percentile_approx(n, 0.9)", "5"), Aggregate: bindApproxPercentile,
	},
}

// quantile describes a percentile function.
type quantile struct {
	value, fraction int // positions among the arguments; fraction is -1 for the median
	weighted        bool
	discrete        bool
	keepsType       bool
	descending      bool
}

func bindMedian(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	return quantile{fraction: -1}.bind(c)
}

func bindPercentile(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return nil, err
	}
	if len(c.Args) == 3 && !c.Args[2].Type.IsIntegral() {
		return nil, c.Mismatch("the frequency must be an integer")
	}
	return quantile{fraction: 1, weighted: len(c.Args) == 3}.bind(c)
}

func (q quantile) bindWithinGroup(c *function.Call) (*function.Aggregate, error) {
	if len(c.WithinGroup) != 1 {
		return nil, sqlerr.InvalidWithinGroupExpression.New("`%s` needs WITHIN GROUP (ORDER BY ...) with one key", c.Name)
	}
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	q.descending = c.WithinGroup[0].Descending
	return q.bind(c)
}

func bindApproxPercentile(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return nil, err
	}
	if _, err := count(c, 2, 1, 1); err != nil {
		return nil, err
	}
	return quantile{fraction: 1, discrete: true, keepsType: true}.bind(c)
}

// types returns the type as which the values are taken, and that of one result.
func (q quantile) types(c *function.Call) (param, result types.Type, err error) {
	switch t := c.Args[q.value].Type; {
	case q.keepsType && (t.IsNumeric() || t.IsDatetime() || t.IsInterval() && t != types.Calendar):
		return t, t, nil
	case t.Kind() == types.YearMonthKind:
		return t, types.YearMonth, nil
	case t.Kind() == types.DayTimeKind:
		return t, types.DayTime, nil
	case types.Coercible(t, types.Double):
		return types.Double, types.Double, nil
	default:
		return t, t, c.Mismatch("values of %s have no percentiles", t)
	}
}

// fractions returns the fractions asked for, once they have their parameter's type, and that type.
func (q quantile) fractions(c *function.Call) (fractions []float64, param types.Type, _ error) {
	if q.fraction < 0 {
		return []float64{0.5}, types.Double, nil
	}
	arg := c.Args[q.fraction]
	if param = types.Double; arg.Type.Kind() == types.ArrayKind {
		param = types.Array(types.Double)
	}
	if arg.Const == nil || arg.Const.IsNull(0) || !types.Coercible(arg.Type, param) {
		return nil, param, c.Mismatch("the fraction must be a constant number or array of numbers")
	}
	if arg.Type != param {
		return nil, param, nil
	}
	values := arg.Const.Clone()
	if param != types.Double {
		values = values.Elements()
	}
	fractions = vector.Values[float64](values)
	if values.Nulls() != nil || slices.ContainsFunc(fractions, func(f float64) bool { return f < 0 || f > 1 || math.IsNaN(f) }) {
		return nil, param, c.Mismatch("a fraction must be from 0 to 1")
	}
	return fractions, param, nil
}

func (q quantile) bind(c *function.Call) (_ *function.Aggregate, err error) {
	params, h := c.Types(), holistic{kept: []int{q.value}}
	var result types.Type
	if params[q.value], result, err = q.types(c); err != nil {
		return nil, err
	}
	fractions, fractionType, err := q.fractions(c)
	if q.fraction >= 0 {
		params[q.fraction] = fractionType
	}
	if q.weighted {
		h.kept = append(h.kept, 2)
	}
	if fractionType != types.Double {
		result = types.Array(result)
	}
	appendResult := func(out *vector.Vector, r ranks) {
		all := func(out *vector.Vector) {
			for _, fraction := range fractions {
				q.appendAt(out, r, fraction)
			}
		}
		switch {
		case r.total == 0 || len(fractions) == 0:
			out.AppendNull()
		case fractionType == types.Double:
			all(out)
		default:
			appendArray(out, all)
		}
	}
	h.finish = func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		r, err := newRanked(columns, rows)
		if err == nil {
			appendResult(out, ranks{r.values, r.total, r.at})
		}
		return err
	}
	bound := h.aggregate(params, result)
	if !q.weighted {
		bound.OverFrames = func(out *vector.Vector, w *function.WindowRows) error {
			index := newWavelet(w.Args[q.value])
			out.Resize(0)
			for _, frame := range w.Frames {
				appendResult(out, ranks{w.Args[q.value], index.total(frame), func(rank int64) int { return index.at(frame, rank) }})
			}
			return nil
		}
	}
	return bound, err
}

// ranks is the values of a group or a frame: how many there are, and the row of each rank in ascending order.
type ranks struct {
	values *vector.Vector
	total  int64
	at     func(rank int64) int
}

func (q quantile) appendAt(out *vector.Vector, r ranks, fraction float64) {
	at := func(rank float64) int {
		if q.descending {
			return r.at(r.total - 1 - int64(rank))
		}
		return r.at(int64(rank))
	}
	position := float64(r.total-1) * fraction
	if q.discrete {
		position = max(math.Ceil(float64(r.total)*fraction)-1, 0)
	}
	below, above := math.Floor(position), math.Ceil(position)
	low := at(below)
	if out.AppendRow(r.values, low); below == above {
		return
	}
	high := at(above)
	if vector.Compare(r.values, low, r.values, high) == 0 {
		return
	}
	if last := out.Len() - 1; out.Type() == types.Double {
		values := vector.Values[float64](r.values)
		vector.Values[float64](out)[last] = float64((above-position)*values[low]) + float64((position-below)*values[high])
	} else {
		out.SetInt64(last, int64((above-position)*float64(r.values.Int64(low))+(position-below)*float64(r.values.Int64(high))))
	}
}
