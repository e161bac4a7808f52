package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func candidate() {
	function("candidateAVX2", "func(text *byte, starts int, needle []byte) (at int)",
		"candidateAVX2 tries whole groups of 32 starts. It returns the first at which text has the needle's first,",
		"middle and last bytes, or else the first that it did not try.")
	text, starts, needle, last := param("text"), param("starts"), base("needle"), length("needle")
	middle, at, hits := GP64(), zero(), GP64()
	MOVQ(last, middle)
	SHRQ(U8(1), middle)
	DECQ(last)
	ANDQ(I8(-32), starts)
	var places []Register
	var wanted []VecVirtual
	for _, offset := range []Register{zero(), middle, last} {
		place := GP64()
		LEAQ(Mem{Base: text, Index: offset, Scale: 1}, place)
		places, wanted = append(places, place), append(wanted, op(VPBROADCASTB, Mem{Base: needle, Index: offset, Scale: 1}))
	}
	equal := func(k int) VecVirtual { return op(VPCMPEQB, Mem{Base: places[k], Index: at, Scale: 1}, wanted[k]) }

	Label("group")
	CMPQ(at, starts)
	JAE(LabelRef("return"))
	VPMOVMSKB(op3(VPAND, op3(VPAND, equal(0), equal(1)), equal(2)), hits.As32())
	ADDQ(U8(32), at)
	TESTL(hits.As32(), hits.As32())
	JZ(LabelRef("group"))
	BSFL(hits.As32(), hits.As32())
	LEAQ(Mem{Base: at, Index: hits, Scale: 1, Disp: -32}, at)

	Label("return")
	VZEROUPPER()
	Store(at, Return("at"))
	RET()
}
