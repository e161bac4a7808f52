package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func delimiters() {
	function("delimitersAVX2", "func(masks *uint64, text *byte, blocks int, marks *[4]byte)",
		"delimitersAVX2 writes three words for each of one or more blocks of 64 bytes: where the first mark is,",
		"where the second is, and where either of the others is.")
	masks, text, blocks, marks := param("masks"), param("text"), param("blocks"), param("marks")
	var wanted [4]Op
	for k := range wanted {
		wanted[k] = op(VPBROADCASTB, Mem{Base: marks, Disp: k})
	}

	Label("block")
	for half := range 2 {
		bytes := load(Mem{Base: text, Disp: 32 * half})
		equal := func(k int) Op { return op(VPCMPEQB, wanted[k], bytes) }
		for word, hits := range []Op{equal(0), equal(1), op3(VPOR, equal(2), equal(3))} {
			bits := GP32()
			VPMOVMSKB(hits, bits)
			MOVL(bits, Mem{Base: masks, Disp: 8*word + 4*half})
		}
	}
	ADDQ(U8(64), text)
	ADDQ(U8(24), masks)
	DECQ(blocks)
	JNZ(LabelRef("block"))
	VZEROUPPER()
	RET()
}
