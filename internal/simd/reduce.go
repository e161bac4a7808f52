package simd

import "math"

// MinMax returns the least and the greatest value. With no values, lo exceeds hi.
func MinMax(values []int64) (lo, hi int64) {
	lo, hi = math.MaxInt64, math.MinInt64
	done, extremes := minMaxFast(values)
	for _, part := range [...][]int64{extremes[:min(done, len(extremes))], values[done:]} {
		for _, x := range part {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	return lo, hi
}

// FewGroups is the most groups for which a pass of SumOfGroup or CountOfGroup for each beats one
// pass that scatters, whose stores to the same few places wait for each other.
func FewGroups() int {
	if vectorized() {
		return 8
	}
	return 1
}

// SumOfGroup adds, wrapping, the values at which groups holds group, and counts and bounds them.
func SumOfGroup(values []int64, groups []int32, group int32) (sum, count int64, _ Bound) {
	groups = groups[:len(values)]
	done, sum, count, spreads := sumOfGroupFast(values, groups, group)
	for i := done; i < len(values); i++ {
		if groups[i] == group {
			sum, count, spreads = sum+values[i], count+1, spreads|spread(values[i])
		}
	}
	return sum, count, bound(spreads)
}

// CountOfGroup returns how often groups holds group.
func CountOfGroup(groups []int32, group int32) int64 {
	done, count := countOfGroupFast(groups, group)
	for _, g := range groups[done:] {
		if g == group {
			count++
		}
	}
	return count
}
