//go:build !purego

package simd

func vectorized() bool { return hasAVX2 }

// eights returns how many of n values the assembly takes.
func eights(n int) int {
	if !hasAVX2 {
		return 0
	}
	return n &^ 7
}

func minMaxFast(values []int64) (done int, extremes [2]int64) {
	if done = eights(len(values)); done == 0 {
		return 0, extremes
	}
	var lanes [4][4]int64
	minMaxAVX2(&lanes, values[:done])
	extremes = [2]int64{lanes[0][0], lanes[2][0]}
	for i := range 4 {
		extremes = [2]int64{min(extremes[0], lanes[0][i], lanes[1][i]), max(extremes[1], lanes[2][i], lanes[3][i])}
	}
	return done, extremes
}

func sumOfGroupFast(values []int64, groups []int32, group int32) (done int, sum, count, spreads int64) {
	var lanes [3][4]int64
	if done = eights(len(values)); done > 0 {
		sumOfGroupAVX2(&lanes, values[:done], groups, int64(uint32(group)))
	}
	for i := range 4 {
		sum, count, spreads = sum+lanes[0][i], count-lanes[1][i], spreads|lanes[2][i]
	}
	return done, sum, count, spreads
}

func countOfGroupFast(groups []int32, group int32) (done int, count int64) {
	var lanes [8]int32
	if done = eights(len(groups)); done > 0 {
		countOfGroupAVX2(&lanes, groups[:done], int64(group))
	}
	for _, n := range lanes {
		count += int64(n)
	}
	return done, count
}
