package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// tokenize512 is tokenize for processors that can permute 64 bytes at once. A place is then simply a
// position in the block, and a jump that would leave the block stays at its last tag.
func tokenize512() {
	function("snappyTokenizeAVX512", "func(tokens *uint16, src *byte, size int) (count, next int)",
		"snappyTokenizeAVX512 does what snappyTokenizeAVX2 does, in less than half the time.")
	tokens, src, size := param("tokens"), param("src"), param("size")
	count, done, place := zero(), zero(), GP64()
	w := newWideTokenizer()
	VMOVDQA64(w.blockEnd, w.entry)

	// As in tokenize, the three stages work on three different blocks.
	at := Mem{Base: src, Index: done, Scale: 1}
	w.findJumps(at)
	w.listTags()
	w.findJumps(at.Offset(64))

	Label("block")
	sources, shapes := w.decodeTags(at)
	VMOVDQU64(sources, Mem{Base: tokens, Index: count, Scale: 2})
	VMOVDQU64(shapes, Mem{Base: tokens, Index: count, Scale: 2, Disp: shapeOffset})
	earlier, tags := K(), GP64()
	VPCMPW(U8(notEqual), w.last, w.tags, earlier)
	KMOVD(earlier, tags.As32())
	POPCNTL(tags.As32(), tags.As32())
	LEAQ(Mem{Base: count, Index: tags, Scale: 1, Disp: 1}, count)
	VPADDW(w.blockSize, w.literalBase, w.literalBase)
	ADDQ(U8(64), done)
	VMOVD(w.entry.AsX(), place.As32())
	w.listTags()
	w.findJumps(at.Offset(64))
	MOVBQSX(place.As8(), place)
	TESTQ(place, place)
	JS(LabelRef("unusual"))
	CMPQ(done, size)
	JB(LabelRef("block"))

	LEAQ(Mem{Base: done, Index: place, Scale: 1, Disp: -64}, done)
	returnTokens(count, done)
}

// Predicates of the VPCMP instructions.
const less, notEqual, greater = 1, 4, 6

// wideTokenizer holds the registers of tokenize512.
type wideTokenizer struct {
	// jumps has the places 1, 2, 4, 8, 16 and 32 tags later, and exits those in the next block, plus 64.
	jumps [6]VecVirtual
	exits VecVirtual
	// tags has the place of tag i in both bytes of 16-bit lane i. The others have one place in all bytes:
	// that of the last tag, and the exit that follows it.
	tags, last, entry VecVirtual

	tagBits  [5]OpmaskVirtual // the 16-bit lanes whose number has each bit
	lowBytes OpmaskVirtual

	places, kindBits, literalBits, tagSizes, longestTag, blockEnd, stop VecVirtual // of bytes
	one, two, three, seven, quickLength, literalFlag, blockSize         VecVirtual // of 16-bit lanes
	literalBase                                                         VecVirtual
}

func newWideTokenizer() (w wideTokenizer) {
	mask := func(has func(i int) bool) OpmaskVirtual {
		var bits uint64
		for i := range 64 {
			if has(i) {
				bits |= 1 << i
			}
		}
		r, k := GP64(), K()
		MOVQ(U64(bits), r)
		KMOVQ(r, k)
		return k
	}
	for i := range w.jumps {
		w.jumps[i] = ZMM()
	}
	w.exits, w.tags, w.last, w.entry = ZMM(), ZMM(), ZMM(), ZMM()
	for bit := range w.tagBits {
		w.tagBits[bit] = mask(func(i int) bool { return i/2>>bit&1 == 1 })
	}
	w.lowBytes = mask(func(i int) bool { return i%2 == 0 })
	bytes := func(a, b, c, d int) VecVirtual {
		return wide(VPBROADCASTD, ConstData(fmt.Sprintf("bytes%02x%02x%02x%02x", a, b, c, d), U32(a|b<<8|c<<16|d<<24)))
	}
	each := func(x int) VecVirtual { return bytes(x, x, x, x) }
	words := func(x int) VecVirtual { return bytes(x&0xff, x>>8, x&0xff, x>>8) }
	w.places = wide(VMOVDQU64, table("widePlaces", 64, func(i int) int { return i }))
	w.literalBits, w.tagSizes = bytes(0x3f, 0, 0, 0), bytes(2, 2, 3, 0x7f)
	w.kindBits, w.longestTag, w.blockEnd, w.stop = each(3), each(61), each(64), each(0xff)
	w.one, w.two, w.three, w.seven = words(1), words(2), words(3), words(7)
	w.quickLength, w.literalFlag, w.blockSize, w.literalBase = words(quickLength), words(0x100), words(64), words(literalBias+1)
	return w
}

// findJumps takes every byte of a block for a tag. The exit after an unusual one is negative.
func (w wideTokenizer) findJumps(block Mem) {
	input := wide(VMOVDQU64, block)
	kinds := wide(VPANDD, w.kindBits, input)
	literal := wide(VPANDD, wide(VPSHUFB, kinds, w.literalBits), wide(VPSRLW, U8(2), input))
	size := wide(VPADDB, literal, wide(VPSHUFB, kinds, w.tagSizes))
	following := wide(VPADDB, w.places, size)
	unusual, within := K(), K()
	VPCMPUB(U8(greater), w.longestTag, size, unusual)
	VMOVDQU8(w.stop, unusual, following)
	VPCMPUB(U8(less), w.blockEnd, following, within)
	VPBLENDMB(following, w.places, within, w.jumps[0])
	for i, jump := range w.jumps[:5] {
		VPERMB(jump, jump, w.jumps[i+1])
	}
	VPERMB(following, w.jumps[5], w.exits)
}

// listTags finds tag i by jumping as the bits of i say. VPERMB ignores the 64 that an entry is too high by.
func (w wideTokenizer) listTags() {
	VPSUBB(w.blockEnd, w.entry, w.tags)
	for bit, jumping := range w.tagBits {
		VPERMB(w.jumps[bit], w.tags, jumping, w.tags)
	}
	VPERMB(w.jumps[5], w.entry, w.last)
	VPERMB(w.exits, w.entry, w.entry)
}

func (w wideTokenizer) decodeTags(at Mem) (sources, shapes VecVirtual) {
	places, tags := w.tags, ZMM()
	VPERMB_Z(at, places, w.lowBytes, tags)
	sources = wide(VPERMB, at.Offset(2), places)
	VPERMB(at.Offset(1), places, w.lowBytes, sources)
	lengths := wide(VPSRLW, U8(2), tags)

	isNear := K() // a copy with an 11-bit offset
	VPCMPEQW(w.one, wide(VPANDD, w.three, tags), isNear)
	VPADDW(w.three, wide(VPANDD, w.seven, lengths), isNear, lengths)
	VMOVDQU16(wide(VPBLENDMB, sources, wide(VPSLLW, U8(3), tags), w.lowBytes), isNear, sources)
	VPADDW(w.one, lengths, lengths)

	isLiteral := K()
	VPTESTNMW(w.two, wide(VPADDW, w.one, tags), isLiteral)
	VPADDW(w.literalBase, wide(VPSRLW, U8(8), places), isLiteral, sources)
	excess := wide(VPSUBUSW, wide(VPMINUW, w.quickLength, sources), lengths)
	shapes = wide(VPORD, lengths, wide(VPSLLW, U8(9), excess))
	VPADDW(w.literalFlag, shapes, isLiteral, shapes)
	return sources, shapes
}

// wide is op for vectors of 64 bytes.
func wide(instruction func(...Op), operands ...Op) VecVirtual {
	z := ZMM()
	instruction(append(operands, z)...)
	return z
}
