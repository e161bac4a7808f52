package statistic

import (
	"math"
	"math/bits"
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
	h.finish = func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		r, err := newRanked(columns, rows)
		all := func(out *vector.Vector) {
			for _, fraction := range fractions {
				q.appendAt(out, r, fraction)
			}
		}
		switch {
		case err != nil:
			return err
		case r.total == 0 || len(fractions) == 0:
			out.AppendNull()
		case fractionType == types.Double:
			all(out)
		default:
			appendArray(out, all)
		}
		return nil
	}
	return h.aggregate(params, result), err
}

func (q quantile) appendAt(out *vector.Vector, r *ranked, fraction float64) {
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

// ranked finds a group's rows by their rank in ascending order.
type ranked struct {
	values *vector.Vector
	total  int64
	rows   []int32
	// Either rows is sorted, with reached[i] the total weight through rows[i], or keys orders
	// them as integers and they are selected on demand.
	reached []int64
	keys    []int64
}

func newRanked(columns []*vector.Vector, rows []int32) (*ranked, error) {
	r := &ranked{values: columns[0], rows: rows}
	if layout := r.values.Layout(); len(columns) == 1 && (layout.IsInteger() || layout == vector.Float64Layout) {
		r.total, r.keys = int64(len(rows)), make([]int64, len(rows))
		for i, row := range rows {
			r.keys[i] = orderKey(r.values, int(row))
		}
		return r, nil
	}
	sortRows(rows, columns, []vector.Order{{}})
	for _, row := range rows {
		weight := int64(1)
		if len(columns) > 1 {
			if weight = columns[1].Int64(int(row)); columns[1].IsNull(int(row)) {
				weight = 0
			}
		}
		if weight < 0 {
			return nil, sqlerr.NegativeValuesInFrequencyExpression.New("a percentile's frequency is %d; it must not be negative", weight)
		}
		if r.total += weight; r.total < 0 {
			return nil, sqlerr.InvalidParameterValue.New("a percentile's frequencies add up to more than a bigint")
		}
		r.reached = append(r.reached, r.total)
	}
	return r, nil
}

func orderKey(v *vector.Vector, row int) int64 {
	if v.Layout() != vector.Float64Layout {
		return v.Int64(row)
	}
	x := vector.Values[float64](v)[row]
	if math.IsNaN(x) {
		return math.MaxInt64
	}
	key := int64(math.Float64bits(x))
	return key ^ key>>63&math.MaxInt64
}

// at returns the row of a rank, counted from zero. It selects by narrowing the range of keys a few
// bits at a time, which takes linear time whatever the data.
func (r *ranked) at(rank int64) int {
	if r.keys == nil {
		i, _ := slices.BinarySearch(r.reached, rank+1)
		return int(r.rows[i])
	}
	for candidates := r.keys; ; {
		lo, hi := slices.Min(candidates), slices.Max(candidates)
		if lo == hi {
			return int(r.rows[slices.Index(r.keys, lo)])
		}
		var counts [256]int64
		shift := max(bits.Len64(uint64(hi-lo))-min(bits.Len(uint(len(candidates))), 8), 0)
		for _, key := range candidates {
			counts[byte(uint64(key-lo)>>shift)]++
		}
		digit := 0
		for ; rank >= counts[digit]; digit++ {
			rank -= counts[digit]
		}
		next := make([]int64, 0, counts[digit])
		for _, key := range candidates {
			if uint64(key-lo)>>shift == uint64(digit) {
				next = append(next, key)
			}
		}
		candidates = next
	}
}
