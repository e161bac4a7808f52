package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// overread is how far past a group of packed values its loads may reach.
const overread = 16

// unpacker holds the registers for unpacking values of the width and plan that are a function's parameters.
type unpacker struct {
	width, half                    Register
	shuffle, shifts, mask, largest VecVirtual
}

func newUnpacker() unpacker {
	width, plan, half := param("width"), param("plan"), GP64()
	MOVQ(width, half)
	SHRQ(U8(1), half)
	return unpacker{width, half, load(Mem{Base: plan}), load(Mem{Base: plan, Disp: 32}), broadcast32(lowBits(width)), zeroVector()}
}

func lowBits(count Register) Register {
	bits := GP64()
	MOVQ(I32(-1), bits)
	BZHIQ(count, bits, bits)
	return bits
}

// groups unpacks at least one group of eight values and moves dst and src past them. It loads four
// values into each half of a vector, moves the bytes of each to a lane of its own, and shifts and masks the lanes.
func (u unpacker) groups(dst, src, count Register) {
	Label("group")
	values := YMM()
	VMOVDQU(Mem{Base: src}, values.AsX())
	VINSERTI128(U8(1), Mem{Base: src, Index: u.half, Scale: 1}, values, values)
	VPSHUFB(u.shuffle, values, values)
	VPSRLVD(u.shifts, values, values)
	VPAND(u.mask, values, values)
	VMOVDQU(values, Mem{Base: dst})
	VPMAXUD(values, u.largest, u.largest)
	ADDQ(u.width, src)
	ADDQ(U8(32), dst)
	DECQ(count)
	JNZ(LabelRef("group"))
}

func (u unpacker) returnLargest() {
	largest, other, result := u.largest.AsX(), XMM(), GP32()
	VEXTRACTI128(U8(1), u.largest, other)
	for _, swap := range []U8{0b01_00_11_10, 0b10_11_00_01} {
		VPMAXUD(other, largest, largest)
		VPSHUFD(swap, largest, other)
	}
	VPMAXUD(other, largest, largest)
	VMOVD(largest, result)
	Store(result, Return("largest"))
	VZEROUPPER()
	RET()
}

func unpack() {
	function("unpackAVX2", "func(dst *int32, src *byte, groups, width int, plan *[2][32]byte) (largest uint32)",
		"unpackAVX2 unpacks at least one group of eight values. It reads up to 16 bytes past the last.")
	u := newUnpacker()
	u.groups(param("dst"), param("src"), param("groups"))
	u.returnLargest()
}

func unpackRuns() {
	function("unpackRunsAVX2", "func(dst []int32, src []byte, width int, plan *[2][32]byte) (room, rest int, largest uint32)",
		"unpackRunsAVX2 returns how many values of dst and bytes of src are left when it stops.")
	u, dst, room, src, rest := newUnpacker(), base("dst"), length("dst"), base("src"), length("src")
	count, size, at, wholeBytes := GP64(), GP64(), GP64(), GP64()
	LEAQ(Mem{Base: u.width, Disp: 7}, wholeBytes)
	ANDQ(I8(-8), wholeBytes)
	valueMask := broadcast32(lowBits(wholeBytes))
	SHRQ(U8(3), wholeBytes)
	// take stops unless the run's bytes and values are there with some to spare, and then counts them off.
	take := func(values Register) {
		needed := GP64()
		LEAQ(Mem{Base: size, Disp: overread}, needed)
		CMPQ(needed, rest)
		JA(LabelRef("return"))
		LEAQ(Mem{Base: values, Disp: -1}, needed)
		ORQ(U8(7), needed) // an empty run wraps around
		CMPQ(needed, room)
		JAE(LabelRef("return"))
		SUBQ(size, rest)
		SUBQ(values, room)
		ADDQ(size, src)
	}

	Label("run")
	CMPQ(rest, U8(overread))
	JB(LabelRef("return"))
	readRunHeader(src, count, size)
	LEAQ(Mem{Base: src, Index: size, Scale: 1}, at)
	SHRQ(U8(1), count)
	JCC(LabelRef("repeated"))
	values := GP64()
	MOVQ(count, values)
	IMULQ(u.width, values)
	ADDQ(values, size)
	RORXQ(U8(64-3), count, values)
	take(values)
	u.groups(dst, at, count)
	JMP(LabelRef("run"))

	Label("repeated")
	ADDQ(wholeBytes, size)
	take(count)
	value := op3(VPAND, valueMask, op(VPBROADCASTD, Mem{Base: at}))
	VPMAXUD(value, u.largest, u.largest)
	MOVQ(dst, at)
	LEAQ(Mem{Base: dst, Index: count, Scale: 4}, dst)
	Label("fill")
	VMOVDQU(value, Mem{Base: at})
	ADDQ(U8(32), at)
	CMPQ(at, dst)
	JB(LabelRef("fill"))
	JMP(LabelRef("run"))

	Label("return")
	Store(room, Return("room"))
	Store(rest, Return("rest"))
	u.returnLargest()
}

// readRunHeader reads a varint of one or two bytes, and stops the function at a longer one.
func readRunHeader(src Register, header, size GPVirtual) {
	MOVBLZX(Mem{Base: src}, header.As32())
	MOVL(U32(1), size.As32())
	TESTB(U8(0x80), header.As8())
	JZ(LabelRef("header"))
	second := GP64()
	MOVBQSX(Mem{Base: src, Disp: 1}, second)
	SHLQ(U8(7), second)
	JS(LabelRef("return"))
	LEAQ(Mem{Base: header, Index: second, Scale: 1, Disp: -0x80}, header)
	INCQ(size)
	Label("header")
}

func widen() {
	function("widenAVX2", "func(dst *int64, src *int32, groups int)", "widenAVX2 sign-extends at least one group of eight values.")
	dst, src, groups := param("dst"), param("src"), param("groups")
	Label("group")
	for half := range 2 {
		VMOVDQU(op(VPMOVSXDQ, Mem{Base: src, Disp: 16 * half}), Mem{Base: dst, Disp: 32 * half})
	}
	ADDQ(U8(32), src)
	ADDQ(U8(64), dst)
	DECQ(groups)
	JNZ(LabelRef("group"))
	VZEROUPPER()
	RET()
}
