package vector

import (
	"bytes"

	"github.com/glintsql/glint/internal/simd"
)

// The methods in this file add rows to a flat vector that is in its own buffers. They copy deeply,
// so the result does not depend on the source, which may be flat or coded and has v's type.

// Append adds all rows of src.
func (v *Vector) Append(src *Vector) { v.AppendRange(src, 0, src.rows) }

// AppendRow adds row i of src.
func (v *Vector) AppendRow(src *Vector, i int) {
	src, i = src.Resolve(i)
	v.AppendRange(src, i, i+1)
}

// AppendNull adds a NULL.
func (v *Vector) AppendNull() {
	v.Resize(v.rows + 1)
	v.SetNull(v.rows - 1)
}

// AppendRange adds rows from up to to of src.
func (v *Vector) AppendRange(src *Vector, from, to int) {
	if src.dictionary != nil {
		v.AppendRows(src.dictionary, src.codes[from:to])
		return
	}
	start := v.extend(src, to-from)
	if width := v.layout.Width(); v.layout == src.layout {
		copy(v.data[start*width:], src.data[from*width:to*width])
	} else {
		for i := from; i < to; i++ {
			v.SetDecimal(start+i-from, src.Decimal(i))
		}
	}
	if src.nulls != nil && anyTrue(src.nulls[from:to]) {
		copy(v.MutableNulls()[start:], src.nulls[from:to])
	}
	if v.layout == StructLayout {
		for i, field := range v.children {
			field.AppendRange(src.children[i], from, to)
		}
	}
	v.adoptSpans(src, start)
}

// AppendRows adds the given rows of src, in that order.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	if src.dictionary != nil {
		codes := v.ownCodes(len(rows))
		simd.Gather(codes, src.codes, rows)
		src, rows = src.dictionary, codes
	}
	start := v.extend(src, len(rows))
	if v.layout == src.layout {
		gatherValues(v.data[start*v.layout.Width():], src, rows)
	} else {
		for i, row := range rows {
			v.SetDecimal(start+i, src.Decimal(int(row)))
		}
	}
	if src.nulls != nil {
		v.appendNulls(start, src.nulls, rows)
	}
	if v.layout == StructLayout {
		for i, field := range v.children {
			field.AppendRows(src.children[i], rows)
		}
	}
	v.adoptSpans(src, start)
}

// appendNulls makes no mask for rows that have no NULL.
func (v *Vector) appendNulls(start int, nulls []bool, rows []int32) {
	for i, row := range rows {
		if nulls[row] {
			simd.Gather(v.MutableNulls()[start+i:], nulls, rows[i:])
			return
		}
	}
}

// extend makes room for n rows of src and returns where they start. A struct's fields extend themselves.
func (v *Vector) extend(src *Vector, n int) int {
	if src.layout == Int128Layout {
		v.Widen()
	}
	start, fields := v.rows, v.children
	v.children = nil
	v.Resize(start + n)
	v.children = fields
	return start
}

// adoptSpans copies what the rows from start on refer to in src, and points them at the copies.
func (v *Vector) adoptSpans(src *Vector, start int) {
	if v.layout != BytesLayout && v.layout != ListLayout {
		return
	}
	spans := v.Spans()[start:]
	if v.nulls != nil {
		for i, null := range v.nulls[start:] {
			if null {
				spans[i] = Span{}
			}
		}
	}
	if v.layout == BytesLayout {
		v.adoptBytes(src, spans)
		return
	}
	v.Elements().adoptElements(src.Elements(), spans)
}

// adoptElements appends the spans of src in one step, and points them at the copies.
func (v *Vector) adoptElements(src *Vector, spans []Span) {
	at, size, first, adjacent := uint32(v.rows), 0, 0, true
	for _, s := range spans {
		if size == 0 {
			first = int(s.Start)
		}
		adjacent = adjacent && (s.Len == 0 || int(s.Start) == first+size)
		size += int(s.Len)
	}
	checkHeap(v.rows + size)
	switch {
	case size == 0:
	case adjacent:
		v.AppendRange(src, first, first+size)
	default:
		rows := v.ownCodes(size)[:0]
		for _, s := range spans {
			for e := s.Start; e < s.End(); e++ {
				rows = append(rows, int32(e))
			}
		}
		v.AppendRows(src, rows)
	}
	for i, s := range spans {
		spans[i].Start = at
		at += s.Len
	}
}

// adoptBytes copies each span's bytes, or else a whole stretch of src's heap for all of them to share.
// That pays for a stretch that they mostly cover, and for a dictionary that keeps being appended from.
func (v *Vector) adoptBytes(src *Vector, spans []Span) {
	copied := &v.own.copied
	if copied.source != src.Version() {
		*copied = heapCopy{source: src.Version()}
	}
	size, lo, hi := 0, uint32(MaxHeap), uint32(0)
	for _, s := range spans {
		if size += int(s.Len); s.Len > 0 {
			lo, hi = min(lo, s.Start), max(hi, s.End())
		}
	}
	switch extent := int(hi) - int(lo); {
	case size == 0:
		clear(spans)
		return
	case copied.Start <= lo && hi <= copied.End():
	case copied.total >= len(src.heap):
		v.copyStretch(src, Span{0, uint32(len(src.heap))})
	case size >= extent-extent/4:
		v.copyStretch(src, Span{lo, hi - lo})
	default:
		copied.total += size
		at := v.growHeap(size)
		copyEach(v.heap, uint32(at), src.heap, spans)
		return
	}
	for i, s := range spans {
		if spans[i].Start += copied.at - copied.Start; s.Len == 0 {
			spans[i].Start = 0
		}
	}
}

func (v *Vector) copyStretch(src *Vector, s Span) {
	copied := &v.own.copied
	copied.Span, copied.at, copied.total = s, uint32(v.growHeap(int(s.Len))), copied.total+int(s.Len)
	copy(v.heap[copied.at:], src.heap[s.Start:s.End()])
}

// copyEach copies the spans of src to dst, one after another from at on, and points them at the copies.
func copyEach(dst []byte, at uint32, src []byte, spans []Span) {
	const short = 32 // moving this much, whatever the length, is cheaper than a call
	for i, s := range spans {
		if to, from := dst[at:], src[s.Start:]; s.Len <= short && len(to) >= short && len(from) >= short {
			block := [short]byte(from)
			*(*[short]byte)(to) = block
		} else {
			copy(to, from[:s.Len])
		}
		spans[i].Start = at
		at += s.Len
	}
}

// Clone returns a flat copy of v on the Go heap.
func (v *Vector) Clone() *Vector {
	clone := New(v.typ, 0)
	clone.Append(v)
	return clone
}

func anyTrue(mask []bool) bool { return bytes.IndexByte(cast[byte](mask), 1) >= 0 }

// Truncate keeps the first rows of a vector that was built by appending, and unlike Resize also
// frees the strings and elements of the rest.
func (v *Vector) Truncate(rows int) {
	v.Resize(rows)
	v.own.copied = heapCopy{}
	switch v.layout {
	case StructLayout:
		for _, field := range v.children {
			field.Truncate(rows)
		}
	case BytesLayout, ListLayout:
		var end uint32
		for _, s := range v.Spans() {
			end = max(end, s.End())
		}
		if v.layout == BytesLayout {
			v.heap = v.heap[:end]
		} else {
			v.Elements().Truncate(int(end))
		}
	}
}

// Reserve makes room for a total of rows, so that appending that many does not move the values.
func (v *Vector) Reserve(rows int) {
	v.data = v.own.reserve(&v.own.data, len(v.data), max(len(v.data), rows*v.layout.Width()))[:len(v.data)]
}
