package partition

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// NullName stands for NULL and for the empty string in the name of a directory.
const NullName = "__HIVE_DEFAULT_PARTITION__"

// Codec turns partition values into text and back, on one goroutine.
type Codec struct{ zone *datetime.Zone }

// NewCodec returns the codec whose timestamps are in a time zone. Empty means UTC.
func NewCodec(timeZone string) (Codec, error) {
	location, err := datetime.LoadZone(cmp.Or(timeZone, "UTC"))
	if err != nil {
		return Codec{}, err
	}
	return Codec{datetime.NewZone(location)}, nil
}

// CheckType refuses a column whose values have no text to name a directory with.
func CheckType(f types.Field) error {
	if f.Type.IsNested() || f.Type == types.Null || vector.LayoutOf(f.Type) == vector.CalendarLayout {
		return sqlerr.InvalidPartitionColumnDataType.New("cannot partition by `%s`, which is %s", f.Name, f.Type)
	}
	return nil
}

// Text returns the first row of a flat vector as a cast to a string does, or "" for NULL.
func (c Codec) Text(v *vector.Vector) string {
	switch t := v.Type(); {
	case v.IsNull(0):
		return ""
	case t == types.Boolean:
		return strconv.FormatBool(vector.Values[bool](v)[0])
	case t.IsIntegral():
		return strconv.FormatInt(v.Int64(0), 10)
	case t == types.Float:
		return string(number.AppendFloat32(nil, vector.Values[float32](v)[0]))
	case t == types.Double:
		return string(number.AppendFloat64(nil, vector.Values[float64](v)[0]))
	case t.IsNumeric():
		return string(v.Decimal(0).Append(nil, t.Scale()))
	case t == types.Date:
		return string(datetime.AppendDate(nil, int32(v.Int64(0))))
	case t == types.Timestamp:
		return string(datetime.AppendTimestamp(nil, c.zone.ToLocal(v.Int64(0))))
	case t == types.TimestampNTZ:
		return string(datetime.AppendTimestamp(nil, v.Int64(0)))
	case t.IsInterval():
		return string(datetime.AppendInterval(nil, v.Int64(0), t))
	}
	return string(v.Bytes(0))
}

// Parse reverses Text for a value that is not NULL. It reports whether the text is one of the type.
func (c Codec) Parse(text string, t types.Type) (v *vector.Vector, ok bool) {
	switch {
	case CheckType(types.Field{Type: t}) != nil:
		return nil, false
	case vector.LayoutOf(t) == vector.BytesLayout:
		return vector.OfText(t, text), true
	case t == types.Boolean:
		x, ok := number.ParseBool(text)
		return vector.Of(t, x), ok
	case t == types.Float:
		x, ok := number.ParseFloat32(text)
		return vector.Of(t, x), ok
	case t == types.Double:
		x, ok := number.ParseFloat64(text)
		return vector.Of(t, x), ok
	case t.IsNumeric() && !t.IsIntegral():
		x, err := number.ParseDecimal(text, t.Precision(), t.Scale())
		v = vector.New(t, 1)
		v.SetDecimal(0, x)
		return v, err == nil
	}
	x, ok := c.parseInteger(text, t)
	v = vector.New(t, 1)
	v.SetInt64(0, x)
	return v, ok && v.Int64(0) == x
}

// parseInteger reads a type that is stored as an integer.
func (c Codec) parseInteger(text string, t types.Type) (int64, bool) {
	switch {
	case t == types.Date:
		days, ok := datetime.ParseDate(text)
		return int64(days), ok
	case t == types.Timestamp:
		return datetime.ParseTimestamp(text, c.zone, time.Unix(0, 0))
	case t == types.TimestampNTZ:
		return datetime.ParseTimestampNTZ(text)
	case t.IsInterval():
		x, err := datetime.ParseInterval(text, t)
		return x, err == nil
	}
	return number.ParseInt[int64](text)
}

// Directory returns the path, such as "year=2031/site=a%2Fb", of the partition with the columns' values.
func (c Codec) Directory(columns types.Schema, values []*vector.Vector) string {
	elements := make([]string, len(columns))
	for i, f := range columns {
		elements[i] = escape(f.Name) + "=" + escape(cmp.Or(c.Text(values[i]), NullName))
		if rest, hides := strings.CutPrefix(elements[i], "."); hides {
			elements[i] = "%2E" + rest
		}
	}
	return strings.Join(elements, "/")
}

// escape spells the characters that Hive keeps out of a directory's name as %XX. So it does bytes
// that are no UTF-8.
func escape(text string) string {
	special := "\"#%'*/:=?\\\x7f{[]^"
	if runtime.GOOS == "windows" {
		special += " <>|"
	}
	isText := utf8.ValidString(text)
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || strings.IndexByte(special, c) >= 0 || c >= utf8.RuneSelf && !isText {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// CutDirectory returns the column and the value's text in the name of one directory.
func CutDirectory(name string) (column, text string) {
	column, text, _ = strings.Cut(name, "=")
	return unescape(column), unescape(text)
}

// unescape reverses escape. A % that starts no escape stands for itself.
func unescape(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if x, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(x), i+2
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}
