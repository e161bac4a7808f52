package fold

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// summary is sum, avg and their try_ forms.
type summary struct{ mean, lenient bool }

// BindMean binds `avg`.
func BindMean(c *function.Call) (*function.Aggregate, error) { return summary{mean: true}.bind(c) }

func (s summary) bind(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	param, result := c.Args[0].Type, types.Double
	switch kind := param.Kind(); {
	case param.IsIntegral():
		if param != types.Int {
			param = types.BigInt
		}
		if !s.mean {
			result = types.BigInt
		}
	case kind == types.DecimalKind && s.mean:
		result = types.Decimal(min(param.Precision()+4, types.MaxPrecision), min(param.Scale()+4, types.MaxPrecision))
	case kind == types.DecimalKind:
		result = types.Decimal(min(param.Precision()+10, types.MaxPrecision), param.Scale())
	case kind == types.YearMonthKind && s.mean:
		result = types.YearMonth
	case kind == types.DayTimeKind && s.mean:
		result = types.DayTime
	case kind == types.YearMonthKind || kind == types.DayTimeKind:
		result = param
	case types.Coercible(param, types.Double) || param == types.Timestamp:
		param = types.Double
	default:
		return nil, c.Mismatch("it takes numbers or intervals")
	}
	bound := &function.Aggregate{Signature: function.Signature{Params: []types.Type{param}, Result: result}}
	if param == types.Double {
		bound.State = s.stateOf(types.Double)
		bound.New = func(a vector.Allocator) function.Accumulator { return &floatSum{summary: s, allocator: a} }
	} else {
		bound.State = s.stateOf(types.Decimal(types.MaxPrecision, 0))
		bound.New = func(a vector.Allocator) function.Accumulator {
			return &exactSum{summary: s, param: param, allocator: a}
		}
	}
	return bound, nil
}

// stateOf returns the type of exported states: a sum, NULL if there was no value, and for a mean the count too.
func (s summary) stateOf(sum types.Type) types.Type {
	if s.mean {
		return types.Struct(types.Field{Name: "sum", Type: sum}, types.Field{Name: "count", Type: types.BigInt})
	}
	return sum
}

// parts returns the sums in a vector of states and, for a mean, the counts.
func (s summary) parts(states *vector.Vector) (sums *vector.Vector, counts []int64) {
	if s.mean {
		return states.Fields()[0], vector.Values[int64](states.Fields()[1])
	}
	return states, nil
}

// total is a group's running sum. A plain sum's count only tells whether there was a value.
type total[T int64 | float64] struct {
	sum   T
	count int64
}

// addCounts corrects the counts of totals that took each merged state for one value.
func addCounts[T int64 | float64](totals []total[T], groups []int32, counts []int64) {
	for i, count := range counts {
		totals[groups[i]].count += max(count-1, 0)
	}
}

// exportTotals writes the totals' sums, NULL where there was no value, and their counts if those are wanted.
func exportTotals[T int64 | float64](sums *vector.Vector, counts []int64, totals []total[T]) {
	values := vector.Values[T](sums)
	for i := range values {
		if values[i] = totals[i].sum; totals[i].count == 0 {
			sums.SetNull(i)
		}
	}
	for i := range counts {
		counts[i] = totals[i].count
	}
}

// floatSum adds doubles.
type floatSum struct {
	summary
	allocator vector.Allocator
	totals    []total[float64]
}

func (f *floatSum) Resize(groups int) { f.totals = vector.Grow(f.allocator, f.totals, groups) }

func (f *floatSum) Update(groups []int32, args []*vector.Vector) error {
	values, nulls, totals := vector.Values[float64](args[0]), args[0].Nulls(), f.totals
	if len(totals) == 1 && nulls == nil {
		sum := totals[0].sum
		for _, x := range values {
			sum += x
		}
		totals[0] = total[float64]{sum, totals[0].count + int64(len(values))}
		return nil
	}
	for i, g := range groups {
		if nulls == nil || !nulls[i] {
			t := &totals[g]
			t.sum += values[i]
			t.count++
		}
	}
	return nil
}

func (f *floatSum) Merge(groups []int32, states *vector.Vector) error {
	sums, counts := f.parts(states)
	addCounts(f.totals, groups, counts)
	return f.Update(groups, []*vector.Vector{sums})
}

func (f *floatSum) Export(out *vector.Vector, first int) {
	sums, counts := f.parts(out)
	exportTotals(sums, counts, f.totals[first:])
}

func (f *floatSum) Finish(out *vector.Vector, first int) error {
	exportTotals(out, nil, f.totals[first:])
	if values := vector.Values[float64](out); f.mean {
		for i := range values {
			values[i] /= float64(f.totals[first+i].count)
		}
	}
	return nil
}
