package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var formatFunctions = []function.Function{{
	Name: "format_string", Aliases: []string{"printf"}, Usage: "format_string(format, value, ...)",
	Doc: "The values laid out by a format in the style of Java's Formatter: %[index$][flags][width][.precision] " +
		"and one of the conversions s, b, c, d, o, x, e, f, g, n and %.",
	Examples: []function.Example{{SQL: "format_string('%s owes %,.2f (no. %03d)', 'Ann', 1234.5D, 7)", Want: "Ann owes 1,234.50 (no. 007)"}},
	Scalar:   bindFormat,
}}

func bindFormat(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, function.Variadic); err != nil {
		return nil, err
	}
	params := c.Types()
	params[0] = types.String
	return function.Fixed(types.String, function.Traits{SeesNulls: true}, func() function.Kernel {
		p := &printer{upper: chars.Upper()}
		for _, t := range params {
			p.formatters = append(p.formatters, javaFormatter(t, c.Env))
		}
		return chars.Builder(p.row).Kernel
	}, 1, params...)(c)
}

// javaFormatter writes a value as %s does. Spark hands Java its inner form, so a date is a number of days.
func javaFormatter(t types.Type, env *function.Env) cast.Formatter {
	switch {
	case t.Kind() == types.DecimalKind:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return number.AppendBigDecimal(buf, v.Decimal(i), t.Scale())
		}
	case vector.LayoutOf(t).IsInteger():
		return func(buf []byte, v *vector.Vector, i int) []byte { return strconv.AppendInt(buf, v.Int64(i), 10) }
	default:
		return cast.NewFormatter(t, env)
	}
}

// printer keeps the last format that it parsed.
type printer struct {
	format     string
	directives []directive
	formatters []cast.Formatter // by argument
	upper      *chars.Caser
	field      []byte
	digits     digits
}

func (p *printer) row(buf []byte, f *function.Frame, i int) ([]byte, error) {
	if f.Args[0].IsNull(i) {
		return nil, function.ErrNull
	}
	if format := f.Args[0].Text(i); format != p.format {
		format = strings.Clone(format)
		directives, err := parseFormat(format, len(f.Args)-1)
		if err != nil {
			return nil, err
		}
		p.format, p.directives = format, directives
	}
	for k := range p.directives {
		d := &p.directives[k]
		if err := chars.CheckSize(int64(len(buf))); err != nil {
			return nil, err
		}
		field := d.text
		if d.arg > 0 {
			var err error
			if p.field, err = p.convert(p.field[:0], d, f.Args[d.arg], i); err != nil {
				return nil, err
			}
			field = chars.View(p.field)
		}
		buf = p.justify(buf, d, field)
	}
	return buf, nil
}

func (p *printer) justify(buf []byte, d *directive, field string) []byte {
	spaces := 0
	if d.width > 0 {
		spaces = d.width - chars.CountUTF16(field)
	}
	if !d.has('-') {
		buf, spaces = appendFill(buf, ' ', spaces), 0
	}
	if d.upper {
		buf = p.upper.Append(buf, field)
	} else {
		buf = append(buf, field...)
	}
	return appendFill(buf, ' ', spaces)
}

func appendFill(buf []byte, b byte, n int) []byte {
	for range n {
		buf = append(buf, b)
	}
	return buf
}

func (p *printer) convert(buf []byte, d *directive, v *vector.Vector, i int) ([]byte, error) {
	isDecimal := v.Type().Kind() == types.DecimalKind
	isInteger := v.Layout().IsInteger() && !isDecimal
	switch {
	case d.verb == 'b':
		buf = strconv.AppendBool(buf, !v.IsNull(i) && (v.Type() != types.Boolean || vector.Values[bool](v)[i]))
	case v.IsNull(i):
		buf = append(buf, "null"...)
	case d.verb == 's':
		buf = p.formatters[d.arg](buf, v, i)
	case d.verb == 'c' && isInteger && v.Layout() != vector.Int64Layout && utf8.ValidRune(rune(v.Int64(i))):
		return utf8.AppendRune(buf, rune(v.Int64(i))), nil
	case d.verb == 'd' && isInteger:
		return d.appendNumber(buf, p.digits.setInteger(v.Int64(i))), nil
	case (d.verb == 'x' || d.verb == 'o') && isInteger:
		return d.appendUnsigned(buf, uint64(v.Int64(i))&(1<<(8*v.Layout().Width())-1)), nil
	case strings.IndexByte("efg", d.verb) >= 0 && isDecimal:
		return d.appendNumber(buf, p.digits.setDecimal(v.Decimal(i), v.Type().Scale())), nil
	case strings.IndexByte("efg", d.verb) >= 0 && v.Type() == types.Double:
		return d.appendFloat(buf, vector.Values[float64](v)[i], &p.digits), nil
	case strings.IndexByte("efg", d.verb) >= 0 && v.Type() == types.Float:
		return d.appendFloat(buf, float64(vector.Values[float32](v)[i]), &p.digits), nil
	default:
		return nil, sqlerr.InvalidFormat.New("`%s` cannot format value %d, which is %s", d.text, d.arg, v.Type())
	}
	if d.precision >= 0 {
		buf = buf[:chars.SkipUTF16(chars.View(buf), d.precision)]
	}
	return buf, nil
}
