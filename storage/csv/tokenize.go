package csv

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/simd"
)

// tokenizer divides text into records and fields. A carriage return and a line feed each end a
// record, so the pair leaves an empty one between them, which is skipped like any blank line.
type tokenizer struct {
	dialect
	starts  []uint32 // where each field starts, and then where the last record ends
	records []record
	// hasQuotes and hasEscapes are false if no field is quoted, or none needs more than its quotes removed.
	hasQuotes, hasEscapes bool
}

// record is the fields from starts[first] up to starts[end].
type record struct {
	first, end uint32
	// broken is one more than the position of the first field whose quotes are wrong, or zero.
	broken    uint32
	isComment bool
}

func (r record) fields() int { return int(r.end - r.first) }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// tokenize finds the whole records of text, which starts with one. If atEnd, nothing follows text.
func (t *tokenizer) tokenize(text []byte, atEnd bool) {
	t.starts, t.records, t.hasQuotes, t.hasEscapes = append(t.starts[:0], 0), t.records[:0], false, false
	has := func(c byte) bool { return c != 0 && bytes.IndexByte(text, c) >= 0 }
	if len(t.separator) == 1 && !has(t.escape) && !has(t.comment) && t.tokenizeRegular(text, atEnd) {
		return
	}
	t.hasQuotes, t.hasEscapes = t.quote != 0, true
	t.tokenizeGeneral(view(text), atEnd)
}

// tokenizeGeneral goes on from the last whole record.
func (t *tokenizer) tokenizeGeneral(text string, atEnd bool) {
	end := uint32(0)
	if len(t.records) > 0 {
		end = t.records[len(t.records)-1].end
	}
	t.starts = t.starts[:end+1]
	for more := true; more; {
		more = t.addRecord(text, atEnd)
	}
}

// tokenizeRegular takes 64 bytes at a time. It holds a byte to be quoted if an odd number of quotes
// come before it, which is so while quotes stand only at the edges of fields or are doubled. It
// gives up, and returns false, before the first block in which one does not.
func (t *tokenizer) tokenizeRegular(text []byte, atEnd bool) bool {
	var (
		blocks     [64]simd.Delimiters
		first      uint32 // the first field of the current record
		inside     uint64 // the quoted bytes of the block, with each opening quote
		lastEdge   = uint64(1)
		lastCloser uint64
	)
	for base := 0; base < len(text); {
		piece := text[base:min(base+64*len(blocks), len(text))]
		simd.FindDelimiters(blocks[:], piece, t.separator[0], t.quote)
		t.starts = slices.Grow(t.starts, len(piece)+64)
		for _, block := range blocks[:(len(piece)+63)/64] {
			edges := block.Separators | block.LineEnds
			if t.quote != 0 && block.Quotes|inside>>63|lastCloser != 0 {
				inside = prefixParity(block.Quotes) ^ uint64(int64(inside)>>63)
				edges &^= inside
				openers, closers := block.Quotes&inside, block.Quotes&^inside
				afterCloser := closers<<1 | lastCloser
				if openers&^(edges<<1|lastEdge|afterCloser) != 0 || afterCloser&^(edges|openers) != 0 ||
					!t.multiLine && block.LineEnds&inside != 0 {
					return false
				}
				t.hasQuotes, t.hasEscapes = true, t.hasEscapes || afterCloser&openers != 0
				lastCloser = closers >> 63
			}
			lastEdge = edges >> 63
			for ends := block.LineEnds & edges; ends != 0; ends &= ends - 1 {
				end := uint32(len(t.starts) + bits.OnesCount64(edges&(ends-1)&^ends))
				t.records, first = append(t.records, record{first: first, end: end}), end
			}
			t.starts = appendPositions(t.starts, edges, uint32(base+1))
			base += 64
		}
	}
	return inside>>63 == 0 || !atEnd
}

// prefixParity sets each bit that has an odd number of set bits at or below it.
func prefixParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

// appendPositions appends base plus the position of each set bit to dst, which has room for 64.
// It writes six at a time, so that the loop's end is easier to predict.
func appendPositions(dst []uint32, set uint64, base uint32) []uint32 {
	n, total := len(dst), len(dst)+bits.OnesCount64(set)
	take := func() uint32 {
		position := base + uint32(bits.TrailingZeros64(set|1<<63))
		set &= set - 1
		return position
	}
	for ; n < total; n += 6 {
		out := (*[6]uint32)(dst[n : n+6])
		out[0], out[1], out[2], out[3], out[4], out[5] = take(), take(), take(), take(), take(), take()
	}
	return dst[:total]
}

// addRecord adds the next record a byte at a time, in any dialect, and reports whether text holds all of it.
func (t *tokenizer) addRecord(text string, atEnd bool) bool {
	r := record{first: uint32(len(t.starts) - 1)}
	i := int(t.starts[r.first])
	r.isComment = t.comment != 0 && i < len(text) && text[i] == t.comment
	for {
		if body := t.skipSpace(text, i, t.trimLeading); t.quote != 0 && !r.isComment && body < len(text) && text[body] == t.quote {
			switch end := t.skipQuoted(text, body+1); {
			case end == len(text) && !atEnd:
				return false
			case end >= 0 && end < len(text):
				i = end
			case r.broken == 0: // the field is read as if it had no quotes, so it cannot swallow later records
				r.broken = uint32(len(t.starts)) - r.first
			}
		}
		for i < len(text) && !t.delimits(text, i) {
			i++
		}
		if i == len(text) {
			return false
		}
		if isLineEnd(text[i]) {
			r.end = uint32(len(t.starts))
			t.starts, t.records = append(t.starts, uint32(i+1)), append(t.records, r)
			return true
		}
		i += len(t.separator)
		t.starts = append(t.starts, uint32(i))
	}
}

func (d *dialect) delimits(text string, i int) bool {
	return isLineEnd(text[i]) || text[i] == d.separator[0] && strings.HasPrefix(text[i:], d.separator)
}

func (d *dialect) skipSpace(text string, i int, wanted bool) int {
	for wanted && i < len(text) && text[i] <= ' ' && !d.delimits(text, i) {
		i++
	}
	return i
}

// skipQuoted returns the position of the delimiter after the quoted text that starts at i. It
// returns len(text) if text ends too soon to tell, and -1 if the quotes are wrong.
func (d *dialect) skipQuoted(text string, i int) int {
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case d.escapes(text, i):
			i++
		case c == d.quote:
			if i = d.skipSpace(text, i+1, true); i < len(text) && d.delimits(text, i) {
				return i
			}
			if strings.HasPrefix(d.separator, text[i:]) {
				return len(text)
			}
			return -1
		case isLineEnd(c) && !d.multiLine:
			return -1
		}
	}
	return len(text)
}

// escapes reports whether byte i of quoted text only says that the next one is plain.
func (d *dialect) escapes(text string, i int) bool {
	if i+1 == len(text) {
		return false
	}
	c, next := text[i], text[i+1]
	return c == d.quote && next == d.quote || c == d.escape && c != 0 && (next == d.quote || next == d.escape)
}
