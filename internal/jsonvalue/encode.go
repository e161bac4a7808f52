package jsonvalue

import (
	"encoding/base64"
	"strconv"
	"unicode"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Style says how an [Encoder] writes.
type Style struct {
	OmitNullFields bool
	Pretty         bool
	ASCII          bool // escape all other characters
}

// Encoder writes values of one type as JSON, on one goroutine.
type Encoder struct {
	style   Style
	times   *timeformat.Options
	root    writer
	record  recordWriter // of the outermost struct
	depth   int          // of objects
	scratch []byte
}

// writer appends row i of a flat vector, which is not NULL.
type writer = func(buf []byte, v *vector.Vector, i int) []byte

// NewEncoder returns an encoder of t. Its error is a faulty pattern.
func NewEncoder(t types.Type, style Style, times *timeformat.Options) (e *Encoder, err error) {
	e = &Encoder{style: style, times: times}
	e.root, err = e.newWriter(t)
	return e, err
}

// Append appends row i of a flat vector.
func (e *Encoder) Append(buf []byte, v *vector.Vector, i int) []byte { return write(e.root, buf, v, i) }

// AppendRecord appends row i of the flat fields of the struct type that e is for.
func (e *Encoder) AppendRecord(buf []byte, fields []*vector.Vector, i int) []byte {
	return e.record(buf, fields, i)
}

type recordWriter = func(buf []byte, fields []*vector.Vector, i int) []byte

func write(w writer, buf []byte, v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(buf, "null"...)
	}
	return w(buf, v, i)
}

func (e *Encoder) quote(buf []byte, s string) []byte {
	if e.style.ASCII {
		return appendQuoted(buf, s, unicode.MaxASCII)
	}
	return appendQuoted(buf, s, unicode.MaxRune)
}

func (e *Encoder) newWriter(t types.Type) (writer, error) {
	switch {
	case t.Kind() == types.StructKind:
		return e.structWriter(t.Fields())
	case t.Kind() == types.ArrayKind:
		return e.arrayWriter(t)
	case t.Kind() == types.MapKind:
		return e.mapWriter(t)
	case t.IsDatetime() || t.IsInterval():
		format, err := e.times.Writer(t)
		return func(buf []byte, v *vector.Vector, i int) []byte {
			e.scratch = format(e.scratch[:0], v, i)
			return e.quote(buf, view(e.scratch))
		}, err
	case t.IsIntegral():
		return writeInteger, nil
	default:
		return e.writeScalar, nil
	}
}

func writeInteger(buf []byte, v *vector.Vector, i int) []byte {
	return strconv.AppendInt(buf, v.Int64(i), 10)
}

func (e *Encoder) writeScalar(buf []byte, v *vector.Vector, i int) []byte {
	switch v.Type() {
	case types.String:
		return e.quote(buf, v.Text(i))
	case types.Binary:
		return append(base64.StdEncoding.AppendEncode(append(buf, '"'), v.Bytes(i)), '"')
	case types.Boolean:
		return strconv.AppendBool(buf, vector.Values[bool](v)[i])
	case types.Float:
		return appendFloat(buf, vector.Values[float32](v)[i], number.AppendFloat32)
	case types.Double:
		return appendFloat(buf, vector.Values[float64](v)[i], number.AppendFloat64)
	default:
		return number.AppendBigDecimal(buf, v.Decimal(i), v.Type().Scale())
	}
}

func (e *Encoder) structWriter(fields types.Schema) (_ writer, err error) {
	writers, names := make([]writer, len(fields)), make([][]byte, len(fields))
	for k, field := range fields {
		if writers[k], err = e.newWriter(field.Type); err != nil {
			return nil, err
		}
		names[k] = e.colon(e.quote(nil, field.Name))
	}
	record := func(buf []byte, fields []*vector.Vector, i int) []byte {
		buf = e.openObject(buf)
		for k, field := range fields {
			if !e.style.OmitNullFields || !field.IsNull(i) {
				buf = write(writers[k], append(e.member(buf), names[k]...), field, i)
			}
		}
		return e.closeObject(buf)
	}
	e.record = record
	return func(buf []byte, v *vector.Vector, i int) []byte { return record(buf, v.Fields(), i) }, nil
}

func (e *Encoder) arrayWriter(t types.Type) (writer, error) {
	element, err := e.newWriter(t.Elem())
	return func(buf []byte, v *vector.Vector, i int) []byte {
		buf = append(buf, '[')
		for span, j := v.Spans()[i], 0; j < int(span.Len); j++ {
			if j > 0 {
				buf = append(buf, ',')
			}
			buf = write(element, e.space(buf), v.Elements(), int(span.Start)+j)
		}
		return append(e.space(buf), ']')
	}, err
}

func (e *Encoder) mapWriter(t types.Type) (writer, error) {
	key, err := e.keyWriter(t.Key())
	if err != nil {
		return nil, err
	}
	value, err := e.newWriter(t.Value())
	return func(buf []byte, v *vector.Vector, i int) []byte {
		buf = e.openObject(buf)
		span, entries := v.Spans()[i], v.Elements().Fields()
		for j := int(span.Start); j < int(span.End()); j++ {
			buf = write(value, e.colon(key(e.member(buf), entries[0], j)), entries[1], j)
		}
		return e.closeObject(buf)
	}, err
}

// keyWriter puts a key's JSON in quotes if it has none. As in Spark, a date or time is its count of units.
func (e *Encoder) keyWriter(t types.Type) (writer, error) {
	if t.Kind() != types.DecimalKind && vector.LayoutOf(t).IsInteger() {
		t = types.BigInt
	}
	key, err := e.newWriter(t)
	return func(buf []byte, v *vector.Vector, i int) []byte {
		start := len(buf)
		if buf = key(buf, v, i); buf[start] == '"' {
			return buf
		}
		e.scratch = append(e.scratch[:0], buf[start:]...)
		return e.quote(buf[:start], view(e.scratch))
	}, err
}

func (e *Encoder) openObject(buf []byte) []byte {
	e.depth++
	return append(buf, '{')
}

// member appends what comes before a name.
func (e *Encoder) member(buf []byte) []byte {
	if buf[len(buf)-1] != '{' {
		buf = append(buf, ',')
	}
	return e.newLine(buf)
}

func (e *Encoder) colon(buf []byte) []byte { return e.space(append(e.space(buf), ':')) }

func (e *Encoder) closeObject(buf []byte) []byte {
	if e.depth--; buf[len(buf)-1] == '{' {
		return append(e.space(buf), '}')
	}
	return append(e.newLine(buf), '}')
}

func (e *Encoder) space(buf []byte) []byte {
	if e.style.Pretty {
		buf = append(buf, ' ')
	}
	return buf
}

func (e *Encoder) newLine(buf []byte) []byte {
	if e.style.Pretty {
		buf = append(buf, '\n')
		for range e.depth {
			buf = append(buf, "  "...)
		}
	}
	return buf
}
