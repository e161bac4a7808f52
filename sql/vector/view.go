package vector

import (
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
)

// The methods in this file make v a view. It borrows from its source, which is never v itself.

// Alias makes v show the rows of src.
func (v *Vector) Alias(src *Vector) {
	v.generation++
	v.contents = src.contents
}

// Reinterpret makes v a flat view of src's rows under another type of the same layout. The parts of
// a nested type must keep their types.
func (v *Vector) Reinterpret(src *Vector, t types.Type) {
	v.Alias(src.Flat())
	v.typ = t
}

// Borrow makes v a flat view of fixed-width values, in the layout that t starts in, with no NULLs.
func (v *Vector) Borrow(t types.Type, data []byte) {
	layout := LayoutOf(t)
	v.generation++
	v.contents = contents{typ: t, layout: layout, rows: len(data) / layout.Width(), data: data}
}

// Slice makes v show rows from up to to of src.
func (v *Vector) Slice(src *Vector, from, to int) {
	v.Alias(src)
	v.rows = to - from
	if src.dictionary != nil {
		v.codes = src.codes[from:to]
		return
	}
	width := src.layout.Width()
	v.data = src.data[from*width : to*width]
	if src.nulls != nil {
		v.nulls = src.nulls[from:to]
	}
	if src.layout == StructLayout {
		for i, field := range v.ownFields() {
			field.Slice(src.children[i], from, to)
		}
	}
}

// ownFields makes a struct view show its own children, so that they can become views in turn.
func (v *Vector) ownFields() []*Vector {
	if v.typ != v.own.childrenOf {
		v.own.makeChildren(v.typ)
	}
	v.children = v.own.showChildren()
	return v.children
}

// Select makes v a coded view of the given rows of src, in that order. It may borrow rows too.
func (v *Vector) Select(src *Vector, rows []int32) {
	if src.dictionary != nil {
		codes := v.ownCodes(len(rows))
		simd.Gather(codes, src.codes, rows)
		src, rows = src.dictionary, codes
	}
	v.generation++
	v.contents = contents{typ: src.typ, layout: src.layout, rows: len(rows), dictionary: src, codes: rows}
}

// Repeat makes v a constant: a coded view that shows row i of src n times.
func (v *Vector) Repeat(src *Vector, i, n int) {
	src, i = src.Resolve(i)
	if i == 0 && n <= len(zeroCodes) {
		v.Select(src, zeroCodes[:n:n])
		return
	}
	codes := v.ownCodes(n)
	for j := range codes {
		codes[j] = int32(i)
	}
	v.Select(src, codes)
}

// zeroCodes serves all constants, of which a wide plan has very many. It is never written.
var zeroCodes [8 << 10]int32

func (v *Vector) ownCodes(n int) []int32 { return cast[int32](v.own.reserve(&v.own.codes, 0, 4*n)) }

// Gather makes v a flat view of the given rows of src. It copies their values or spans, and
// borrows src's heap and elements.
func (v *Vector) Gather(src *Vector, rows []int32) {
	if src.dictionary != nil {
		v.Select(src, rows)
		src, rows = v.dictionary, v.codes
	}
	v.Alias(src)
	v.rows = len(rows)
	v.data = v.own.reserve(&v.own.data, 0, len(rows)*src.layout.Width())
	gatherValues(v.data, src, rows)
	if src.nulls != nil {
		v.nulls = cast[bool](v.own.reserve(&v.own.nulls, 0, len(rows)))
		if simd.Gather(v.nulls, src.nulls, rows); !anyTrue(v.nulls) {
			v.nulls = nil
		}
	}
	if src.layout == StructLayout {
		for i, field := range v.ownFields() {
			field.Gather(src.children[i], rows)
		}
	}
}

func gatherValues(dst []byte, src *Vector, rows []int32) {
	switch src.layout.Width() {
	case 1:
		simd.Gather(dst, src.data, rows)
	case 2:
		simd.Gather(cast[int16](dst), cast[int16](src.data), rows)
	case 4:
		simd.Gather(cast[int32](dst), cast[int32](src.data), rows)
	case 8:
		simd.Gather(cast[int64](dst), cast[int64](src.data), rows)
	case 16:
		simd.Gather(cast[[2]int64](dst), cast[[2]int64](src.data), rows)
	}
}
