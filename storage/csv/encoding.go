package csv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// NewEncoding returns the encoding of files of a descriptor's schema. By default they have a header and
// follow RFC 4180, and NULL is nothing while the empty string is "".
func NewEncoding(d catalog.Descriptor) (files.Encoding, error) {
	o, err := parseOptions(d.Options, d.TimeZone)
	if err != nil {
		return files.Encoding{}, err
	}
	r := textfile.NewOptions("csv", d.Options, slices.Concat(readOptions, writeOptions), nil)
	o.times.Exact = true
	s := newWriteStyle(o, r, len(d.Schema))
	var header []byte
	for k, f := range d.Schema {
		if f.Type.IsNested() || f.Type == types.Binary || f.Type == types.Null || f.Type == types.Calendar {
			return files.Encoding{}, sqlerr.UnsupportedDataTypeForDatasource.New("CSV cannot hold column `%s` of type %s", f.Name, f.Type)
		}
		if o.header != no {
			header = append(s.appendText(header, f.Name), s.ends[k]...)
		}
	}
	return r.Output(".csv", header, func() (textfile.RowsAppender, error) {
		w := &rowWriter{writeStyle: s, fields: make([]fieldWriter, len(d.Schema))}
		for k, f := range d.Schema {
			var err error
			if w.fields[k], err = s.newFieldWriter(f.Type); err != nil {
				return nil, err
			}
		}
		return w.appendRows, nil
	})
}

// writeStyle is how values are written.
type writeStyle struct {
	*options
	quoting       *csvfield.Quoting
	quote, escape string
	quoteAll      bool
	// bareNumbers says that no number, boolean or standard date needs quotes.
	bareNumbers bool
	null, empty string
	ends        []string // what follows each field
}

func newWriteStyle(o *options, r *textfile.Options, columns int) *writeStyle {
	if o.quote == 0 || !r.Flag("escapeQuotes", true) {
		r.Err = cmp.Or(r.Err, sqlerr.UnsupportedFeature.New("writing CSV with an empty `quote` or without `escapeQuotes` is not supported"))
	}
	s := &writeStyle{options: o, quote: string(o.quote), escape: string(cmp.Or(o.escape, o.quote)), quoteAll: r.Flag("quoteAll", false)}
	separator := cmp.Or(o.separator, ",")
	special := separator
	if columns == 1 && o.separator == "" {
		special += ";\t|" // which a reader might take for the separator
	}
	s.quoting, s.ends = csvfield.NewQuoting(special, s.quote, s.escape), slices.Repeat([]string{separator}, columns)
	s.bareNumbers = !s.quoteAll && strings.Trim(separator+s.quote, ",;\t|\"'") == "" && o.comment == 0
	if s.empty = r.Text("emptyValue", s.quote+s.quote); o.null != "" {
		s.null = string(s.appendText(nil, o.null))
	}
	if columns > 0 {
		s.ends[columns-1] = r.Text("lineSep", "\n")
	}
	return s
}

// appendText also quotes a field that could pass for a comment, a byte-order mark or a blank line.
func (s *writeStyle) appendText(buf []byte, text string) []byte {
	if s.trimLeading {
		text = strings.TrimLeftFunc(text, isSpace)
	}
	if s.trimTrailing {
		text = strings.TrimRightFunc(text, isSpace)
	}
	if text == "" {
		return append(buf, s.empty...)
	}
	if first := text[0]; s.quoteAll || first == s.comment || first <= ' ' && number.Trim(text) == "" || first == 0xef && strings.HasPrefix(text, "\uFEFF") {
		return csvfield.AppendQuoted(buf, text, s.quote, s.escape)
	}
	return s.quoting.Append(buf, text)
}

func isSpace(r rune) bool { return r <= ' ' }

// fieldWriter appends row i, which is not NULL, of a flat vector.
type fieldWriter = func(buf []byte, v *vector.Vector, i int) []byte

func (s *writeStyle) newFieldWriter(t types.Type) (_ fieldWriter, err error) {
	var write fieldWriter
	isBare := s.bareNumbers
	switch {
	case t == types.String:
		return func(buf []byte, v *vector.Vector, i int) []byte { return s.appendText(buf, v.Text(i)) }, nil
	case t.IsNumeric(), t == types.Boolean:
		write = numberWriter(t)
	default:
		write, err = s.times.Writer(t)
		isBare = isBare && !t.IsInterval() && s.times.Date+s.times.Timestamp+s.times.TimestampNTZ == ""
	}
	if isBare {
		return write, err
	}
	var text []byte
	return func(buf []byte, v *vector.Vector, i int) []byte {
		text = write(text[:0], v, i)
		return s.appendText(buf, view(text))
	}, err
}

func numberWriter(t types.Type) fieldWriter {
	switch t.Kind() {
	case types.BooleanKind:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return strconv.AppendBool(buf, vector.Values[bool](v)[i])
		}
	case types.FloatKind:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return number.AppendFloat32(buf, vector.Values[float32](v)[i])
		}
	case types.DoubleKind:
		return func(buf []byte, v *vector.Vector, i int) []byte {
			return number.AppendFloat64(buf, vector.Values[float64](v)[i])
		}
	case types.DecimalKind:
		scale := t.Scale()
		return func(buf []byte, v *vector.Vector, i int) []byte { return v.Decimal(i).Append(buf, scale) }
	default:
		return func(buf []byte, v *vector.Vector, i int) []byte { return strconv.AppendInt(buf, v.Int64(i), 10) }
	}
}

type rowWriter struct {
	*writeStyle
	fields []fieldWriter
}

func (w *rowWriter) appendRows(buf []byte, columns []*vector.Vector, from, to int) ([]byte, error) {
	for i := from; i < to; i++ {
		for k, v := range columns {
			switch nulls := v.Nulls(); {
			case nulls == nil || !nulls[i]:
				buf = w.fields[k](buf, v, i)
			case len(columns) == 1 && w.null == "":
				return buf, sqlerr.InvalidOptions.New("a NULL in a CSV file of one column would be a blank line, which readers skip; " +
					"give it a spelling in the option `nullValue`")
			default:
				buf = append(buf, w.null...)
			}
			if end := w.ends[k]; len(end) == 1 {
				buf = append(buf, end[0])
			} else {
				buf = append(buf, end...)
			}
		}
	}
	return buf, nil
}
