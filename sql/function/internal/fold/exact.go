package fold

import (
	"math"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// overflowed stands for a sum that has left 128 bits. It stays so whatever is added.
var overflowed = decimal.Int128{Hi: math.MinInt64}

// exactSum adds integers, decimals and intervals in 64 bits, and moves a group's sum to its carry
// on the rare addition that would overflow them.
type exactSum struct {
	summary
	param     types.Type
	allocator vector.Allocator
	totals    []total[int64]
	carries   []decimal.Int128 // nil until one is needed
	widened   []int64
	passes    []total[int64]
}

func (e *exactSum) Resize(groups int) {
	e.totals = vector.Grow(e.allocator, e.totals, groups)
	if groups == 0 {
		vector.Free(e.allocator, e.carries)
		e.carries = nil
	} else if e.carries != nil {
		e.carries = vector.Grow(e.allocator, e.carries, groups)
	}
}

func (e *exactSum) Update(groups []int32, args []*vector.Vector) error {
	v := args[0]
	switch v.Layout() {
	case vector.Int32Layout:
		e.widened = scratch.Resize(e.widened, v.Len())
		simd.Widen(e.widened, vector.Values[int32](v))
		e.add(groups, e.widened, v.Nulls())
	case vector.Int64Layout:
		e.add(groups, vector.Values[int64](v), v.Nulls())
	default:
		for i, x := range vector.Values[decimal.Int128](v) {
			if !v.IsNull(i) {
				e.carry(groups[i], x)
				e.totals[groups[i]].count++
			}
		}
	}
	return nil
}

func (e *exactSum) add(groups []int32, values []int64, nulls []bool) {
	if nulls == nil && len(e.totals) <= simd.FewGroups() && e.addByGroup(groups, values) {
		return
	}
	for i := 0; i < len(values); i++ {
		if nulls == nil {
			i += addGrouped(e.totals, groups[i:], values[i:])
		} else {
			i += addPresent(e.totals, groups[i:], values[i:], nulls[i:])
		}
		if i < len(values) {
			e.addTo(groups[i], total[int64]{values[i], 1})
		}
	}
}

// addByGroup makes a pass for each of a few groups. It adds nothing, and says so, if a pass may have overflowed.
func (e *exactSum) addByGroup(groups []int32, values []int64) bool {
	e.passes = e.passes[:0]
	for g := range e.totals {
		sum, count, bound := simd.SumOfGroup(values, groups, int32(g))
		if bound*float64(count) > 1<<62 {
			return false
		}
		e.passes = append(e.passes, total[int64]{sum, count})
	}
	for g, pass := range e.passes {
		e.addTo(int32(g), pass)
	}
	return true
}

func (e *exactSum) addTo(group int32, more total[int64]) {
	t := &e.totals[group]
	if next := t.sum + more.sum; (t.sum^next)&(more.sum^next) < 0 {
		e.carry(group, decimal.FromInt64(t.sum))
		t.sum = 0
	}
	t.sum, t.count = t.sum+more.sum, t.count+more.count
}

// The add loops stop before a value that would overflow, and return how many they have added.

func addGrouped(totals []total[int64], groups []int32, values []int64) int {
	for i, g := range groups[:len(values)] {
		t, x := &totals[g], values[i]
		next := t.sum + x
		if (t.sum^next)&(x^next) < 0 {
			return i
		}
		t.sum = next
		t.count++
	}
	return len(values)
}

func addPresent(totals []total[int64], groups []int32, values []int64, nulls []bool) int {
	absent := scratch.Bytes(nulls)[:len(values)]
	for i, g := range groups[:len(values)] {
		present := int64(absent[i]) - 1 // all ones, or zero
		t, x := &totals[g], values[i]&present
		next := t.sum + x
		if (t.sum^next)&(x^next) < 0 {
			return i
		}
		t.sum = next
		t.count -= present
	}
	return len(values)
}

func (e *exactSum) carry(group int32, x decimal.Int128) {
	if e.carries == nil {
		e.carries = vector.Grow(e.allocator, e.carries, len(e.totals))
	}
	e.carries[group] = addWide(e.carries[group], x)
}

func addWide(a, b decimal.Int128) decimal.Int128 {
	sum := a.Add(b)
	if a == overflowed || b == overflowed || (a.Hi^sum.Hi)&(b.Hi^sum.Hi) < 0 {
		return overflowed
	}
	return sum
}

func (e *exactSum) sum(group int) decimal.Int128 {
	sum := decimal.FromInt64(e.totals[group].sum)
	if e.carries == nil {
		return sum
	}
	return addWide(e.carries[group], sum)
}

func (e *exactSum) Merge(groups []int32, states *vector.Vector) error {
	sums, counts := e.parts(states)
	addCounts(e.totals, groups, counts)
	return e.Update(groups, []*vector.Vector{sums})
}

func (e *exactSum) Export(out *vector.Vector, first int) {
	sums, counts := e.parts(out)
	exportTotals(sums, counts, e.totals[first:])
	for i := 0; e.carries != nil && i < sums.Len(); i++ {
		sums.SetDecimal(i, e.sum(first+i))
	}
}

// Finish checks the range only at the end, so the result does not depend on the order of the rows.
func (e *exactSum) Finish(out *vector.Vector, first int) error {
	result := out.Type()
	if !e.mean && e.carries == nil && (result == types.BigInt || result.Kind() == types.DecimalKind && result.Precision() > decimal.MaxDigits64) {
		exportTotals(out, nil, e.totals[first:])
		return nil
	}
	for i := range out.Len() {
		sum, count := e.sum(first+i), e.totals[first+i].count
		switch {
		case count > 0 && sum != overflowed && e.set(out, i, sum, count):
		case count == 0 || e.lenient:
			out.SetNull(i)
		case result.IsInterval():
			return sqlerr.IntervalArithmeticOverflow.New("a sum does not fit %s", result)
		case e.mean && sum != overflowed && sum.Fits(types.MaxPrecision):
			return sqlerr.NumericValueOutOfRange.New("a mean does not fit %s; try_avg gives NULL instead", result)
		default:
			return sqlerr.ArithmeticOverflow.New("a sum does not fit %s; try_sum and try_avg give NULL instead", result)
		}
	}
	return nil
}

// set makes row i the sum or its mean, and reports whether that fits.
func (e *exactSum) set(out *vector.Vector, i int, sum decimal.Int128, count int64) (fits bool) {
	result := out.Type()
	isDecimal := result.Kind() == types.DecimalKind
	switch {
	case result == types.Double:
		vector.Values[float64](out)[i] = sum.Float64(0) / float64(count)
		return true
	case !sum.Fits(types.MaxPrecision):
		return false
	case e.mean:
		digits := 0
		if isDecimal {
			digits = result.Scale() - e.param.Scale()
		}
		if sum, fits = sum.Div(decimal.FromInt64(count), digits); !fits {
			return false
		}
	}
	if isDecimal {
		if fits = sum.Fits(result.Precision()); fits {
			out.SetDecimal(i, sum)
		}
		return fits
	}
	x, fits := sum.Int64()
	out.SetInt64(i, x)
	return fits && (out.Layout() == vector.Int64Layout || math.MinInt32 <= x && x <= math.MaxInt32)
}
