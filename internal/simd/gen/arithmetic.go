package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// integers is the arithmetic of lanes of one width.
type integers struct {
	bits      string
	broadcast func(Register) VecVirtual
	add, mul  func(x, y VecVirtual) VecVirtual
	sign      func(x, zero VecVirtual) VecVirtual
}

func arithmetic() {
	for _, n := range []integers{
		{
			bits: "32", broadcast: broadcast32,
			add:  func(x, y VecVirtual) VecVirtual { return op(VPADDD, x, y) },
			mul:  func(x, y VecVirtual) VecVirtual { return op(VPMULLD, x, y) },
			sign: func(x, zero VecVirtual) VecVirtual { return op(VPCMPGTD, x, zero) },
		},
		{
			bits: "64", broadcast: broadcast64, mul: multiply64,
			add:  func(x, y VecVirtual) VecVirtual { return op(VPADDQ, x, y) },
			sign: func(x, zero VecVirtual) VecVirtual { return op(VPCMPGTQ, x, zero) },
		},
	} {
		n.loop("linear", 1, func(x []VecVirtual, factor, offset VecVirtual) VecVirtual { return n.add(n.mul(x[0], factor), offset) })
		n.loop("addScaled", 2, func(x []VecVirtual, factor, _ VecVirtual) VecVirtual { return n.add(x[0], n.mul(x[1], factor)) })
		n.loop("multiply", 2, func(x []VecVirtual, _, _ VecVirtual) VecVirtual { return n.mul(x[0], x[1]) })
	}
}

// multiply64 builds the low half of each product from products of 32-bit halves, which is all that AVX2 has.
func multiply64(x, y VecVirtual) VecVirtual {
	const swapHalves = 0b10_11_00_01
	cross := op(VPADDQ, op(VPMULUDQ, op(VPSHUFD, U8(swapHalves), x), y), op(VPMULUDQ, op(VPSHUFD, U8(swapHalves), y), x))
	return op(VPADDQ, op(VPSLLQ, U8(32), cross), op(VPMULUDQ, x, y))
}

// loop generates a function that computes dst from one or two operands, and gathers their spreads.
func (n integers) loop(name string, operands int, compute func(x []VecVirtual, factor, offset VecVirtual) VecVirtual) {
	name += n.bits + "AVX2"
	function(name, "func(dst, a, b *byte, size int, factor, offset int64) (spreadsA, spreadsB uint64)",
		name+" works on size bytes, a positive multiple of 32.")
	dst, sources, size := param("dst"), []Register{param("a"), param("b")}, param("size")
	factor, offset := n.broadcast(param("factor")), n.broadcast(param("offset"))
	at, zeros, spreads := zero(), zeroVector(), []VecVirtual{zeroVector(), zeroVector()}

	Label("group")
	values := make([]VecVirtual, operands)
	for i := range values {
		values[i] = load(Mem{Base: sources[i], Index: at, Scale: 1})
		VPOR(op3(VPXOR, values[i], n.sign(values[i], zeros)), spreads[i], spreads[i])
	}
	VMOVDQU(compute(values, factor, offset), Mem{Base: dst, Index: at, Scale: 1})
	ADDQ(U8(32), at)
	CMPQ(at, size)
	JLT(LabelRef("group"))

	Store(orWords(spreads[0]), Return("spreadsA"))
	Store(orWords(spreads[1]), Return("spreadsB"))
	VZEROUPPER()
	RET()
}

// orWords returns the OR of the four words of y.
func orWords(y VecVirtual) Register {
	half, low, high := XMM(), GP64(), GP64()
	VEXTRACTI128(U8(1), y, half)
	VPOR(y.AsX(), half, half)
	VMOVQ(half, low)
	VPEXTRQ(U8(1), half, high)
	ORQ(high, low)
	return low
}
