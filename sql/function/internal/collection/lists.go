package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// lists is a span of elements for each row. In general spans may overlap, as those of a constant
// do. Lists are packed if each starts where the one before it ends, and skipped rows have none.
type lists struct {
	spans    []vector.Span
	elements *vector.Vector
}

func listsOf(v *vector.Vector) lists     { return lists{v.Spans(), v.Elements()} }
func keyLists(maps *vector.Vector) lists { return lists{maps.Spans(), keysOf(maps)} }

func keysOf(maps *vector.Vector) *vector.Vector   { return maps.Elements().Fields()[0] }
func valuesOf(maps *vector.Vector) *vector.Vector { return maps.Elements().Fields()[1] }

func (l lists) hasNull(i int) bool {
	nulls := l.elements.Nulls()
	return nulls != nil && slices.Contains(nulls[l.spans[i].Start:l.spans[i].End()], true)
}

// set makes out, which was just Reset, show the lists.
func (l lists) set(out *vector.Vector) {
	copy(out.Spans(), l.spans)
	out.BorrowElements(l.elements)
}

// setStructs is set with structs of the given columns in place of the elements.
func (l lists) setStructs(out *vector.Vector, columns ...*vector.Vector) {
	copy(out.Spans(), l.spans)
	setFields(out, columns...)
}

// setFields makes the elements of out, which was just Reset, structs of the given columns.
func setFields(out *vector.Vector, columns ...*vector.Vector) {
	structs := out.Elements()
	structs.Resize(columns[0].Len())
	for i, column := range columns {
		structs.BorrowField(i, column)
	}
}

// setWidth makes out packed lists that all have the same length.
func setWidth(out *vector.Vector, width int) {
	spans := out.Spans()
	for i := range spans {
		spans[i] = vector.Span{Start: uint32(i * width), Len: uint32(width)}
	}
}

// owners returns, in buf, the row of each element of packed lists.
func owners(buf []int32, spans []vector.Span) []int32 {
	buf = scratch.Resize(buf, packedLen(spans))
	for i, s := range spans {
		run := buf[s.Start:s.End()]
		for k := range run {
			run[k] = int32(i)
		}
	}
	return buf
}

// indexes fills v with the position of each element of packed lists in its own list.
func indexes(v *vector.Vector, spans []vector.Span) *vector.Vector {
	v.Reset(types.Int, packedLen(spans))
	values := vector.Values[int32](v)
	for _, s := range spans {
		scratch.Sequence(values[s.Start:], 0, int(s.Len))
	}
	return v
}

func packedLen(spans []vector.Span) int {
	if len(spans) == 0 {
		return 0
	}
	return int(spans[len(spans)-1].End())
}
