package statistic

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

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
