package structured

import (
	"fmt"
	"strings"
	"time"

	"github.com/glintsql/glint/internal/csvfield"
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
	readers []csvfield.Reader
	misfit  int // the first field of the last record that could not be read, or -1
}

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

func (o *csvOptions) newFieldReader(t types.Type) (csvfield.Reader, error) {
	return csvfield.NewReader(t, o.floats, &o.times)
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
