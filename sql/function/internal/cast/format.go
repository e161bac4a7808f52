package cast

import (
	"strconv"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (c conversion) toString() *function.Scalar {
	if c.from == types.Binary {
		return c.total(view)
	}
	return c.with(true, func() function.Kernel {
		format := NewFormatter(c.from, c.env)
		return func(f *function.Frame) error {
			return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) { return format(buf, f.Args[0], i), nil })
		}
	})
}

// Formatter appends row i of a flat vector, which is not NULL, as a cast to a string writes it.
type Formatter func(buf []byte, v *vector.Vector, i int) []byte

// NewFormatter returns the formatter of a type, for one goroutine. A nil env means UTC.
func NewFormatter(t types.Type, env *function.Env) Formatter {
	switch t.Kind() {
	case types.BooleanKind:
		return formatValues(strconv.AppendBool)
	case types.FloatKind:
		return formatValues(number.AppendFloat32)
	case types.DoubleKind:
		return formatValues(number.AppendFloat64)
	case types.DecimalKind:
		return func(buf []byte, v *vector.Vector, i int) []byte { return v.Decimal(i).Append(buf, t.Scale()) }
	case types.StringKind, types.BinaryKind:
		return func(buf []byte, v *vector.Vector, i int) []byte { return append(buf, v.Bytes(i)...) }
	case types.DateKind:
		return formatValues(datetime.AppendDate)
	case types.TimestampKind:
		zone := newZone(env)
		return formatValues(func(buf []byte, instant int64) []byte { return datetime.AppendTimestamp(buf, zone.ToLocal(instant)) })
	case types.TimestampNTZKind:
		return formatValues(datetime.AppendTimestamp)
	case types.YearMonthKind, types.DayTimeKind:
		return func(buf []byte, v *vector.Vector, i int) []byte { return datetime.AppendInterval(buf, v.Int64(i), t) }
	case types.CalendarKind:
		return formatValues(datetime.AppendCalendar)
	case types.ArrayKind:
		return enclose('[', formatList(formatPart(t.Elem(), env)), ']')
	case types.MapKind:
		return enclose('{', formatList(formatFields(t.Elem(), " -> ", env)), '}')
	case types.StructKind:
		return enclose('{', formatFields(t, ", ", env), '}')
	default:
		return func(buf []byte, v *vector.Vector, i int) []byte { return strconv.AppendInt(buf, v.Int64(i), 10) }
	}
}

func formatValues[T vector.Fixed](format func([]byte, T) []byte) Formatter {
	return func(buf []byte, v *vector.Vector, i int) []byte { return format(buf, vector.Values[T](v)[i]) }
}

// formatPart formats an element or a field, which may be NULL.
func formatPart(t types.Type, env *function.Env) Formatter {
	format := NewFormatter(t, env)
	return func(buf []byte, v *vector.Vector, i int) []byte {
		if v.IsNull(i) {
			return append(buf, "null"...)
		}
		return format(buf, v, i)
	}
}

func enclose(first byte, format Formatter, last byte) Formatter {
	return func(buf []byte, v *vector.Vector, i int) []byte {
		return append(format(append(buf, first), v, i), last)
	}
}

func formatList(element Formatter) Formatter {
	return func(buf []byte, v *vector.Vector, i int) []byte {
		span := v.Spans()[i]
		for k := span.Start; k < span.End(); k++ {
			if k > span.Start {
				buf = append(buf, ", "...)
			}
			buf = element(buf, v.Elements(), int(k))
		}
		return buf
	}
}

func formatFields(t types.Type, separator string, env *function.Env) Formatter {
	var formats []Formatter
	for _, field := range t.Fields() {
		formats = append(formats, formatPart(field.Type, env))
	}
	return func(buf []byte, v *vector.Vector, i int) []byte {
		for k, format := range formats {
			if k > 0 {
				buf = append(buf, separator...)
			}
			buf = format(buf, v.Fields()[k], i)
		}
		return buf
	}
}
