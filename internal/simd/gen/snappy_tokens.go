package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// snappy_amd64.go in package simd explains the method and the form of tokens. These constants repeat its own.
const (
	tokenCapacity = 544
	literalBias   = 64
	quickLength   = 16
	// shapeOffset is the distance in bytes from a token's source to its shape.
	shapeOffset = 2 * tokenCapacity
)

// A place is a position in a half of the vector, plus placeBias. Those past the half then have their
// top bit set, and VPSHUFB looks up zero for them.
const (
	placeBias = 0x70
	// stopped is below every place that follows an unusual tag and above all others.
	stopped = 0xc0
)

func snappy() {
	tokenize()
	tokenize512()
	patterns = table("patterns", 16*64, func(i int) int { return i % 64 % (i/64 + 1) })
	copyTokens()
	copyWords("snappyCopyWordsAVX2", false)
	copyWords("snappyCopyRunsAVX2", true)
}

// tokenize handles 32 bytes at a time, as two halves.
func tokenize() {
	function("snappyTokenizeAVX2", "func(tokens *uint16, src *byte, size int) (count, next int)",
		"snappyTokenizeAVX2 lists the tags that start in size bytes, a multiple of 64, and returns where the",
		"tag after them starts. It stops early at an unusual tag: that is then the last token, and next is -1.")
	tokens, src, size := param("tokens"), param("src"), param("size")
	count, done, place := zero(), zero(), GP64()
	entry := load(splat("firstPlace", 1, placeBias))
	literalBase := load(lanes("literalBase", 2, func(i int) int { return i/8*16 + literalBias + 1 - placeBias - 0x8000 }))

	// The three stages work on three different blocks, so that none waits long for its input.
	at := Mem{Base: src, Index: done, Scale: 1}
	places, jumps := YMM(), [4]VecVirtual{YMM(), YMM(), YMM(), YMM()}
	findJumps(jumps, at)
	listTags(places, enterHalves(entry, jumps[3]), jumps)
	findJumps(jumps, at.Offset(32))

	Label("block")
	sources, shapes := decodeTags(at, places, literalBase)
	appendTokens(tokens, count, places, sources, shapes)
	VPADDW(splat("blockSize", 2, 32), literalBase, literalBase)
	ADDQ(U8(32), done)
	VPEXTRB(U8(0), entry.AsX(), place.As32())
	listTags(places, enterHalves(entry, jumps[3]), jumps)
	findJumps(jumps, at.Offset(32))
	CMPL(place.As32(), U32(stopped))
	JAE(LabelRef("unusual"))
	CMPQ(done, size)
	JB(LabelRef("block"))

	LEAQ(Mem{Base: done, Index: place, Scale: 1, Disp: -placeBias}, done)
	returnTokens(count, done)
}

// returnTokens ends a tokenizer, which may also jump to the label "unusual".
func returnTokens(count, next Register) {
	Label("return")
	Store(count, Return("count"))
	Store(next, Return("next"))
	VZEROUPPER()
	RET()

	Label("unusual")
	MOVQ(I32(-1), next)
	JMP(LabelRef("return"))
}

// follow moves each place on by a jump table. Jumps only go forward, so one that has left the half stays.
func follow(places, jump, to VecVirtual) { VPMAXUB(places, op(VPSHUFB, places, jump), to) }

// findJumps takes every byte of a block for a tag, and sets jumps to the places 1, 2, 4 and 8 tags later.
// A tag takes at least two bytes, so eight of them cross a half.
func findJumps(jumps [4]VecVirtual, block Mem) {
	input := load(block)
	byKind := func(name string, values ...int) VecVirtual {
		return load(lanes(name, 1, func(i int) int { return values[i%4] }))
	}
	kinds := op3(VPAND, splat("kindBits", 1, 3), input)
	literal := op3(VPAND, op(VPSHUFB, kinds, byKind("literalBits", 0x3f, 0, 0, 0)), op(VPSRLW, U8(2), input))
	size := op(VPADDB, literal, op(VPSHUFB, kinds, byKind("tagSizes", 2, 2, 3, 0x7f)))
	unusual := op(VPCMPGTB, splat("longestTag", 1, 61), size)
	VPOR(unusual, op(VPADDB, lanes("places", 1, func(i int) int { return i%16 + placeBias }), size), jumps[0])
	for i := 1; i < len(jumps); i++ {
		follow(jumps[i-1], jumps[i-1], jumps[i])
	}
}

// enterHalves returns the place of the first tag of each half, in all its bytes, and moves entry on
// to the next block. This is the only work that has to wait for the block before.
func enterHalves(entry, exits VecVirtual) VecVirtual {
	half := splat("halfSize", 1, 16)
	cross := func(from, exits, to Op) {
		x := XMM()
		VPSHUFB(from, exits, x)
		VPMAXUB(from, x, x)
		VPSUBB(half, x, to)
	}
	upperExits, middle, both := XMM(), XMM(), YMM()
	VEXTRACTI128(U8(1), exits, upperExits)
	cross(entry.AsX(), exits.AsX(), middle)
	VINSERTI128(U8(1), middle, entry, both)
	cross(middle, upperExits, entry.AsX())
	return both
}

// listTags puts the place of tag i of each half in its 16-bit lane i, by jumping as the bits of i
// say. The high bytes are 0x80, so that a lookup by these places gives 16-bit numbers.
func listTags(places, entries VecVirtual, jumps [4]VecVirtual) {
	VPOR(splat("highBytes", 2, 0x8000), op(VPSRLW, U8(8), entries), places)
	for bit, name := range []string{"tagBit0", "tagBit1", "tagBit2"} {
		jumping := lanes(name, 2, func(i int) int { return 0xff * (i >> bit & 1) })
		VPMAXUB(places, op3(VPAND, jumping, op(VPSHUFB, places, jumps[bit])), places)
	}
}

func decodeTags(at Mem, places, literalBase VecVirtual) (sources, shapes VecVirtual) {
	one, three := splat("one", 2, 1), splat("three", 2, 3)
	tags := op(VPSHUFB, places, load(at))
	kinds, upper := op3(VPAND, three, tags), op(VPSRLW, U8(2), tags)
	isNear := op(VPCMPEQW, one, kinds) // a copy with an 11-bit offset
	isCopy := op3(VPOR, isNear, op(VPCMPEQW, splat("two", 2, 2), kinds))

	lengths := op(VPADDW, one, blend(isNear, op(VPADDW, three, op3(VPAND, splat("seven", 2, 7), upper)), upper))
	high := blend(isNear, op(VPSRLW, U8(5), tags), op(VPSHUFB, places, load(at.Offset(2))))
	offsets := op3(VPOR, op(VPSLLW, U8(8), high), op(VPSHUFB, places, load(at.Offset(1))))
	sources = blend(isCopy, offsets, op(VPADDW, literalBase, places))

	excess := op(VPSUBUSW, op(VPMINUW, splat("quickLength", 2, quickLength), sources), lengths)
	flags := op3(VPOR, op(VPSLLW, U8(9), excess), op3(VPANDN, splat("literalFlag", 2, 0x100), isCopy))
	return sources, op3(VPOR, flags, lengths)
}

// appendTokens stores all eight lanes of each half, and counts those whose place is within it.
func appendTokens(tokens Register, count GPVirtual, places, sources, shapes VecVirtual) {
	within, lower := GP64(), GP64()
	VPMOVMSKB(places, within.As32())
	NOTL(within.As32())
	MOVWLZX(within.As16(), lower.As32())
	POPCNTL(lower.As32(), lower.As32())
	POPCNTL(within.As32(), within.As32())
	ADDQ(count, lower)
	first, second := Mem{Base: tokens, Index: count, Scale: 2}, Mem{Base: tokens, Index: lower, Scale: 2}
	VMOVDQU(sources.AsX(), first)
	VEXTRACTI128(U8(1), sources, second)
	VMOVDQU(shapes.AsX(), first.Offset(shapeOffset))
	VEXTRACTI128(U8(1), shapes, second.Offset(shapeOffset))
	ADDQ(within, count)
}
