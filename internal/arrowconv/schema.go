// Package arrowconv copies batches into Arrow records on the Go heap, and shows Arrow arrays as vectors.
package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintsql/glint/sql/types"
)

var plainTypes = map[types.Kind]arrow.DataType{
	types.NullKind:         arrow.Null,
	types.BooleanKind:      arrow.FixedWidthTypes.Boolean,
	types.TinyIntKind:      arrow.PrimitiveTypes.Int8,
	types.SmallIntKind:     arrow.PrimitiveTypes.Int16,
	types.IntKind:          arrow.PrimitiveTypes.Int32,
	types.BigIntKind:       arrow.PrimitiveTypes.Int64,
	types.FloatKind:        arrow.PrimitiveTypes.Float32,
	types.DoubleKind:       arrow.PrimitiveTypes.Float64,
	types.StringKind:       arrow.BinaryTypes.String,
	types.BinaryKind:       arrow.BinaryTypes.Binary,
	types.DateKind:         arrow.FixedWidthTypes.Date32,
	types.TimestampKind:    &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	types.TimestampNTZKind: &arrow.TimestampType{Unit: arrow.Microsecond},
	types.YearMonthKind:    arrow.FixedWidthTypes.MonthInterval,
	types.DayTimeKind:      arrow.FixedWidthTypes.Duration_us,
	types.CalendarKind:     arrow.FixedWidthTypes.MonthDayNanoInterval,
}

// Schema returns the Arrow schema of the records that hold rows of s.
func Schema(s types.Schema) *arrow.Schema { return arrow.NewSchema(fields(s), nil) }

func fields(s types.Schema) []arrow.Field {
	converted := make([]arrow.Field, len(s))
	for i, f := range s {
		converted[i] = arrow.Field{Name: f.Name, Type: dataType(f.Type), Nullable: true}
	}
	return converted
}

func dataType(t types.Type) arrow.DataType {
	switch t.Kind() {
	case types.DecimalKind:
		return &arrow.Decimal128Type{Precision: int32(t.Precision()), Scale: int32(t.Scale())}
	case types.ArrayKind:
		return arrow.ListOf(dataType(t.Elem()))
	case types.MapKind:
		return arrow.MapOf(dataType(t.Key()), dataType(t.Value()))
	case types.StructKind:
		return arrow.StructOf(fields(t.Fields())...)
	default:
		return plainTypes[t.Kind()]
	}
}
