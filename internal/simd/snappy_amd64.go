//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// A Snappy stream is a chain of tags, each a literal or a copy of earlier output, and the size of
// one says where the next starts. Decoders that follow the chain wait for a load at every tag, and
// guess wrong at many. This one works on a stretch of input in two passes.
//
// The first finds the tags of 32 or 64 bytes at once, by pointer doubling within vector registers, and
// turns them into tokens. The second carries the tokens out, most of them with one unconditional move.
// Long literals, far copies and the last few tags are left to snappyStep.

const (
	snappyBlock = 64
	// snappyStretch is how many blocks are tokenized at a time. Their tokens stay in the first-level cache.
	snappyStretch = 16
	// snappyMargin is how far the assembly may read past its last block.
	snappyMargin = 2 * snappyBlock
	// tokenCapacity holds a stretch of two-byte tags, the token that ends it, and whole vectors stored past that.
	tokenCapacity = snappyStretch*snappyBlock/2 + 32
	// literalBias keeps the source of a literal above every length, so that it never looks like an overlap.
	literalBias = 64
	endShape    = 0xff00
)

var hasAVX512 = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI

// snappyTokens are the tags of a stretch.
type snappyTokens struct {
	// sources holds a copy's offset, or a literal's position in the stretch plus literalBias.
	sources [tokenCapacity]uint16
	// shapes holds the length in the low byte. Bit 8 marks a literal, and any higher bit a token that is
	// longer than 16 bytes or overlaps its source. The length is zero after the last token.
	shapes [tokenCapacity]uint16
}

func decodeSnappyFast(dst, src []byte) bool {
	// Input that hardly shrank is long literals, which any decoder copies at full speed.
	if !hasAVX2 || cap(dst)-len(dst) < SnappySlack || len(src) > len(dst)-len(dst)/16 {
		return false
	}
	var tokens snappyTokens
	for written := 0; written >= 0; {
		blocks := min((len(src)-snappyMargin)/snappyBlock, snappyStretch)
		switch {
		case len(src) == 0:
			return written == len(dst)
		case blocks <= 0 || src[0]&3 == 3 || src[0]&3 == 0 && src[0]>>2 >= 60:
			written, src = snappyStep(dst, written, src)
		default:
			written, src = tokens.run(dst, written, src, blocks)
		}
	}
	return false
}

// run decodes the tags that start in some blocks of src, up to the first unusual one.
// It returns the bytes now written, or -1 if the input is damaged, and the input that is left.
func (t *snappyTokens) run(dst []byte, written int, src []byte, blocks int) (total int, rest []byte) {
	var count, next int
	if hasAVX512 {
		count, next = snappyTokenizeAVX512(&t.sources[0], &src[0], blocks*snappyBlock)
	} else {
		count, next = snappyTokenizeAVX2(&t.sources[0], &src[0], blocks*snappyBlock)
	}
	if next < 0 {
		count--
		next = int(t.sources[count]) - literalBias - 1
	}
	t.sources[count], t.shapes[count] = 0, endShape
	switch repeats, longest := t.sampleRepeats(count); {
	case repeats < 3 || written < 8:
		total = snappyCopyAVX2(dst, written, &t.sources[0], &src[0])
	case longest <= 8:
		total = snappyCopyWordsAVX2(dst, written, &t.sources[0], &src[0])
	default:
		total = snappyCopyRunsAVX2(dst, written, &t.sources[0], &src[0])
	}
	return total, src[next:]
}

// sampleRepeats looks among the first tokens for copies from eight bytes back, which sorted 64-bit
// keys are full of. It returns their number and the greatest length.
func (t *snappyTokens) sampleRepeats(count int) (repeats int, longest uint8) {
	for i, source := range t.sources[:min(count, 16)] {
		if source == 8 {
			repeats, longest = repeats+1, max(longest, uint8(t.shapes[i]))
		}
	}
	return repeats, longest
}

// snappyStep decodes one tag of any kind. Its results are like those of run.
func snappyStep(dst []byte, written int, src []byte) (total int, rest []byte) {
	tag := int(src[0])
	kind, length, extra := tag&3, tag>>2+1, [4]int{max(tag>>2-59, 0), 1, 2, 4}[tag&3]
	if len(src) <= extra {
		return -1, nil
	}
	operand, src := int(Bits(src, 8, 8*extra)), src[1+extra:]
	switch {
	case kind == 0 && extra > 0:
		length = operand + 1
	case kind == 1:
		length, operand = tag>>2&7+4, tag>>5<<8|operand
	}
	switch end := written + length; {
	case end > len(dst), kind == 0 && length > len(src), kind != 0 && (operand == 0 || operand > written):
		return -1, nil
	case kind == 0:
		return end, src[copy(dst[written:end], src):]
	default:
		for from := written - operand; written < end; {
			written += copy(dst[written:end], dst[from:written])
		}
		return end, src
	}
}
