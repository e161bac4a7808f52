//go:build !purego

package simd

import (
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The functions in this file do what part of a job the assembly can, and return how many values that was.
// They keep the assembly within its slices whatever the values are.

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// For each byte, setBits lists the positions of its set bits, and bitRanks gives each of those its
// place in that list and the other bits -1.
//
//nolint:unused // the assembly reads them
var setBits, bitRanks = func() (positions, ranks [256][8]int8) {
	for b := range positions {
		n := int8(0)
		for bit := range int8(8) {
			if ranks[b][bit] = -1; b>>bit&1 != 0 {
				positions[b][n], ranks[b][bit] = bit, n
				n++
			}
		}
	}
	return positions, ranks
}()

func spreadFast(dst, src []int32, bitmap []uint64, fill int32) (done, used int) {
	if !hasAVX2 {
		return 0, 0
	}
	return spreadAVX2(dst, src, unsafe.SliceData(bitmap), uint64(fill))
}

func lastIndex[T any](s []T) uint64 { return uint64(min(len(s)-1, math.MaxInt32)) }

func gatherFast[T any](dst, src []T, indexes []int32) (done int) {
	if !hasAVX2 || len(indexes) < 16 || len(src) == 0 {
		return 0
	}
	to, from := (*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&src[0]))
	switch any(&src[0]).(type) { // only types without pointers, which need no write barrier
	case *int32, *uint32, *float32:
		return gather32AVX2(to, from, indexes, lastIndex(src))
	case *int64, *uint64, *float64:
		return gather64AVX2(to, from, indexes, lastIndex(src))
	default:
		return 0
	}
}

func selectTrueFast(sel []int32, mask []bool) (done, selected int) {
	if !hasAVX2 || len(mask) < 8 {
		return 0, 0
	}
	return len(mask) &^ 7, selectTrueAVX2(&sel[0], mask)
}

func selectCodesFast(sel, codes []int32, table []bool) (done, selected int) {
	switch {
	case !hasAVX2 || len(codes) < 8:
		return 0, 0
	case len(table) > 32:
		if selected = selectCodesAVX2(&sel[0], codes, &table[0], lastIndex(table)); selected < 0 {
			return 0, 0
		}
		return len(codes) &^ 7, selected
	}
	var word uint64
	for code, passes := range table {
		if passes {
			word |= 1 << 31 >> code
		}
	}
	return len(codes) &^ 7, selectInWordAVX2(&sel[0], codes, word)
}

func selectRangeFast[T int32 | int64](sel []int32, values []T, lo, width uint64) (done, selected int) {
	switch {
	case !hasAVX2 || len(values) < 8:
		return 0, 0
	case unsafe.Sizeof(values[0]) == 4:
		return len(values) &^ 7, selectRange32AVX2(&sel[0], any(values).([]int32), lo, width)
	default:
		return len(values) &^ 7, selectRange64AVX2(&sel[0], any(values).([]int64), lo, width)
	}
}

func selectBitmapFast[T int32 | int64](sel []int32, values []T, base int64, bitmap []uint64) (done, selected int) {
	width := 64*uint64(len(bitmap)) - 1
	switch {
	case !hasAVX2 || len(values) < 8 || width > math.MaxUint32 || int64(T(base)) != base:
		return 0, 0
	case unsafe.Sizeof(values[0]) == 4:
		width = min(width, uint64(math.MaxInt32-base)) // or values below the base would wrap into the bitmap
		return len(values) &^ 7, selectBitmap32AVX2(&sel[0], any(values).([]int32), uint64(base), width, &bitmap[0])
	default:
		return len(values) &^ 7, selectBitmap64AVX2(&sel[0], any(values).([]int64), uint64(base), width, &bitmap[0])
	}
}

// unpackPlans holds, for each width that fits a lane at any bit offset, the shuffle that brings the
// bytes of eight values to their lanes and the shift of each lane.
var unpackPlans = func() (plans [26][2][32]byte) {
	for width := range plans {
		for i := range 32 {
			lane := i / 4
			bit := lane*width - lane/4*(width/2)*8 // the upper half is loaded from the middle of the group
			plans[width][0][i], plans[width][1][4*lane] = byte(bit/8+i%4), byte(bit%8)
		}
	}
	return plans
}()

func unpackFast(dst []int32, src []byte, width int) (done int, largest uint32) {
	const overread = 16
	groups := len(dst) / 8
	if groups*width+overread > len(src) {
		groups = (len(src) - overread) / max(width, 1)
	}
	if !hasAVX2 || groups <= 0 || width >= len(unpackPlans) {
		return 0, 0
	}
	return 8 * groups, unpackAVX2(&dst[0], &src[0], groups, width, &unpackPlans[width])
}

func unpackRunsFast(dst []int32, src []byte, width int) (done, size int, largest uint32) {
	if !hasAVX2 || width >= len(unpackPlans) {
		return 0, 0, 0
	}
	room, rest, largest := unpackRunsAVX2(dst, src, width, &unpackPlans[width])
	return len(dst) - room, len(src) - rest, largest
}

func widenFast(dst []int64, src []int32) (done int) {
	if !hasAVX2 || len(src) < 8 {
		return 0
	}
	widenAVX2(&dst[0], &src[0], len(src)/8)
	return len(src) &^ 7
}
