package arrowconv

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Converter shows stretches of the Arrow arrays of one column as vectors, on one goroutine. The zero
// value is ready for use.
type Converter struct {
	Allocator vector.Allocator

	typ   types.Type
	out   *vector.Vector
	parts []Converter // of fields, elements or a dictionary
	// dictionary is what out was made from. That has a NULL after its entries.
	dictionary arrow.ArrayData
	coded      vector.Vector
	codes      []int32
}

var errOffsets = errors.New("an offset or index is out of range")

// Convert returns rows from up to to of an array. They may borrow its memory, and are valid until the
// next call. It checks offsets and indexes, and panics if a buffer is too short.
func (c *Converter) Convert(data arrow.ArrayData, from, to int) (_ *vector.Vector, err error) {
	dt := data.DataType()
	if extension, ok := dt.(arrow.ExtensionType); ok {
		dt = extension.StorageType()
	}
	if c.typ == (types.Type{}) {
		if c.typ, err = sqlType(dt); err != nil {
			return nil, err
		}
	}
	if c.out == nil {
		c.out, c.parts = vector.NewIn(c.Allocator, c.typ, 0), make([]Converter, max(len(data.Children()), 1))
	}
	if from < 0 || to < from || to > data.Len() {
		return nil, errOffsets
	}
	s := stretch{data, data.Offset() + from, data.Offset() + to}
	if dictionary, ok := dt.(*arrow.DictionaryType); ok {
		return &c.coded, c.decode(s, dictionary.IndexType.ID())
	}
	if c.out.Reset(c.typ, to-from); c.typ == types.Null || to == from {
		return c.out, nil
	}
	if s.hasNulls() {
		s.unpack(c.out.MutableNulls(), 0, false)
	}
	switch c.out.Layout() {
	case vector.StructLayout:
		err = c.convertFields(s)
	case vector.ListLayout:
		err = c.convertLists(s, dt)
	case vector.BytesLayout:
		err = convertBytes(c.out, s, dt)
	default:
		err = convertFixed(c.out, s, dt)
	}
	return c.out, err
}

// Release frees the converter's buffers.
func (c *Converter) Release() {
	if c.dictionary = nil; c.out != nil {
		c.out.Release()
	}
	for k := range c.parts {
		c.parts[k].Release()
	}
}

// stretch is some positions in an array's buffers.
type stretch struct {
	arrow.ArrayData
	from, to int
}

func (s stretch) hasNulls() bool { return s.NullN() != 0 && s.Buffers()[0] != nil }

// unpack sets each flag to whether its bit in a buffer equals want.
func (s stretch) unpack(flags []bool, buffer int, want bool) {
	bitmap := s.Buffers()[buffer].Bytes()
	for i := range flags {
		flags[i] = bitmap[(s.from+i)>>3]>>((s.from+i)&7)&1 != 0 == want
	}
}

func whole[T any](s stretch, buffer int) []T {
	b := s.Buffers()[buffer].Bytes()
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(*new(T))))
}

func values[T any](s stretch) []T { return whole[T](s, 1)[s.from:s.to] }

func (c *Converter) part(k int, t types.Type, data arrow.ArrayData, from, to int) (*vector.Vector, error) {
	c.parts[k].Allocator, c.parts[k].typ = c.Allocator, t
	return c.parts[k].Convert(data, from, to)
}

func (c *Converter) convertFields(s stretch) error {
	for k, field := range c.typ.Fields() {
		v, err := c.part(k, field.Type, s.Children()[k], s.from, s.to)
		if err != nil {
			return err
		}
		c.out.BorrowField(k, v)
	}
	return nil
}

func (c *Converter) convertLists(s stretch, dt arrow.DataType) error {
	start, end, err := locate(c.out, s, dt)
	if err != nil {
		return err
	}
	elements, err := c.part(0, c.typ.Elem(), s.Children()[0], start, end)
	if err == nil {
		c.out.BorrowElements(elements)
	}
	return err
}

func convertBytes(v *vector.Vector, s stretch, dt arrow.DataType) error {
	if _, isView := dt.(arrow.BinaryViewDataType); isView {
		copyViews(v, s)
		return nil
	}
	start, end, err := locate(v, s, dt)
	if err == nil {
		v.BorrowHeap(whole[byte](s, len(s.Buffers())-1)[start:end])
	}
	return err
}

func copyViews(v *vector.Vector, s stretch) {
	const firstData = 2 // of the buffers
	views := values[arrow.ViewHeader](s)
	for i := range views {
		switch view := &views[i]; {
		case v.IsNull(i):
		case view.IsInline():
			v.SetBytes(i, view.InlineBytes())
		default:
			v.SetBytes(i, whole[byte](s, firstData+int(uint32(view.BufferIndex())))[view.BufferOffset():][:view.Len()])
		}
	}
}

// locate returns the range of bytes or elements that the rows have, and sets v's spans within that.
func locate(v *vector.Vector, s stretch, dt arrow.DataType) (start, end int, err error) {
	switch dt := dt.(type) {
	case *arrow.FixedSizeBinaryType:
		return evenSpans(v, s, dt.ByteWidth)
	case *arrow.FixedSizeListType:
		return evenSpans(v, s, int(dt.Len()))
	case *arrow.ListViewType:
		return viewSpans[int32](v, s)
	case *arrow.LargeListViewType:
		return viewSpans[int64](v, s)
	case *arrow.LargeStringType, *arrow.LargeBinaryType, *arrow.LargeListType:
		return offsetSpans[int64](v, s)
	default:
		return offsetSpans[int32](v, s)
	}
}

func checkRange(start, end int) (_, _ int, err error) {
	if start < 0 || end < start || end-start > vector.MaxHeap {
		err = errOffsets
	}
	return start, end, err
}

func evenSpans(v *vector.Vector, s stretch, width int) (start, end int, err error) {
	for i := range v.Spans() {
		v.Spans()[i] = vector.Span{Start: uint32(i * width), Len: uint32(width)}
	}
	return checkRange(s.from*width, s.to*width)
}

func offsetSpans[T int32 | int64](v *vector.Vector, s stretch) (start, end int, err error) {
	offsets, spans := whole[T](s, 1)[s.from:s.to+1], v.Spans()
	for i := range spans {
		if offsets[i+1] < offsets[i] {
			return 0, 0, errOffsets
		}
		spans[i] = vector.Span{Start: uint32(offsets[i] - offsets[0]), Len: uint32(offsets[i+1] - offsets[i])}
	}
	return checkRange(int(offsets[0]), int(offsets[len(spans)]))
}

func viewSpans[T int32 | int64](v *vector.Vector, s stretch) (start, end int, err error) {
	offsets, sizes := values[T](s), whole[T](s, 2)[s.from:s.to]
	start = int(slices.Min(offsets))
	for i, offset := range offsets {
		if sizes[i] < 0 || int(offset)+int(sizes[i]) < int(offset) {
			return 0, 0, errOffsets
		}
		v.Spans()[i], end = vector.Span{Start: uint32(int(offset) - start), Len: uint32(sizes[i])}, max(end, int(offset)+int(sizes[i]))
	}
	return checkRange(start, end)
}

// decode makes c.coded a coded vector, whose dictionary is kept for as long as the arrays share one.
func (c *Converter) decode(s stretch, indexType arrow.Type) error {
	if dictionary := s.Dictionary(); dictionary != c.dictionary {
		entries, err := c.part(0, c.typ, dictionary, 0, dictionary.Len())
		if err != nil {
			return err
		}
		c.out.Reset(c.typ, 0)
		c.out.Append(entries)
		c.out.AppendNull()
		c.dictionary = dictionary
	}
	if c.codes = slices.Grow(c.codes[:0], s.to-s.from+1)[:s.to-s.from]; len(c.codes) > 0 {
		copyIndexes(c.codes, s, indexType)
	}
	null, hasNulls := int32(c.out.Len()-1), s.hasNulls()
	for i, code := range c.codes {
		if at := s.from + i; hasNulls && s.Buffers()[0].Bytes()[at>>3]>>(at&7)&1 == 0 {
			c.codes[i] = null
		} else if code < 0 || code >= null {
			return errOffsets
		}
	}
	c.coded.Select(c.out, c.codes)
	return nil
}

// copyIndexes takes all indexes as unsigned, because none is negative.
func copyIndexes(codes []int32, s stretch, t arrow.Type) {
	switch t {
	case arrow.INT8, arrow.UINT8:
		copyNumbers(codes, values[uint8](s))
	case arrow.INT16, arrow.UINT16:
		copyNumbers(codes, values[uint16](s))
	case arrow.INT32, arrow.UINT32:
		copy(codes, values[int32](s))
	default:
		for i, index := range values[uint64](s) {
			codes[i] = int32(min(index, math.MaxInt32))
		}
	}
}
