//go:build !amd64 || purego

package simd

// With no assembly, all the work is left to Go.

func gatherFast[T any](_, _ []T, _ []int32) (done int)                     { return 0 }
func selectTrueFast([]int32, []bool) (done, selected int)                  { return 0, 0 }
func selectCodesFast([]int32, []int32, []bool) (done, selected int)        { return 0, 0 }
func unpackFast([]int32, []byte, int) (done int, largest uint32)           { return 0, 0 }
func spreadFast(_, _ []int32, _ []uint64, _ int32) (done, used int)        { return 0, 0 }
func unpackRunsFast([]int32, []byte, int) (done, size int, largest uint32) { return 0, 0, 0 }
func widenFast([]int64, []int32) (done int)                                { return 0 }
func decodeSnappyFast(_, _ []byte) bool                                    { return false }

func selectRangeFast[T int32 | int64]([]int32, []T, uint64, uint64) (done, selected int) {
	return 0, 0
}

func selectBitmapFast[T int32 | int64]([]int32, []T, int64, []uint64) (done, selected int) {
	return 0, 0
}

func arithmeticFast[T Integer](_ operation, _, _, _ []T, _, _ T) (done int, spreadsA, spreadsB T) {
	return 0, 0, 0
}

func indexFast(_, _ string) (done int) { return 0 }

func vectorized() bool                                        { return false }
func minMaxFast([]int64) (done int, extremes [2]int64)        { return 0, extremes }
func countOfGroupFast([]int32, int32) (done int, count int64) { return 0, 0 }

func sumOfGroupFast([]int64, []int32, int32) (done int, sum, count, spreads int64) {
	return 0, 0, 0, 0
}

func delimitersFast([]Delimiters, []byte, byte, byte) (blocks int) { return 0 }
