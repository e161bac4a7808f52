package structured

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// csvSplitter cuts a record into fields as Spark does, which is not by RFC 4180: the escape is
// configurable, line breaks are plain characters, and a stray quote is kept.
type csvSplitter struct {
	*csvOptions
	fields []string
}

// split returns the fields, valid until the next call. One that is missing is the text of NULL.
func (s *csvSplitter) split(record string) []string {
	s.fields = s.fields[:0]
	for more := true; more; {
		var field string
		record = s.trim(record, s.trimLeading, false)
		if body, isQuoted := strings.CutPrefix(record, s.quote); isQuoted && s.quote != "" {
			if field, record, more = s.cutQuoted(body); field == "" {
				field = s.empty
			}
		} else {
			field, record, more = strings.Cut(record, s.separator)
			if field = s.trim(field, false, s.trimTrailing); field == "" {
				field = s.null
			}
		}
		s.fields = append(s.fields, field)
	}
	return s.fields
}

// cutQuoted takes a field from after its opening quote.
func (s *csvSplitter) cutQuoted(body string) (field, rest string, more bool) {
	var plain strings.Builder
	for body != "" {
		if after, isEscape := strings.CutPrefix(body, s.escape); isEscape && s.escape != "" &&
			(strings.HasPrefix(after, s.quote) || strings.HasPrefix(after, s.escape)) {
			body = after
		} else if after, isQuote := strings.CutPrefix(body, s.quote); isQuote {
			stray, rest, more := strings.Cut(after, s.separator)
			if s.trim(stray, true, false) != "" {
				return s.quote + plain.String() + s.quote + stray, rest, more
			}
			return plain.String(), rest, more
		}
		plain.WriteByte(body[0])
		body = body[1:]
	}
	return plain.String(), "", false
}

type csvDecoder struct {
	csvSplitter
	schema  types.Schema
	readers []fieldReader
	misfit  int // the first field of the last record that could not be read, or -1
}

// fieldReader sets row i of v from a field, and reports whether it fits. If not, the row is unspecified.
type fieldReader func(v *vector.Vector, i int, field string) bool

func newCSVDecoder(t types.Type, o *csvOptions) (*csvDecoder, error) {
	d := &csvDecoder{csvSplitter: csvSplitter{csvOptions: o}, schema: t.Fields()}
	for _, field := range d.schema {
		read, err := o.newFieldReader(field.Type)
		if err != nil {
			return nil, err
		}
		d.readers = append(d.readers, read)
	}
	return d, nil
}

func (d *csvDecoder) Decode(v *vector.Vector, i int, record string) bool {
	fields := d.split(record)
	d.misfit = -1
	for k, column := range v.Fields() {
		if k >= len(fields) || fields[k] == d.null {
			column.SetNull(i)
		} else if !d.readers[k](column, i, fields[k]) {
			if column.SetNull(i); d.misfit < 0 {
				d.misfit = k
			}
		}
	}
	return d.misfit < 0 && (len(fields) == len(d.schema) || record == "")
}

func (d *csvDecoder) Err() error {
	if d.misfit >= 0 {
		return fmt.Errorf("field %d cannot be read as %s", d.misfit+1, d.schema[d.misfit].Type)
	}
	return fmt.Errorf("there are %d fields, but the schema has %d", len(d.fields), len(d.schema))
}

func (o *csvOptions) newFieldReader(t types.Type) (fieldReader, error) {
	switch {
	case t == types.String, t == types.Binary:
		return func(v *vector.Vector, i int, field string) bool {
			v.SetText(i, field)
			return true
		}, nil
	case t == types.Boolean:
		return readBool, nil
	case t.IsIntegral():
		return readInteger, nil
	case t == types.Float:
		return floatReader(o, number.ParseFloat32), nil
	case t == types.Double:
		return floatReader(o, number.ParseFloat64), nil
	case t.Kind() == types.DecimalKind:
		return readDecimal, nil
	case t.IsNested(), t == types.Null, t == types.Calendar:
		return nil, sqlerr.UnsupportedDatatype.New("a CSV field cannot be read as %s", t)
	}
	parse, err := o.times.Reader(t)
	return func(v *vector.Vector, i int, field string) bool {
		x, ok := parse(field)
		v.SetInt64(i, x)
		return ok
	}, err
}

func readBool(v *vector.Vector, i int, field string) bool {
	x := strings.EqualFold(field, "true")
	vector.Values[bool](v)[i] = x
	return x || strings.EqualFold(field, "false")
}

func readInteger(v *vector.Vector, i int, field string) bool {
	x, err := strconv.ParseInt(field, 10, 8*v.Layout().Width())
	v.SetInt64(i, x)
	return err == nil
}

func floatReader[T float32 | float64](o *csvOptions, parse func(string) (T, bool)) fieldReader {
	return func(v *vector.Vector, i int, field string) (ok bool) {
		switch field {
		case o.nan:
			field = "NaN"
		case o.infinity:
			field = "Infinity"
		case o.minusInfinity:
			field = "-Infinity"
		}
		vector.Values[T](v)[i], ok = parse(field)
		// A cast takes more spellings of these than Java does.
		word := strings.TrimLeft(number.Trim(field), "+-")
		return ok && (word[0] <= '9' || word == "NaN" || word == "Infinity")
	}
}

func readDecimal(v *vector.Vector, i int, field string) bool {
	x, err := number.ParseDecimal(strings.ReplaceAll(field, ",", ""), v.Type().Precision(), v.Type().Scale())
	if err != nil || number.Trim(field) != field {
		return false
	}
	v.SetDecimal(i, x)
	return true
}

// newProbe returns a test of whether a field looks like a value of t.
func (o *csvOptions) newProbe(t types.Type) (func(field string) bool, error) {
	read, err := o.newFieldReader(t)
	scratch := vector.New(t, 1)
	return func(field string) bool {
		if t == types.Date && o.times.Date == "" && len(field) != len(time.DateOnly) {
			return false // a date is read from looser text, and from a timestamp's, than it is inferred from
		}
		return read(scratch, 0, field)
	}, err
}
