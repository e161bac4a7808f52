package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// readTypes are the SQL types of the Arrow types whose parameters do not matter. A time of day is the interval since midnight.
var readTypes = map[arrow.Type]types.Type{
	arrow.NULL: types.Null, arrow.BOOL: types.Boolean,
	arrow.INT8: types.TinyInt, arrow.INT16: types.SmallInt, arrow.INT32: types.Int, arrow.INT64: types.BigInt,
	arrow.UINT8: types.SmallInt, arrow.UINT16: types.Int, arrow.UINT32: types.BigInt, arrow.UINT64: types.Decimal(20, 0),
	arrow.FLOAT16: types.Float, arrow.FLOAT32: types.Float, arrow.FLOAT64: types.Double,
	arrow.STRING: types.String, arrow.LARGE_STRING: types.String, arrow.STRING_VIEW: types.String,
	arrow.BINARY: types.Binary, arrow.LARGE_BINARY: types.Binary, arrow.BINARY_VIEW: types.Binary, arrow.FIXED_SIZE_BINARY: types.Binary,
	arrow.DATE32: types.Date, arrow.DATE64: types.Date, arrow.DURATION: types.DayTime,
	arrow.TIME32: types.Interval(types.Hour, types.Second), arrow.TIME64: types.Interval(types.Hour, types.Second),
	arrow.INTERVAL_MONTHS: types.YearMonth, arrow.INTERVAL_DAY_TIME: types.Calendar, arrow.INTERVAL_MONTH_DAY_NANO: types.Calendar,
}

// Columns returns the schema that Arrow fields are read as.
func Columns(fields []arrow.Field) (schema types.Schema, err error) {
	schema = make(types.Schema, len(fields))
	for k, f := range fields {
		schema[k].Name = f.Name
		if schema[k].Type, err = sqlType(f.Type); err != nil {
			return nil, err
		}
	}
	return schema, nil
}

// sqlType gives a decimal of more than 38 digits that many, which serves for as long as its values fit.
func sqlType(dt arrow.DataType) (types.Type, error) {
	switch dt := dt.(type) {
	case arrow.ExtensionType:
		return sqlType(dt.StorageType())
	case *arrow.DictionaryType:
		return sqlType(dt.ValueType)
	case *arrow.TimestampType:
		if dt.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case arrow.DecimalType:
		if precision, scale := min(int(dt.GetPrecision()), types.MaxPrecision), int(dt.GetScale()); scale >= 0 && max(scale, 1) <= precision {
			return types.Decimal(precision, scale), nil
		}
	case *arrow.StructType:
		fields, err := Columns(dt.Fields())
		return types.Struct(fields...), err
	case *arrow.MapType:
		entry, err := Columns([]arrow.Field{dt.KeyField(), dt.ItemField()})
		if err != nil {
			return types.Type{}, err
		}
		return types.Map(entry[0].Type, entry[1].Type), nil
	case arrow.ListLikeType:
		element, err := sqlType(dt.Elem())
		return types.Array(element), err
	}
	if t, ok := readTypes[dt.ID()]; ok {
		return t, nil
	}
	return types.Null, sqlerr.UnsupportedDatatype.New("the Arrow type %s is not supported", dt)
}
