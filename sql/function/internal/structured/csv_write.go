package structured

import (
	"fmt"
	"strings"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/cast"
	"github.com/glintsql/glint/sql/function/internal/chars"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func bindToCSV(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, 2); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	if t.Kind() != types.StructKind && t != types.Null {
		return nil, c.Mismatch("the value must be a struct")
	}
	o, err := readCSVOptions(c, 1, true)
	if err != nil {
		return nil, err
	}
	kernel, err := prepared(func() (function.Kernel, error) {
		w := &csvWriter{csvOptions: o}
		for _, field := range t.Fields() {
			format, err := o.newFormatter(field.Type, c.Env)
			if err != nil {
				return nil, err
			}
			w.formatters = append(w.formatters, format)
		}
		return chars.Builder(w.record).Kernel, nil
	})
	if err != nil {
		return nil, err
	}
	return function.Fixed(types.String, total, kernel, 1, t, optionsType)(c)
}

func (o *csvOptions) newFormatter(t types.Type, env *function.Env) (cast.Formatter, error) {
	switch {
	case t.IsDatetime():
		write, err := o.times.Writer(t)
		return cast.Formatter(write), err
	case t == types.Binary:
		return func(buf []byte, v *vector.Vector, i int) []byte { return fmt.Appendf(buf, "[% X]", v.Bytes(i)) }, nil
	case t.Kind() == types.DecimalKind:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return number.AppendBigDecimal(buf, v.Decimal(i), t.Scale())
		}, nil
	default:
		return cast.NewFormatter(t, env), nil
	}
}

type csvWriter struct {
	*csvOptions
	formatters []cast.Formatter
	field      []byte
}

func (w *csvWriter) record(buf []byte, f *function.Frame, i int) ([]byte, error) {
	for k, column := range f.Args[0].Fields() {
		if k > 0 {
			buf = append(buf, w.separator...)
		}
		if column.IsNull(i) {
			buf = w.appendField(buf, w.null, k == 0)
			continue
		}
		w.field = w.formatters[k](w.field[:0], column, i)
		if field := w.trim(chars.View(w.field), w.trimLeading, w.trimTrailing); field != "" {
			buf = w.appendField(buf, field, k == 0)
		} else {
			buf = append(buf, w.empty...)
		}
	}
	if len(buf) == 0 {
		return nil, function.ErrNull
	}
	return buf, nil
}

func (w *csvWriter) appendField(buf []byte, field string, first bool) []byte {
	needsQuotes := w.quoteAll || strings.Contains(field, w.separator) || strings.ContainsAny(field, "\r\n") ||
		strings.HasPrefix(field, w.quote) || w.escapeQuotes && strings.Contains(field, w.quote) ||
		first && strings.HasPrefix(field, "#") // which would start a comment
	if !needsQuotes || w.quote == "" {
		return append(buf, field...)
	}
	return csvfield.AppendQuoted(buf, field, w.quote, w.escape)
}
