package vector

import (
	"encoding/binary"
	"unsafe"

	"github.com/glintsql/glint/sql/decimal"
)

// The accessors in this file are for flat vectors. The value under a NULL is unspecified, but a
// span there is still within bounds, so a kernel may compute over it.

// Values returns the values of a flat vector for reading or writing. T is the Go type of its layout.
func Values[T any](v *Vector) []T { return cast[T](v.data)[:v.rows] }

// Raw returns the memory of a flat vector's values, in the machine's byte order.
func (v *Vector) Raw() []byte { return v.data }

// Nulls returns which rows are NULL, or nil if it is known that none is. It is not to be changed.
func (v *Vector) Nulls() []bool { return v.nulls }

// IsNull reports whether row i is NULL. It works on coded vectors too.
func (v *Vector) IsNull(i int) bool {
	v, i = v.Resolve(i)
	return v.nulls != nil && v.nulls[i]
}

// MayHaveNulls is false if it is known that no row is NULL. It works on coded vectors too.
func (v *Vector) MayHaveNulls() bool {
	return v.nulls != nil || v.dictionary != nil && v.dictionary.nulls != nil
}

// MutableNulls returns the NULL mask for writing, first making it v's own if it is absent or borrowed.
func (v *Vector) MutableNulls() []bool {
	if len(v.nulls) == 0 || unsafe.Pointer(&v.nulls[0]) != unsafe.Pointer(unsafe.SliceData(v.own.nulls)) {
		mask := cast[bool](v.own.reserve(&v.own.nulls, 0, v.rows))
		clear(mask[copy(mask, v.nulls):])
		v.nulls = mask
	}
	return v.nulls
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.MutableNulls()[i] = true }

// AddNulls makes every row NULL for which mask, which may be nil, is true.
func (v *Vector) AddNulls(mask []bool) {
	if len(mask) == 0 {
		return
	}
	dst, src := cast[byte](v.MutableNulls()), cast[byte](mask)[:v.rows]
	for ; len(dst) >= 8; dst, src = dst[8:], src[8:] {
		binary.NativeEndian.PutUint64(dst, binary.NativeEndian.Uint64(dst)|binary.NativeEndian.Uint64(src))
	}
	for i := range dst {
		dst[i] |= src[i]
	}
}

// Int64 returns row i of any integer layout.
func (v *Vector) Int64(i int) int64 {
	switch v.layout {
	case Int8Layout:
		return int64(Values[int8](v)[i])
	case Int16Layout:
		return int64(Values[int16](v)[i])
	case Int32Layout:
		return int64(Values[int32](v)[i])
	default:
		return Values[int64](v)[i]
	}
}

// SetInt64 sets row i of any integer layout to x, which must fit it.
func (v *Vector) SetInt64(i int, x int64) {
	switch v.layout {
	case Int8Layout:
		Values[int8](v)[i] = int8(x)
	case Int16Layout:
		Values[int16](v)[i] = int16(x)
	case Int32Layout:
		Values[int32](v)[i] = int32(x)
	default:
		Values[int64](v)[i] = x
	}
}

// Decimal returns the unscaled value of row i of a decimal vector of either width.
func (v *Vector) Decimal(i int) decimal.Int128 {
	if v.layout == Int128Layout {
		return Values[decimal.Int128](v)[i]
	}
	return decimal.FromInt64(Values[int64](v)[i])
}

// SetDecimal sets row i of a decimal vector, widening the vector if x needs it.
func (v *Vector) SetDecimal(i int, x decimal.Int128) {
	if narrow, fits := x.Int64(); fits && v.layout == Int64Layout {
		Values[int64](v)[i] = narrow
		return
	}
	v.Widen()
	Values[decimal.Int128](v)[i] = x
}

// Widen moves a decimal vector that is in its own buffers to Int128Layout, keeping its values.
func (v *Vector) Widen() {
	if v.layout == Int128Layout {
		return
	}
	v.data, v.layout = v.own.reserve(&v.own.data, 8*v.rows, 16*v.rows), Int128Layout
	narrow, wide := cast[int64](v.data), cast[decimal.Int128](v.data)
	for i := v.rows - 1; i >= 0; i-- {
		wide[i] = decimal.FromInt64(narrow[i])
	}
}

// Narrow moves a decimal vector that is in its own buffers to Int64Layout if all its values fit.
func (v *Vector) Narrow() {
	if v.layout != Int128Layout {
		return
	}
	narrow, wide := cast[int64](v.data), cast[decimal.Int128](v.data)
	for i, x := range wide {
		if _, fits := x.Int64(); !fits && !v.IsNull(i) {
			return
		}
	}
	for i, x := range wide {
		narrow[i] = int64(x.Lo)
	}
	v.data, v.layout = v.data[:8*v.rows], Int64Layout
}

// Spans returns the spans of a string, binary, array or map vector, for reading or writing.
func (v *Vector) Spans() []Span { return Values[Span](v) }

// Heap returns the bytes that the spans of a string or binary vector refer to.
func (v *Vector) Heap() []byte { return v.heap }

// Bytes returns row i of a string or binary vector. It is valid as long as v is.
func (v *Vector) Bytes(i int) []byte {
	s := v.Spans()[i]
	return v.heap[s.Start:s.End():s.End()]
}

// Text is Bytes as a string. It does not copy, so clone it to keep it beyond v.
func (v *Vector) Text(i int) string {
	b := v.Bytes(i)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// SetText copies s to v's own heap and makes it row i.
func (v *Vector) SetText(i int, s string) {
	start := v.growHeap(len(s))
	copy(v.heap[start:], s)
	v.Spans()[i] = Span{uint32(start), uint32(len(s))}
}

// SetBytes is SetText for a slice.
func (v *Vector) SetBytes(i int, b []byte) { v.SetText(i, unsafe.String(unsafe.SliceData(b), len(b))) }

// BorrowHeap makes v's spans refer to heap. Until the next Reset, rows are set through Spans only.
func (v *Vector) BorrowHeap(heap []byte) { v.heap = heap }

// Elements returns the values that the spans of an array refer to, or a map's struct<key, value>
// entries. To build a list, append to the elements and then set its span.
func (v *Vector) Elements() *Vector { return v.children[0] }

// BorrowElements makes the spans of a vector that was just Reset refer to elements.
func (v *Vector) BorrowElements(elements *Vector) { v.children[0] = elements.Flat() }

// Fields returns the fields of a struct vector. Under a NULL struct their rows are unspecified.
func (v *Vector) Fields() []*Vector { return v.children }

// BorrowField makes values, which has v's length, field i of a struct vector that was just Reset.
func (v *Vector) BorrowField(i int, values *Vector) { v.children[i] = values.Flat() }
