package vector

import (
	"unsafe"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
)

// Layout is how a vector stores its values. Many types share one, so that hashing, sorting and
// copying are written once for each layout.
type Layout uint8

// The layouts, with the Go type of their values.
const (
	BoolLayout     Layout = iota // bool; also the void type, whose rows are all NULL
	Int8Layout                   // int8
	Int16Layout                  // int16
	Int32Layout                  // int32; also dates and year-month intervals
	Int64Layout                  // int64; also timestamps, day-time intervals and decimals that fit
	Int128Layout                 // decimal.Int128: decimals of more than 18 digits, when they need it
	Float32Layout                // float32
	Float64Layout                // float64
	CalendarLayout               // Calendar
	BytesLayout                  // Span of the heap: strings and binaries
	ListLayout                   // Span of the elements: arrays and maps
	StructLayout                 // nothing but the fields
)

// Span is a run of a vector's heap or elements. Spans may overlap and come in any order.
type Span struct{ Start, Len uint32 }

// End returns the position just past the span.
func (s Span) End() uint32 { return s.Start + s.Len }

// Calendar is a value of the calendar interval type.
type Calendar struct {
	Months, Days int32
	Micros       int64
}

// Fixed is the set of Go types that layouts store.
type Fixed interface {
	bool | int8 | int16 | int32 | int64 | decimal.Int128 | float32 | float64 | Calendar | Span
}

var layouts = [...]Layout{
	types.NullKind: BoolLayout, types.BooleanKind: BoolLayout,
	types.TinyIntKind: Int8Layout, types.SmallIntKind: Int16Layout,
	types.IntKind: Int32Layout, types.DateKind: Int32Layout, types.YearMonthKind: Int32Layout,
	types.BigIntKind: Int64Layout, types.DecimalKind: Int64Layout, types.DayTimeKind: Int64Layout,
	types.TimestampKind: Int64Layout, types.TimestampNTZKind: Int64Layout,
	types.FloatKind: Float32Layout, types.DoubleKind: Float64Layout, types.CalendarKind: CalendarLayout,
	types.StringKind: BytesLayout, types.BinaryKind: BytesLayout,
	types.ArrayKind: ListLayout, types.MapKind: ListLayout, types.StructKind: StructLayout,
}

var widths = [...]int{
	BoolLayout: 1, Int8Layout: 1, Int16Layout: 2, Int32Layout: 4, Int64Layout: 8, Int128Layout: 16,
	Float32Layout: 4, Float64Layout: 8, CalendarLayout: 16, BytesLayout: 8, ListLayout: 8, StructLayout: 0,
}

// LayoutOf returns the layout in which vectors of type t start. Only decimals ever leave it.
func LayoutOf(t types.Type) Layout { return layouts[t.Kind()] }

// Width returns the bytes that one value takes, not counting heap, elements or fields.
func (l Layout) Width() int { return widths[l] }

// IsInteger reports whether the layout is int8, int16, int32 or int64.
func (l Layout) IsInteger() bool { return Int8Layout <= l && l <= Int64Layout }

// cast views the memory of s as values of another pointer-free type.
func cast[To, From any](s []From) []To {
	var to To
	var from From
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}
