package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// unpack loads four values into each half of a vector, moves the bytes of each to a lane of its own,
// and shifts and masks the lanes.
func unpack() {
	function("unpackAVX2", "func(dst *int32, src *byte, groups, width int, plan *[2][32]byte) (largest uint32)",
		"unpackAVX2 unpacks at least one group of eight values. It reads up to 16 bytes past the last.")
	dst, src, groups, width, plan := param("dst"), param("src"), param("groups"), param("width"), param("plan")
	shuffle, shifts := load(Mem{Base: plan}), load(Mem{Base: plan, Disp: 32})
	half, bits := GP64(), GP64()
	MOVQ(width, half)
	SHRQ(U8(1), half)
	MOVQ(I32(-1), bits)
	BZHIQ(width, bits, bits)
	mask, largest := broadcast32(bits), zeroVector()

	Label("group")
	values := YMM()
	VMOVDQU(Mem{Base: src}, values.AsX())
	VINSERTI128(U8(1), Mem{Base: src, Index: half, Scale: 1}, values, values)
	VPSHUFB(shuffle, values, values)
	VPSRLVD(shifts, values, values)
	VPAND(mask, values, values)
	VMOVDQU(values, Mem{Base: dst})
	VPMAXUD(values, largest, largest)
	ADDQ(width, src)
	ADDQ(U8(32), dst)
	DECQ(groups)
	JNZ(LabelRef("group"))

	other, result := XMM(), GP32()
	VEXTRACTI128(U8(1), largest, other)
	for _, swap := range []U8{0b01_00_11_10, 0b10_11_00_01} {
		VPMAXUD(other, largest.AsX(), largest.AsX())
		VPSHUFD(swap, largest.AsX(), other)
	}
	VPMAXUD(other, largest.AsX(), largest.AsX())
	VMOVD(largest.AsX(), result)
	Store(result, Return("largest"))
	VZEROUPPER()
	RET()
}
