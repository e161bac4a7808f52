package chars

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"github.com/glintsql/glint/sql/vector"
)

// Caser changes the case of text by Unicode's full mappings, which no locale alters. It is for one goroutine.
type Caser struct {
	first byte // of the 26 ASCII letters that change
	full  cases.Caser
	heap  []byte
}

// Upper returns a Caser to upper case.
func Upper() *Caser { return &Caser{first: 'a', full: cases.Upper(language.Und)} }

// Lower returns a Caser to lower case.
func Lower() *Caser { return &Caser{first: 'A', full: cases.Lower(language.Und)} }

// Append appends s in the new case.
func (c *Caser) Append(dst []byte, s string) []byte {
	if IsASCII(s) {
		return c.appendASCII(dst, s)
	}
	src := Bytes(s)
	if !utf8.Valid(src) {
		src = AppendValid(nil, s)
	}
	// With room for the longest result it converts in one go, which a final sigma needs, and cannot fail.
	dst, _, _ = transform.Append(c.full, slices.Grow(dst, 3*len(src)+utf8.UTFMax), src)
	return dst
}

// Column sets the rows of out, which was Reset to the length of in, to those of in in the new case.
// They are valid until the next call.
func (c *Caser) Column(out, in *vector.Vector) {
	if extent, dense := extentOf(in); dense {
		if all := View(in.Heap()[extent.Start:extent.End()]); IsASCII(all) {
			c.heap = c.appendASCII(c.heap[:0], all)
			out.BorrowHeap(c.heap)
			spans := out.Spans()
			for i, s := range in.Spans() {
				if s.Len > 0 {
					spans[i] = vector.Span{Start: s.Start - extent.Start, Len: s.Len}
				}
			}
			return
		}
	}
	for i := range in.Len() {
		c.heap = c.Append(c.heap[:0], in.Text(i))
		out.SetBytes(i, c.heap)
	}
}

// appendASCII works on eight bytes at once. Adding 0x80-b to a byte sets its high bit if it is at least b.
func (c *Caser) appendASCII(dst []byte, s string) []byte {
	dst = slices.Grow(dst, len(s))[:len(dst)+len(s)]
	out := dst[len(dst)-len(s):]
	atFirst, pastLast := uint64(0x80-c.first)*eachByte, uint64(0x80-c.first-26)*eachByte
	for ; len(s) >= 8; s, out = s[8:], out[8:] {
		w := word(s)
		binary.LittleEndian.PutUint64(out, w^((w+atFirst)&^(w+pastLast)&highBits)>>2)
	}
	for i := range len(s) {
		if out[i] = s[i]; s[i]-c.first < 26 {
			out[i] ^= 0x20
		}
	}
	return dst
}
