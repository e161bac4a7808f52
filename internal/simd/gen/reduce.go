package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func reductions() {
	sumOfGroup()
	countOfGroup()
	minMax()
}

// eachEight runs body for n values, a positive multiple of eight, with at counting them.
func eachEight(n Register, body func(at Register)) {
	at := zero()
	Label("eight")
	body(at)
	ADDQ(U8(8), at)
	CMPQ(at, n)
	JLT(LabelRef("eight"))
}

// storeLanes writes each vector to the next 32 bytes of the lanes parameter, and returns.
func storeLanes(vectors ...VecVirtual) {
	out := param("lanes")
	for i, y := range vectors {
		VMOVDQU(y, Mem{Base: out, Disp: 32 * i})
	}
	VZEROUPPER()
	RET()
}

func sumOfGroup() {
	function("sumOfGroupAVX2", "func(lanes *[3][4]int64, values []int64, groups []int32, group int64)",
		"sumOfGroupAVX2 leaves partial sums, negated counts and spreads in lanes. It takes a positive multiple of eight values.")
	values, groups, wanted := base("values"), base("groups"), broadcast64(param("group"))
	sums, counts, spreads, zeros := zeroVector(), zeroVector(), zeroVector(), zeroVector()
	eachEight(length("values"), func(at Register) {
		var masks, kept [2]VecVirtual
		for half := range masks {
			masks[half] = op(VPCMPEQQ, op(VPMOVZXDQ, Mem{Base: groups, Index: at, Scale: 4, Disp: 16 * half}), wanted)
			kept[half] = op3(VPAND, Mem{Base: values, Index: at, Scale: 8, Disp: 32 * half}, masks[half])
		}
		VPADDQ(op(VPADDQ, kept[0], kept[1]), sums, sums)
		VPADDQ(op(VPADDQ, masks[0], masks[1]), counts, counts)
		spread := func(x VecVirtual) VecVirtual { return op3(VPXOR, x, op(VPCMPGTQ, x, zeros)) }
		VPOR(op3(VPOR, spread(kept[0]), spread(kept[1])), spreads, spreads)
	})
	storeLanes(sums, counts, spreads)
}

func countOfGroup() {
	function("countOfGroupAVX2", "func(lanes *[8]int32, groups []int32, group int64)",
		"countOfGroupAVX2 leaves partial counts in lanes. It takes a positive multiple of eight values.")
	groups, wanted, counts := base("groups"), broadcast32(param("group")), zeroVector()
	eachEight(length("groups"), func(at Register) {
		VPSUBD(op(VPCMPEQD, Mem{Base: groups, Index: at, Scale: 4}, wanted), counts, counts)
	})
	storeLanes(counts)
}

func minMax() {
	function("minMaxAVX2", "func(lanes *[4][4]int64, values []int64)",
		"minMaxAVX2 leaves values in lanes among which are the least and the greatest. It takes a positive multiple of eight.")
	values := base("values")
	first := Mem{Base: values}
	lo, hi := []VecVirtual{load(first), load(first)}, []VecVirtual{load(first), load(first)}
	eachEight(length("values"), func(at Register) {
		for half := range lo {
			x := load(Mem{Base: values, Index: at, Scale: 8, Disp: 32 * half})
			VPBLENDVB(op(VPCMPGTQ, x, lo[half]), x, lo[half], lo[half])
			VPBLENDVB(op(VPCMPGTQ, hi[half], x), x, hi[half], hi[half])
		}
	})
	storeLanes(append(lo, hi...)...)
}
