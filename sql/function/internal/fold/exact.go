package fold

import (
	"math"

	"github.com/glintsql/glint/internal/scratch"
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
	switch v := args[0]; v.Layout() {
	case vector.Int32Layout:
		addAll(e, groups, vector.Values[int32](v), v.Nulls())
	case vector.Int64Layout:
		addAll(e, groups, vector.Values[int64](v), v.Nulls())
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

func addAll[T int32 | int64](e *exactSum, groups []int32, values []T, nulls []bool) {
	for i := 0; i < len(values); i++ {
		switch {
		case nulls != nil:
			i += addPresent(e.totals, groups[i:], values[i:], nulls[i:])
		case len(e.totals) == 1:
			i += addToOne(&e.totals[0], values[i:])
		default:
			i += addGrouped(e.totals, groups[i:], values[i:])
		}
		if i < len(values) {
			t := &e.totals[groups[i]]
			e.carry(groups[i], decimal.FromInt64(t.sum))
			*t = total[int64]{int64(values[i]), t.count + 1}
		}
	}
}

// The add loops stop before a value that would overflow, and return how many they have added.

func addToOne[T int32 | int64](t *total[int64], values []T) (added int) {
	sum := t.sum
	for ; added < len(values); added++ {
		x := int64(values[added])
		next := sum + x
		if (sum^next)&(x^next) < 0 {
			break
		}
		sum = next
	}
	*t = total[int64]{sum, t.count + int64(added)}
	return added
}

func addGrouped[T int32 | int64](totals []total[int64], groups []int32, values []T) int {
	for i, g := range groups[:len(values)] {
		t, x := &totals[g], int64(values[i])
		next := t.sum + x
		if (t.sum^next)&(x^next) < 0 {
			return i
		}
		t.sum = next
		t.count++
	}
	return len(values)
}

func addPresent[T int32 | int64](totals []total[int64], groups []int32, values []T, nulls []bool) int {
	absent := scratch.Bytes(nulls)[:len(values)]
	for i, g := range groups[:len(values)] {
		present := int64(absent[i]) - 1 // all ones, or zero
		t, x := &totals[g], int64(values[i])&present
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
