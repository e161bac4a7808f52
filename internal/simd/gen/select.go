package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A test sets the low eight bits of mask from the eight values at a place.
type test func(at Mem, mask GPVirtual)

// selection generates a function that selects among groups of eight values of size bytes.
// prepare loads its further parameters and returns its test.
func selection(name, values string, size int, further string, prepare func() test) {
	function(name, "func(sel *int32, values []"+values+further+") (selected int)",
		name+" looks at values in whole groups of eight, of which there is at least one.")
	sel, at, groups, positions := param("sel"), base("values"), length("values"), GP64()
	SHRQ(U8(3), groups)
	LEAQ(NewDataAddr(Symbol{Name: "·setBits"}, 0), positions)
	passes := prepare()
	selected, first, step := zero(), zeroVector(), load(eights)

	Label("group")
	mask := GP64()
	passes(Mem{Base: at}, mask)
	rows := op(VPMOVZXBD, Mem{Base: positions, Index: mask, Scale: 8})
	VMOVDQU(op(VPADDD, first, rows), Mem{Base: sel, Index: selected, Scale: 4})
	POPCNTL(mask.As32(), mask.As32())
	ADDQ(mask, selected)
	VPADDD(step, first, first)
	ADDQ(U8(8*size), at)
	DECQ(groups)
	JNZ(LabelRef("group"))

	Store(selected, Return("selected"))
	VZEROUPPER()
	RET()
}

var eights, signs, lowFive Mem

func selections() {
	eights, signs, lowFive = splat("eights", 4, 8), splat("signs", 8, -1<<63), splat("lowFive", 4, 31)
	selection("selectTrueAVX2", "bool", 1, "", func() test { return isTrue })
	selection("selectRange32AVX2", "int32", 4, ", lo, width uint64", inRange32)
	selection("selectRange64AVX2", "int64", 8, ", lo, width uint64", inRange64)
	selection("selectInWordAVX2", "int32", 4, ", word uint64", inWord)
	selection("selectCodesAVX2", "int32", 4, ", table *bool, last uint64", inTable)
	selection("selectBitmap32AVX2", "int32", 4, ", lo, width uint64, bitmap *uint64", inBitmap32)
	selection("selectBitmap64AVX2", "int64", 8, ", lo, width uint64, bitmap *uint64", inBitmap64)
}

func isTrue(at Mem, mask GPVirtual) {
	x := XMM()
	VMOVQ(at, x)
	VPSLLW(U8(7), x, x)
	VPMOVMSKB(x, mask.As32())
}

// distances32 returns how far eight values are above lo, and which of them are no further than width.
func distances32(at Mem, lo, width Op) (distances, within VecVirtual) {
	distances = op(VPSUBD, lo, load(at))
	return distances, op(VPCMPEQD, distances, op(VPMINUD, width, distances))
}

func inRange32() test {
	lo, width := broadcast32(param("lo")), broadcast32(param("width"))
	return func(at Mem, mask GPVirtual) {
		_, within := distances32(at, lo, width)
		VMOVMSKPS(within, mask.As32())
	}
}

// range64 returns a function like distances32, whose distances keep their low halves.
// AVX2 compares 64-bit lanes only as signed, so both sides have their top bit flipped.
func range64() func(at Mem) (distances, beyond VecVirtual) {
	lo, width := op3(VPXOR, signs, broadcast64(param("lo"))), op3(VPXOR, signs, broadcast64(param("width")))
	lowHalves := func(a, b Op) VecVirtual { return op(VPERMQ, U8(0b11_01_10_00), op(VSHUFPS, U8(0b10_00_10_00), b, a)) }
	return func(at Mem) (distances, beyond VecVirtual) {
		a, b := op(VPSUBQ, lo, load(at)), op(VPSUBQ, lo, load(at.Offset(32)))
		return lowHalves(a, b), lowHalves(op(VPCMPGTQ, width, a), op(VPCMPGTQ, width, b))
	}
}

func inRange64() test {
	measure := range64()
	return func(at Mem, mask GPVirtual) {
		_, beyond := measure(at)
		VMOVMSKPS(beyond, mask.As32())
		XORL(U32(0xff), mask.As32())
	}
}

// inWord tests the bit of word that is as far below bit 31 as the value is above zero.
func inWord() test {
	word := broadcast32(param("word"))
	return func(at Mem, mask GPVirtual) { VMOVMSKPS(op(VPSLLVD, at, word), mask.As32()) }
}

// inTable ends the function with -1 at a code that is past position last.
func inTable() test {
	table, last := param("table"), broadcast32(param("last"))
	JMP(LabelRef("start"))
	Label("outside")
	none := GP64()
	MOVQ(I32(-1), none)
	Store(none, Return("selected"))
	VZEROUPPER()
	RET()
	Label("start")
	return func(at Mem, mask GPVirtual) {
		checkIndexes(at, last, "outside")
		XORL(mask.As32(), mask.As32())
		for lane := 7; lane >= 0; lane-- {
			entry := GP64()
			MOVL(at.Offset(4*lane), entry.As32())
			MOVBLZX(Mem{Base: table, Index: entry, Scale: 1}, entry.As32())
			LEAL(Mem{Base: entry, Index: mask, Scale: 2}, mask.As32())
		}
		MOVBLZX(mask.As8(), mask.As32())
	}
}

// testBits reads the first word of the bitmap for the lanes that are not within it.
func testBits(bitmap Register, bits, within VecVirtual, mask GPVirtual) {
	indexes := AllocLocal(32)
	VMOVDQU(op3(VPAND, within, op(VPSRLD, U8(5), bits)), indexes)
	words := op3(VPAND, within, gatherVector(bitmap, indexes, 4))
	VMOVMSKPS(op(VPSLLVD, op3(VPANDN, lowFive, bits), words), mask.As32())
}

func inBitmap32() test {
	lo, width, bitmap := broadcast32(param("lo")), broadcast32(param("width")), param("bitmap")
	return func(at Mem, mask GPVirtual) {
		bits, within := distances32(at, lo, width)
		testBits(bitmap, bits, within, mask)
	}
}

func inBitmap64() test {
	measure, bitmap := range64(), param("bitmap")
	return func(at Mem, mask GPVirtual) {
		bits, beyond := measure(at)
		testBits(bitmap, bits, op(VPCMPEQD, zeroVector(), beyond), mask)
	}
}
