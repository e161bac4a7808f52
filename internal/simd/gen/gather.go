package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// gatherVector fills a vector with the values of size bytes at 32-bit indexes. It loads them one by one:
// VPGATHERDD is slower than that on AMD's processors, and on Intel's that have the Downfall mitigation.
func gatherVector(src Register, indexes Mem, size int) (values VecVirtual) {
	broadcast, laneBits := VPBROADCASTD, 0b1
	if size == 8 {
		broadcast, laneBits = VPBROADCASTQ, 0b11
	}
	for lane := range 32 / size {
		index := GP64()
		MOVL(indexes.Offset(4*lane), index.As32())
		value := op(broadcast, Mem{Base: src, Index: index, Scale: uint8(size)})
		if lane > 0 {
			VPBLENDD(U8(laneBits<<(lane*size/4)), value, values, value)
		}
		values = value
	}
	return values
}

// checkIndexes jumps to a label unless eight indexes all lie from zero to last.
func checkIndexes(indexes Mem, last VecVirtual, outside LabelRef) {
	excess := op3(VPXOR, last, op(VPMAXUD, indexes, last))
	VPTEST(excess, excess)
	JNZ(outside)
}

func gather(name string, size int) {
	function(name, "func(dst, src *byte, indexes []int32, last uint64) (done int)",
		name+" works through whole groups of eight indexes, and stops at one with an index past last.")
	dst, src, indexes, count := param("dst"), param("src"), base("indexes"), length("indexes")
	last, done := broadcast32(param("last")), zero()
	ANDQ(I8(-8), count)

	Label("group")
	CMPQ(done, count)
	JAE(LabelRef("return"))
	group := Mem{Base: indexes, Index: done, Scale: 4}
	checkIndexes(group, last, "return")
	for at := 0; at < 8*size; at += 32 {
		VMOVDQU(gatherVector(src, group.Offset(at/size*4), size), Mem{Base: dst, Index: done, Scale: uint8(size), Disp: at})
	}
	ADDQ(U8(8), done)
	JMP(LabelRef("group"))

	Label("return")
	Store(done, Return("done"))
	VZEROUPPER()
	RET()
}

// spread permutes the next eight values by a table of ranks, in which an unset bit has a negative one.
func spread() {
	function("spreadAVX2", "func(dst, src []int32, bitmap *uint64, fill uint64) (done, used int)",
		"spreadAVX2 fills whole groups of eight in dst for as long as src has eight values left.")
	dst, count, src, available := base("dst"), length("dst"), base("src"), length("src")
	bitmap, fill, ranks := param("bitmap"), broadcast32(param("fill")), GP64()
	LEAQ(NewDataAddr(Symbol{Name: "·bitRanks"}, 0), ranks)
	done, used := zero(), zero()
	ANDQ(I8(-8), count)
	SUBQ(U8(8), available)

	Label("group")
	CMPQ(done, count)
	JGE(LabelRef("return"))
	CMPQ(used, available)
	JG(LabelRef("return"))
	mask := GP64()
	MOVBLZX(Mem{Base: bitmap}, mask.As32())
	rank := op(VPMOVSXBD, Mem{Base: ranks, Index: mask, Scale: 8})
	VMOVDQU(blend(rank, fill, op(VPERMD, Mem{Base: src, Index: used, Scale: 4}, rank)), Mem{Base: dst, Index: done, Scale: 4})
	POPCNTL(mask.As32(), mask.As32())
	ADDQ(mask, used)
	INCQ(bitmap)
	ADDQ(U8(8), done)
	JMP(LabelRef("group"))

	Label("return")
	Store(done, Return("done"))
	Store(used, Return("used"))
	VZEROUPPER()
	RET()
}
