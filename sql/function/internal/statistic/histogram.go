package statistic

import (
	"math"
	"slices"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var histogram = function.Function{
	Name: "histogram_numeric", Usage: "histogram_numeric(x, bins)",
	Doc:      "A histogram as an array of the centres x and heights y of at most that many bins. Whenever there is one too many, the nearest two merge.",
	Examples: example("histogram_numeric(n, 3)", "[{1, 1.0}, {3, 2.0}, {5, 1.0}]"), Aggregate: bindHistogram,
}

type bin struct{ centre, height float64 }

func bindHistogram(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	params := c.Types()
	var err error
	if params[0], _, err = (quantile{keepsType: true}).types(c); err != nil {
		return nil, err
	}
	most, err := count(c, 1, 0, 2)
	item := types.Struct(types.Field{Name: "x", Type: params[0]}, types.Field{Name: "y", Type: types.Double})
	return holistic{kept: []int{0}, ordered: true, finish: func(out *vector.Vector, columns []*vector.Vector, rows []int32) error {
		if len(rows) == 0 {
			out.AppendNull()
			return nil
		}
		var bins []bin
		for _, row := range rows {
			if bins = addToBins(bins, asFloat(columns[0], int(row))); int64(len(bins)) > most {
				bins = mergeNearest(bins)
			}
		}
		items := vector.New(item, len(bins))
		for i, b := range bins {
			setFromFloat(items.Fields()[0], i, b.centre)
			vector.Values[float64](items.Fields()[1])[i] = b.height
		}
		appendArray(out, func(elements *vector.Vector) { elements.Append(items) })
		return nil
	}}.aggregate(params, types.Array(item)), err
}

func addToBins(bins []bin, x float64) []bin {
	at, found := slices.BinarySearchFunc(bins, x, func(b bin, x float64) int { return vector.CompareFloats(b.centre, x) })
	if !found {
		bins = slices.Insert(bins, at, bin{centre: x})
	}
	bins[at].height++
	return bins
}

func mergeNearest(bins []bin) []bin {
	at, gap := 0, math.Inf(1)
	for i := range bins[1:] {
		if d := bins[i+1].centre - bins[i].centre; d < gap {
			at, gap = i, d
		}
	}
	a, b := bins[at], bins[at+1]
	height := a.height + b.height
	return slices.Replace(bins, at, at+2, bin{a.centre*(a.height/height) + b.centre/height*b.height, height})
}

func asFloat(v *vector.Vector, i int) float64 {
	switch v.Type().Kind() {
	case types.DoubleKind:
		return vector.Values[float64](v)[i]
	case types.FloatKind:
		return float64(vector.Values[float32](v)[i])
	case types.DecimalKind:
		return v.Decimal(i).Float64(v.Type().Scale())
	default:
		return float64(v.Int64(i))
	}
}

func setFromFloat(v *vector.Vector, i int, x float64) {
	switch v.Type().Kind() {
	case types.DoubleKind:
		vector.Values[float64](v)[i] = x
	case types.FloatKind:
		vector.Values[float32](v)[i] = float32(x)
	case types.DecimalKind:
		if d, ok := decimal.FromFloat64(x, v.Type().Scale()); ok && d.Fits(v.Type().Precision()) {
			v.SetDecimal(i, d)
		} else {
			v.SetNull(i)
		}
	default:
		v.SetInt64(i, int64(x))
	}
}
