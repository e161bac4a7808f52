package parquet

import (
	"math"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// describeSchema lays the columns out as Spark does. Levels and stored types then come from reading that layout.
func (b *blueprint) describeSchema() (err error) {
	if len(b.schema) == 0 {
		return sqlerr.EmptySchemaNotSupportedForDatasource.New("a Parquet file needs at least one column")
	}
	b.elements = []*format.SchemaElement{{Name: "spark_schema", NumChildren: new(int32(len(b.schema)))}}
	if err := b.describeFields(nil, b.schema); err != nil {
		return err
	}
	if b.root, _, err = parseSchema(b.elements); err != nil {
		return err
	}
	if b.notes, err = sparkNotes(b.schema); err == nil {
		applySparkNotes(b.root, b.notes)
	}
	return err
}

func (b *blueprint) describeFields(path []string, fields types.Schema) error {
	for _, f := range fields {
		if err := b.describe(path, f, format.FieldRepetitionType_OPTIONAL); err != nil {
			return err
		}
	}
	return nil
}

func (b *blueprint) describe(parent []string, f types.Field, repetition format.FieldRepetitionType) error {
	e, path := &format.SchemaElement{Name: f.Name, RepetitionType: &repetition}, append(slices.Clip(parent), f.Name)
	b.elements = append(b.elements, e)
	repeat := func(name string, fields int32) []string {
		e.NumChildren = new(int32(1))
		b.elements = append(b.elements, &format.SchemaElement{Name: name, RepetitionType: new(format.FieldRepetitionType_REPEATED), NumChildren: &fields})
		return append(path, name)
	}
	if len(path) > maxDepth {
		return sqlerr.LimitExceeded.New("column `%s` is nested more than %d deep for Parquet", path[0], maxDepth)
	}
	switch t := f.Type; t.Kind() {
	case types.CalendarKind:
		return sqlerr.UnsupportedDataTypeForDatasource.New("Parquet cannot hold the %s in column `%s`", t, path[0])
	case types.StructKind:
		if e.NumChildren = new(int32(len(t.Fields()))); *e.NumChildren == 0 {
			return sqlerr.EmptySchemaNotSupportedForDatasource.New("Parquet cannot hold the struct with no fields in column `%s`", path[0])
		}
		return b.describeFields(path, t.Fields())
	case types.ArrayKind:
		e.ConvertedType, e.LogicalType = new(format.ConvertedType_LIST), &format.LogicalType{LIST: &format.ListType{}}
		return b.describeFields(repeat("list", 1), types.Schema{{Name: "element", Type: t.Elem()}})
	case types.MapKind:
		e.ConvertedType, e.LogicalType = new(format.ConvertedType_MAP), &format.LogicalType{MAP: &format.MapType{}}
		entry, fields := repeat("key_value", 2), t.Elem().Fields()
		if err := b.describe(entry, fields[0], format.FieldRepetitionType_REQUIRED); err != nil {
			return err
		}
		return b.describeFields(entry, fields[1:])
	default:
		describeLeaf(e, t)
		b.paths = append(b.paths, path)
		return nil
	}
}

var physicalKinds = map[types.Kind]format.Type{
	types.NullKind: format.Type_INT32, types.BooleanKind: format.Type_BOOLEAN,
	types.TinyIntKind: format.Type_INT32, types.SmallIntKind: format.Type_INT32, types.IntKind: format.Type_INT32, types.BigIntKind: format.Type_INT64,
	types.FloatKind: format.Type_FLOAT, types.DoubleKind: format.Type_DOUBLE,
	types.StringKind: format.Type_BYTE_ARRAY, types.BinaryKind: format.Type_BYTE_ARRAY,
	types.DateKind: format.Type_INT32, types.TimestampKind: format.Type_INT64, types.TimestampNTZKind: format.Type_INT64,
	types.YearMonthKind: format.Type_INT32, types.DayTimeKind: format.Type_INT64,
}

func describeLeaf(e *format.SchemaElement, t types.Type) {
	e.Type = new(physicalKinds[t.Kind()])
	switch t.Kind() {
	case types.NullKind:
		e.LogicalType = &format.LogicalType{UNKNOWN: &format.NullType{}}
	case types.TinyIntKind:
		e.ConvertedType = new(format.ConvertedType_INT_8)
	case types.SmallIntKind:
		e.ConvertedType = new(format.ConvertedType_INT_16)
	case types.StringKind:
		e.ConvertedType = new(format.ConvertedType_UTF8)
	case types.DateKind:
		e.ConvertedType = new(format.ConvertedType_DATE)
	case types.TimestampKind:
		e.ConvertedType = new(format.ConvertedType_TIMESTAMP_MICROS)
	case types.TimestampNTZKind:
		e.LogicalType = &format.LogicalType{TIMESTAMP: &format.TimestampType{Unit: &format.TimeUnit{MICROS: &format.MicroSeconds{}}}}
	case types.DecimalKind:
		describeDecimal(e, t)
	}
	e.LogicalType = logicalType(element{SchemaElement: e})
}

func describeDecimal(e *format.SchemaElement, t types.Type) {
	e.ConvertedType, e.Precision, e.Scale = new(format.ConvertedType_DECIMAL), new(int32(t.Precision())), new(int32(t.Scale()))
	switch digits := t.Precision(); {
	case digits <= 9:
		*e.Type = format.Type_INT32
	case digits <= 18:
		*e.Type = format.Type_INT64
	default:
		*e.Type, e.TypeLength = format.Type_FIXED_LEN_BYTE_ARRAY, new(int32(math.Ceil((float64(digits)*math.Log2(10)+1)/8)))
	}
}
