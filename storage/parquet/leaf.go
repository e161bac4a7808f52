package parquet

import (
	"errors"
	"fmt"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/types"
)

// leaf says how one of a file's columns of primitive values is stored and what the values mean.
type leaf struct {
	index    int // of its chunk in each row group
	physical format.Type
	// stored is the type that pages are decoded to: boolean, int, bigint, float, double or binary.
	stored types.Type
	// width is the bytes of a decoded value, or zero for strings that differ in length.
	width int

	typ      types.Type
	convert  conversion // from stored to typ
	unsigned bool
	// untyped says that the writer saw only NULLs.
	untyped bool
	// unordered says that the bounds in the statistics do not hold for the converted values.
	unordered bool
	// refusal says why the leaf cannot be read, if so. The file's other columns still can.
	refusal error
}

var physicalTypes = map[format.Type]leaf{
	format.Type_BOOLEAN:              {stored: types.Boolean, width: 1},
	format.Type_INT32:                {stored: types.Int, width: 4},
	format.Type_INT64:                {stored: types.BigInt, width: 8},
	format.Type_INT96:                {stored: types.Binary, width: 12},
	format.Type_FLOAT:                {stored: types.Float, width: 4},
	format.Type_DOUBLE:               {stored: types.Double, width: 8},
	format.Type_BYTE_ARRAY:           {stored: types.Binary},
	format.Type_FIXED_LEN_BYTE_ARRAY: {stored: types.Binary},
}

func newLeaf(e element) *leaf {
	l, known := physicalTypes[e.GetType()]
	l.index, l.physical, l.typ = e.index, e.GetType(), l.stored
	if l.physical == format.Type_FIXED_LEN_BYTE_ARRAY {
		l.width = int(e.GetTypeLength())
		known = l.width > 0
	}
	if !known {
		return &leaf{index: e.index, typ: types.Binary, refusal: errSchema}
	}
	l.annotate(logicalType(e))
	return &l
}

// annotate gives the leaf the type that Spark reads it as. An annotation that is unknown, or says
// nothing that SQL can use, leaves the stored type.
func (l *leaf) annotate(a *format.LogicalType) {
	is := func(physical format.Type) bool { return l.physical == physical }
	switch {
	case is(format.Type_INT96):
		l.typ, l.convert, l.unordered = types.Timestamp, fromInt96, true
	case a == nil:
	case a.UNKNOWN != nil:
		l.untyped = true
	case a.STRING != nil || a.ENUM != nil || a.JSON != nil:
		l.mean(l.stored == types.Binary, types.String, nil)
	case a.DATE != nil:
		l.mean(is(format.Type_INT32), types.Date, nil)
	case a.DECIMAL != nil:
		l.annotateDecimal(int(a.DECIMAL.Precision), int(a.DECIMAL.Scale))
	case a.INTEGER != nil:
		l.annotateInteger(a.INTEGER)
	case a.TIMESTAMP != nil:
		l.annotateTimestamp(a.TIMESTAMP)
	case a.TIME != nil:
		l.refusal = errors.New("the Parquet type TIME is not supported")
	case *a == format.LogicalType{} && l.stored == types.Binary && l.width == 2:
		// FLOAT16 is newer than the Thrift structures, so it shows as an annotation with nothing in it.
		l.typ, l.convert = types.Float, fromFloat16
	}
}

// mean gives the leaf a type, provided that its physical type suits that.
func (l *leaf) mean(suits bool, t types.Type, convert conversion) {
	if !suits {
		l.refusal = fmt.Errorf("a value of type %s cannot be stored as %s", t, l.physical)
		return
	}
	l.typ, l.convert = t, convert
}

func (l *leaf) annotateDecimal(precision, scale int) {
	if precision < 1 || precision > types.MaxPrecision || scale < 0 || scale > precision {
		l.refusal = fmt.Errorf("decimal(%d,%d) is not supported", precision, scale)
		return
	}
	switch t := types.Decimal(precision, scale); l.stored {
	case types.Int:
		l.mean(true, t, fromInt32)
	case types.BigInt:
		l.mean(true, t, nil)
	default:
		l.mean(l.stored == types.Binary, t, fromBigEndian)
	}
}

func (l *leaf) annotateInteger(a *format.IntType) {
	narrow := l.physical == format.Type_INT32
	l.unsigned = !a.IsSigned
	switch bits := a.BitWidth; {
	case bits == 8 && a.IsSigned:
		l.mean(narrow, types.TinyInt, convertNumbers[int8, int32, int32])
	case bits == 8, bits == 16 && a.IsSigned:
		l.mean(narrow, types.SmallInt, convertNumbers[int16, int32, int32])
	case bits == 32 && l.unsigned:
		l.mean(narrow, types.BigInt, convertNumbers[int64, uint32, int32])
	case bits == 64 && l.unsigned:
		l.mean(l.physical == format.Type_INT64, types.Decimal(20, 0), fromUint64)
	}
}

func (l *leaf) annotateTimestamp(a *format.TimestampType) {
	t, suits := types.TimestampNTZ, l.physical == format.Type_INT64
	if a.IsAdjustedToUTC {
		t = types.Timestamp
	}
	switch {
	case a.Unit.MILLIS != nil:
		l.mean(suits, t, fromMillis)
	case a.Unit.NANOS != nil:
		l.mean(suits, t, fromNanos)
	default:
		l.mean(suits && a.Unit.MICROS != nil, t, nil)
	}
}

// logicalType returns e's annotation, translating the converted type that older writers give instead.
func logicalType(e element) *format.LogicalType {
	if e.LogicalType != nil && *e.LogicalType != (format.LogicalType{}) || e.ConvertedType == nil {
		return e.LogicalType
	}
	integer := func(step format.ConvertedType, signed bool) *format.LogicalType {
		return &format.LogicalType{INTEGER: &format.IntType{BitWidth: 8 << step, IsSigned: signed}}
	}
	instant := func(unit format.TimeUnit) *format.LogicalType {
		return &format.LogicalType{TIMESTAMP: &format.TimestampType{IsAdjustedToUTC: true, Unit: &unit}}
	}
	switch c := *e.ConvertedType; c {
	case format.ConvertedType_UTF8, format.ConvertedType_ENUM, format.ConvertedType_JSON:
		return &format.LogicalType{STRING: &format.StringType{}}
	case format.ConvertedType_DECIMAL:
		return &format.LogicalType{DECIMAL: &format.DecimalType{Precision: e.GetPrecision(), Scale: e.GetScale()}}
	case format.ConvertedType_DATE:
		return &format.LogicalType{DATE: &format.DateType{}}
	case format.ConvertedType_TIME_MILLIS, format.ConvertedType_TIME_MICROS:
		return &format.LogicalType{TIME: &format.TimeType{}}
	case format.ConvertedType_TIMESTAMP_MILLIS:
		return instant(format.TimeUnit{MILLIS: &format.MilliSeconds{}})
	case format.ConvertedType_TIMESTAMP_MICROS:
		return instant(format.TimeUnit{MICROS: &format.MicroSeconds{}})
	case format.ConvertedType_UINT_8, format.ConvertedType_UINT_16, format.ConvertedType_UINT_32, format.ConvertedType_UINT_64:
		return integer(c-format.ConvertedType_UINT_8, false)
	case format.ConvertedType_INT_8, format.ConvertedType_INT_16:
		return integer(c-format.ConvertedType_INT_8, true)
	default:
		return nil
	}
}
