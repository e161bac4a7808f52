package avro

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	avroschema "github.com/twmb/avro"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
)

// blockBytes is the size at which a block is ended.
const blockBytes = 128 << 10

// NewEncoding returns the encoding of files of a descriptor's schema. As in Spark, every type is a union with null.
func NewEncoding(d catalog.Descriptor) (files.Encoding, error) {
	o := readOptions(d.Options)
	if o.Err != nil {
		return files.Encoding{}, o.Err
	}
	given := strings.ToLower(o.Text("compression", "snappy"))
	codec := cmp.Or(map[string]string{"none": "null", "uncompressed": "null", "zstd": "zstandard"}[given], given)
	if compressors[codec] == nil {
		return files.Encoding{}, sqlerr.CodecNotAvailable.New("the compression `%s` is not available; uncompressed, snappy, deflate and zstandard are", given)
	}
	root, err := recordSchema(d.Schema, o.Text("recordName", "topLevelRecord"), o.Text("recordNamespace", ""))
	if err != nil {
		return files.Encoding{}, err
	}
	schema, err := root.Schema()
	if err != nil {
		return files.Encoding{}, sqlerr.InvalidColumnNameAsPath.New("Avro's names take only letters, digits and underscores: %w", err)
	}
	head := binary.AppendVarint([]byte(magic), 2)
	for _, text := range []string{"avro.schema", schema.String(), "avro.codec", codec} {
		head = appendBytes(head, []byte(text))
	}
	return files.Encoding{Extension: strings.TrimPrefix("."+codec+".avro", ".null"), NewEncoder: func(w io.Writer, _ vector.Allocator) (files.Encoder, error) {
		e := &encoder{w: w, compress: compressors[codec]()}
		_, _ = rand.Read(e.marker[:]) // it never fails
		_, err := w.Write(slices.Concat(head, []byte{0}, e.marker[:]))
		return e, err
	}}, nil
}

func recordSchema(fields types.Schema, name, namespace string) (avroschema.SchemaNode, error) {
	s := avroschema.SchemaNode{Type: "record", Name: name, Namespace: namespace, Fields: []avroschema.SchemaField{}}
	for _, f := range fields {
		field, err := nullableSchema(f.Type, f.Name, fullName(namespace, name))
		if err != nil {
			return s, err
		}
		s.Fields = append(s.Fields, avroschema.SchemaField{Name: f.Name, Type: *field})
	}
	return s, nil
}

var plainSchemas = map[types.Kind]avroschema.SchemaNode{
	types.BooleanKind: {Type: "boolean"}, types.TinyIntKind: {Type: "int"}, types.SmallIntKind: {Type: "int"}, types.IntKind: {Type: "int"},
	types.BigIntKind: {Type: "long"}, types.FloatKind: {Type: "float"}, types.DoubleKind: {Type: "double"},
	types.StringKind: {Type: "string"}, types.BinaryKind: {Type: "bytes"}, types.DateKind: {Type: "int", LogicalType: "date"},
	types.TimestampKind:    {Type: "long", LogicalType: "timestamp-micros"},
	types.TimestampNTZKind: {Type: "long", LogicalType: "local-timestamp-micros"},
	types.YearMonthKind:    {Type: "int"}, types.DayTimeKind: {Type: "long"},
}

// nullableSchema takes the name that a record would have here.
func nullableSchema(t types.Type, name, namespace string) (_ *avroschema.SchemaNode, err error) {
	s, isPlain := plainSchemas[t.Kind()]
	switch {
	case t == types.Null:
		return &avroschema.SchemaNode{Type: "null"}, nil
	case isPlain && t.IsInterval():
		s.Props = map[string]any{sparkType: t.String()}
	case isPlain:
	case t.Kind() == types.DecimalKind:
		s = avroschema.SchemaNode{Type: "bytes", LogicalType: "decimal", Precision: t.Precision(), Scale: t.Scale()}
	case t.Kind() == types.StructKind:
		s, err = recordSchema(t.Fields(), name, namespace)
	case t.Kind() == types.ArrayKind:
		s.Type = "array"
		s.Items, err = nullableSchema(t.Elem(), name, namespace)
	case t.Kind() == types.MapKind && t.Key() == types.String:
		s.Type = "map"
		s.Values, err = nullableSchema(t.Value(), name, namespace)
	default:
		err = sqlerr.UnsupportedDataTypeForDatasource.New("Avro cannot hold `%s` of type %s", name, t)
	}
	return &avroschema.SchemaNode{Type: "union", Branches: []avroschema.SchemaNode{s, {Type: "null"}}}, err
}

type encoder struct {
	w             io.Writer
	compress      compressor
	marker        marker
	block, stored []byte
	rows          int64
}

// Write implements [files.Encoder].
func (e *encoder) Write(batch *vector.Batch) error {
	for i := range batch.Rows {
		for _, v := range batch.Columns {
			e.block = appendValue(e.block, v, i)
		}
		if e.rows++; len(e.block) >= blockBytes || e.rows == blockBytes {
			if err := e.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *encoder) flush() error {
	if e.stored = e.compress(e.stored, e.block); max(len(e.block), len(e.stored)) > MaxBlockBytes {
		return sqlerr.LimitExceeded.New("a row is larger than the %d MiB of an Avro block", MaxBlockBytes>>20)
	}
	e.block = append(appendBytes(binary.AppendVarint(e.block[:0], e.rows), e.stored), e.marker[:]...)
	_, err := e.w.Write(e.block)
	e.block, e.rows = e.block[:0], 0
	return err
}

// Close implements [files.Encoder].
func (e *encoder) Close() error {
	if e.rows == 0 {
		return nil
	}
	return e.flush()
}

func appendBytes(buf, b []byte) []byte { return append(binary.AppendVarint(buf, int64(len(b))), b...) }

func appendValue(buf []byte, v *vector.Vector, i int) []byte {
	switch v, i = v.Resolve(i); {
	case v.Type().Kind() == types.NullKind:
		return buf
	case v.IsNull(i):
		return binary.AppendVarint(buf, 1)
	}
	switch buf = append(buf, 0); v.Type().Kind() {
	case types.BooleanKind:
		return append(buf, v.Raw()[i])
	case types.FloatKind:
		return binary.LittleEndian.AppendUint32(buf, vector.Values[uint32](v)[i])
	case types.DoubleKind:
		return binary.LittleEndian.AppendUint64(buf, vector.Values[uint64](v)[i])
	case types.StringKind, types.BinaryKind:
		return appendBytes(buf, v.Bytes(i))
	case types.DecimalKind:
		return appendDecimal(buf, v.Decimal(i))
	case types.StructKind:
		for _, field := range v.Fields() {
			buf = appendValue(buf, field, i)
		}
		return buf
	case types.ArrayKind, types.MapKind:
		return appendList(buf, v, v.Spans()[i])
	default:
		return binary.AppendVarint(buf, v.Int64(i))
	}
}

func appendDecimal(buf []byte, x decimal.Int128) []byte {
	var whole [16]byte
	b := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(whole[:0], uint64(x.Hi)), x.Lo)
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 { // the first byte only repeats the sign
		b = b[1:]
	}
	return appendBytes(buf, b)
}

func appendList(buf []byte, v *vector.Vector, span vector.Span) []byte {
	if span.Len > 0 {
		buf = binary.AppendVarint(buf, int64(span.Len))
	}
	for j := int(span.Start); j < int(span.End()); j++ {
		values := v.Elements()
		if v.Type().Kind() == types.MapKind {
			buf, values = appendBytes(buf, values.Fields()[0].Bytes(j)), values.Fields()[1]
		}
		buf = appendValue(buf, values, j)
	}
	return append(buf, 0)
}
