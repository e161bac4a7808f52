package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// unrolled is how many tokens are carried out between two checks for the end of the output.
const unrolled = 4

// patterns has, for each offset from 1 to 16, the shuffle that repeats that many bytes over 64.
var patterns Mem

// copier holds the registers of a loop over tokens.
type copier struct {
	token, literals, start, end, out Register
	// Of the current token: its source field, its length, and where its bytes are if it is a copy.
	source, length, from GPVirtual
}

// copyLoop generates a function that carries out tokens. resume runs at the start and after each
// token that quick has left to the general code by jumping to its label.
func copyLoop(name, doc string, resume func(copier), quick func(c copier, flags Mem, general LabelRef)) {
	function(name, "func(dst []byte, written int, tokens *uint16, src *byte) (total int)", doc,
		"It returns the new number of bytes written, or -1 if a copy has no source or they do not fit.")
	c := copier{param("tokens"), param("src"), base("dst"), length("dst"), param("written"), GP64(), GP64(), GP64()}
	SUBQ(U8(literalBias), c.literals)
	ADDQ(c.start, c.end)
	ADDQ(c.start, c.out)
	after := func(i int) string { return fmt.Sprint("generalAfter", i) }

	Label("resume")
	resume(c)
	Label("tokens")
	CMPQ(c.out, c.end)
	JA(LabelRef("fail"))
	for i := range unrolled {
		token := Mem{Base: c.token, Disp: 2 * i}
		MOVWLZX(token, c.source.As32())
		MOVBLZX(token.Offset(shapeOffset), c.length.As32())
		MOVQ(c.out, c.from)
		SUBQ(c.source, c.from)
		CMPQ(c.from, c.start)
		JL(LabelRef(after(i)))
		quick(c, token.Offset(shapeOffset+1), LabelRef(after(i)))
		ADDQ(c.length, c.out)
	}
	ADDQ(U8(2*unrolled), c.token)
	JMP(LabelRef("tokens"))

	for i := unrolled - 1; i >= 0; i-- {
		Label(after(i))
		ADDQ(U8(2), c.token)
	}
	c.general()
}

// general carries out any token, the one before c.token, and ends the function at the last.
func (c copier) general() {
	from, out := Mem{Base: c.from}, Mem{Base: c.out}
	store := func(lower, upper VecVirtual) {
		VMOVDQU(lower, out)
		VMOVDQU(upper, out.Offset(32))
		ADDQ(c.length, c.out)
		JMP(LabelRef("resume"))
	}
	TESTQ(c.length, c.length)
	JZ(LabelRef("done"))
	TESTB(U8(1), Mem{Base: c.token, Disp: shapeOffset - 1})
	JZ(LabelRef("copy"))
	LEAQ(Mem{Base: c.literals, Index: c.source, Scale: 1}, c.from)
	Label("apart")
	store(load(from), load(from.Offset(32)))

	Label("copy")
	CMPQ(c.from, c.start)
	JL(LabelRef("fail"))
	CMPQ(c.source, c.length)
	JAE(LabelRef("apart"))
	CMPQ(c.source, U8(16))
	JA(LabelRef("overlapping"))
	SHLQ(U8(6), c.source)
	JZ(LabelRef("fail"))
	shuffles, pattern := GP64(), YMM()
	LEAQ(patterns, shuffles)
	VBROADCASTI128(from, pattern)
	shuffle := Mem{Base: shuffles, Index: c.source, Scale: 1, Disp: -64}
	store(op(VPSHUFB, shuffle, pattern), op(VPSHUFB, shuffle.Offset(32), pattern))

	Label("overlapping")
	for at := 0; at < 64; at += 16 {
		move16(from.Offset(at), out.Offset(at))
	}
	ADDQ(c.length, c.out)
	JMP(LabelRef("resume"))

	Label("done")
	CMPQ(c.out, c.end)
	JA(LabelRef("fail"))
	SUBQ(c.start, c.out)
	Label("return")
	Store(c.out, Return("total"))
	VZEROUPPER()
	RET()

	Label("fail")
	MOVQ(I32(-1), c.out)
	JMP(LabelRef("return"))
}

func move16(from, to Mem) {
	x := XMM()
	VMOVDQU(from, x)
	VMOVDQU(x, to)
}

func copyTokens() {
	quick := func(c copier, flags Mem, general LabelRef) {
		CMPB(flags, U8(1))
		JA(general)
		LEAQ(Mem{Base: c.literals, Index: c.source, Scale: 1}, c.source)
		CMOVQEQ(c.source, c.from)
		move16(Mem{Base: c.from}, Mem{Base: c.out})
	}
	copyLoop("snappyCopyAVX2", "snappyCopyAVX2 carries out tokens with one move of 16 bytes for most.", func(copier) {}, quick)
}

// copyWords keeps the last eight bytes of the output in a register. Loading them back from memory,
// where several recent stores have put them, would stall until those stores are done.
// With runs, one token may repeat them for up to 64 bytes, at the price of wider stores for all.
func copyWords(name string, runs bool) {
	var last, minusOne GPVirtual
	resume := func(c copier) {
		last, minusOne = GP64(), GP64()
		MOVQ(I32(-1), minusOne)
		MOVQ(Mem{Base: c.out, Disp: -8}, last)
	}
	quick := func(c copier, flags Mem, general LabelRef) {
		literal, needed, longest, word := GP64(), c.length, U8(8), GP64()
		CMPQ(c.source, U8(8))
		JB(general)
		if runs {
			needed, longest = GP64(), 7
			MOVQ(c.length, needed)
			CMOVQEQ(minusOne, needed)
		}
		CMPQ(needed, longest)
		JG(general)
		LEAQ(Mem{Base: c.literals, Index: c.source, Scale: 1}, literal)
		TESTB(U8(1), flags)
		CMOVQNE(literal, c.from)
		CMPQ(c.source, U8(8))
		CMOVQEQ(c.start, c.from) // any settled address will do
		if runs {
			loadSeven(Mem{Base: c.from}, word)
			CMPQ(c.source, U8(8))
		} else {
			MOVQ(Mem{Base: c.from}, word)
		}
		CMOVQEQ(last, word)
		if runs {
			repeated := broadcast64(word)
			VMOVDQU(repeated, Mem{Base: c.out})
			VMOVDQU(repeated, Mem{Base: c.out, Disp: 32})
		} else {
			MOVQ(word, Mem{Base: c.out})
		}
		// Shift the token's bytes into last, from above. Both counts wrap, which rotates a long repeat.
		down, up := GP64(), GP64()
		LEAQ(Mem{Base: minusOne, Index: c.length, Scale: 8}, down)
		ANDNQ(minusOne, down, up)
		SHRXQ(down, last, last)
		SHRQ(U8(1), last)
		SHLXQ(up, word, word)
		ORQ(word, last)
	}
	copyLoop(name, name+" is for tokens that mostly repeat the last eight bytes, which must exist.", resume, quick)
}

// loadSeven loads seven bytes. A key usually takes that many from one just before it, and an eighth
// would come from another store, which makes the load wait.
func loadSeven(from Mem, word GPVirtual) {
	upper := GP64()
	MOVL(from, word.As32())
	MOVL(from.Offset(3), upper.As32())
	SHLQ(U8(24), upper)
	ORQ(upper, word)
}
