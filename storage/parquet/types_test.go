package parquet

import (
	"errors"
	"math"
	"strings"
	"testing"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/internal/evolve"
)

func TestStoredTypes(t *testing.T) {
	const day = microsPerDay
	nanos, half := required(format.Type_INT64), required(format.Type_FIXED_LEN_BYTE_ARRAY)
	nanos.LogicalType = &format.LogicalType{TIMESTAMP: &format.TimestampType{Unit: &format.TimeUnit{NANOS: &format.NanoSeconds{}}}}
	date, micros := converted(format.Type_INT32, format.ConvertedType_DATE), converted(format.Type_INT64, format.ConvertedType_TIMESTAMP_MICROS)
	half.TypeLength = new(int32(2))
	for name, c := range map[string]struct {
		file     draft
		declared types.Type
		want     string // the type and the values, or a part of the error
	}{
		"nanoseconds round down": {file: draft{column: nanos, pages: plainPage[int64](1999, -1, -1000)}, want: "timestamp_ntz: 1 -1 -1"},
		"milliseconds overflow": {
			file: draft{column: converted(format.Type_INT64, format.ConvertedType_TIMESTAMP_MILLIS), pages: plainPage[int64](math.MaxInt64)}, want: "too far from 1970",
		},
		"time of day": {file: draft{column: converted(format.Type_INT32, format.ConvertedType_TIME_MILLIS), pages: plainPage[int32](1)}, want: "TIME is not supported"},
		"two bytes":   {file: draft{column: half, pages: plainPage[uint16]('o' | 'k'<<8)}, want: "binary: ok"},
		// These are 1 January 1, 4 and 15 October 1582, and 29 February and 1 March 1500.
		"Julian dates": {
			file: draft{column: date, pages: plainPage[int32](-719164, -141428, -141427, -171596, -171595), notes: map[string]string{"version": "2.4.8"}},
			want: "date: -719162 -141438 -141427 -171605 -171605",
		},
		"Gregorian dates": {file: draft{column: date, pages: plainPage[int32](-719162), notes: map[string]string{"version": "3.5.1"}}, want: "date: -719162"},
		"Julian timestamps": {
			file: draft{column: micros, pages: plainPage[int64](-141427*day-1, 5), notes: map[string]string{"version": "4.1.2", "legacyDateTime": "", "timeZone": "UTC"}},
			want: "timestamp: -12220156800000001 5",
		},
		"Julian timestamps in a zone": {
			file: draft{column: micros, pages: plainPage[int64](-30000 * day), notes: map[string]string{"version": "4.1.2", "legacyDateTime": "", "timeZone": "Asia/Tokyo"}},
			want: "the zone Asia/Tokyo are not supported",
		},
		"Spark's intervals": {
			file: draft{column: required(format.Type_INT64), pages: plainPage[int64](7), notes: map[string]string{
				"sql.parquet.row.metadata": `{"type":"struct","fields":[{"name":"v","type":"interval hour to second"}]}`,
			}},
			want: "interval hour to second: 7",
		},
		"int as decimal":    {file: draft{column: required(format.Type_INT32), pages: plainPage[int32](-3)}, declared: types.Decimal(38, 20), want: "decimal(38,20): -3.00000000000000000000"},
		"bigint as double":  {file: draft{column: required(format.Type_INT64), pages: plainPage[int64](0, 1<<60)}, declared: types.Double, want: "double: 0 1.152921504606847e+18"},
		"inexact as double": {file: draft{column: required(format.Type_INT64), pages: plainPage[int64](1<<53 + 1)}, declared: types.Double, want: "without changing it"},
		"bigint as int":     {file: draft{column: required(format.Type_INT64), pages: plainPage[int64](1)}, declared: types.Int, want: "stored as bigint, which cannot be read as int"},
		"int as array":      {file: draft{column: required(format.Type_INT32), pages: plainPage[int32](1)}, declared: types.Array(types.Int), want: "cannot be read as array<int>"},
	} {
		var schema types.Schema
		if c.declared != (types.Type{}) {
			schema = types.Schema{{Name: "V", Type: c.declared}}
		}
		switch columns, err := readAll(t, c.file.open(t, schema...)); {
		case err != nil && (!errors.Is(err, sqlerr.FailedReadFile) || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		case err == nil && columns[0].Type().String()+": "+show(columns[0]) != c.want:
			t.Errorf("%s: got %s: %s, want %s", name, columns[0].Type(), show(columns[0]), c.want)
		}
	}
}

func TestHalfFloats(t *testing.T) {
	column := required(format.Type_FIXED_LEN_BYTE_ARRAY)
	column.TypeLength = new(int32(2))
	table := draft{column: column, pages: plainPage[uint16](0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00, 0x7e00)}.open(t)
	// The Thrift structures cannot write this annotation, so it is given to the leaf as they would read it.
	n := table.files[0].columns[0]
	n.leaf.annotate(&format.LogicalType{})
	n.typ, table.schema[0].Type = n.leaf.typ, types.Float
	if got, want := show(mustRead(t, table)[0]), "1 -2.5 5.9604645e-08 65504 -Inf NaN"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDeclaredFieldsOfAStruct(t *testing.T) {
	for fields, want := range map[types.Type]string{
		types.Struct(types.Field{Name: "POS", Type: types.Struct(types.Field{Name: "y", Type: types.BigInt})}): "{{2}} {{NULL}} {NULL} NULL {NULL}",
		types.Struct(types.Field{Name: "absent", Type: types.Array(types.Int)}):                                "{NULL} {NULL} {NULL} NULL {NULL}",
	} {
		table, err := openPath(t, samples+"nested_pyarrow.parquet", types.Schema{{Name: "home", Type: fields}})
		if err != nil {
			t.Fatal(err)
		}
		if got := show(mustRead(t, table)[0]); got != want {
			t.Errorf("as %s got %s, want %s", fields, got, want)
		}
	}
}

func TestColumnOfNoTypeFitsAny(t *testing.T) {
	untyped := draft{column: optional(format.Type_INT32), pages: []draftPage{{values: 2, body: []byte{2, 0, 0, 0, 4, 0}}}}
	untyped.column.LogicalType = &format.LogicalType{UNKNOWN: &format.NullType{}}
	if got := untyped.open(t).Schema()[0].Type; got != types.Int {
		t.Errorf("alone it is %s, want int", got)
	}
	doubles := draft{column: required(format.Type_DOUBLE), pages: plainPage(0.5)}
	list := append((&memoryFile{data: untyped.bytes(t)}).list(), (&memoryFile{data: doubles.bytes(t)}).list()...)
	list[1].Path = "other.parquet"
	table, err := Open(t.Context(), list, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := show(mustRead(t, table)[0]); got != "NULL NULL 0.5" {
		t.Errorf("got %s", got)
	}
}

func TestMergeTypes(t *testing.T) {
	for _, c := range []struct{ a, b, want types.Type }{
		{types.SmallInt, types.BigInt, types.BigInt},
		{types.Int, types.Float, types.Double},
		{types.Decimal(5, 4), types.Int, types.Decimal(14, 4)},
		{types.Map(types.String, types.Int), types.Map(types.String, types.BigInt), types.Map(types.String, types.BigInt)},
		{a: types.Decimal(38, 0), b: types.Decimal(5, 2)},
		{a: types.Decimal(5, 2), b: types.Double},
		{a: types.Array(types.String), b: types.Array(types.Int)},
		{a: types.Timestamp, b: types.TimestampNTZ},
	} {
		if got, err := evolve.Merge(c.a, c.b); (err != nil) != (c.want == types.Type{}) || err == nil && got != c.want {
			t.Errorf("%s and %s give %s, %v; want %s", c.a, c.b, got, err, c.want)
		}
	}
	if _, err := openPath(t, samples+"clash", nil); !errors.Is(err, sqlerr.CannotMergeSchemas) || !strings.Contains(err.Error(), "b.parquet") {
		t.Errorf("a folder of clashing files gives %v", err)
	}
}
