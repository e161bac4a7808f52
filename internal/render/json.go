package render

import (
	"bytes"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

type jsonEncoder struct{ row *jsonValue }

// NewJSON returns an encoder of one JSON object a line. Numbers, booleans, NULL and nested values are
// JSON's own; any other value, and NaN and the infinities, are strings that hold the text of [Cells].
func NewJSON(c *plan.Context, schema types.Schema) (Encoder, error) {
	row, err := newJSONValue(c, types.Struct(schema...))
	return jsonEncoder{row}, err
}

func (e jsonEncoder) Batch(out []byte, batch *vector.Batch) ([]byte, error) {
	if err := e.row.loadParts(batch.Columns); err != nil {
		return out, err
	}
	for row := range batch.Rows {
		out = append(e.row.appendObject(out, row), '\n')
	}
	return out, nil
}

func (jsonEncoder) End(out []byte) []byte { return out }

// jsonValue writes the values of one column, or of one part of a nested column.
type jsonValue struct {
	kind types.Kind
	// text is set where values are written from their text, which bare allows outside quotes.
	text textFunc
	bare bool
	// parts are a struct's fields, an array's element, or a map's key and value.
	parts []*jsonValue
	names [][]byte // of a struct's fields, quoted

	loaded *vector.Vector // the current batch's text, or its nested values
}

func newJSONValue(c *plan.Context, t types.Type) (*jsonValue, error) {
	if !t.IsNested() {
		text, err := newTextFunc(c, t)
		return &jsonValue{text: text, bare: t.IsNumeric() || t == types.Boolean}, err
	}
	j, fields := &jsonValue{kind: t.Kind()}, t.Fields()
	if j.kind == types.MapKind {
		keys, err := newTextFunc(c, t.Key())
		if err != nil {
			return nil, err
		}
		j.parts, fields = []*jsonValue{{text: keys}}, t.Elem().Fields()[1:]
	}
	for _, f := range fields {
		part, err := newJSONValue(c, f.Type)
		if err != nil {
			return nil, err
		}
		j.parts, j.names = append(j.parts, part), append(j.names, appendString(nil, []byte(f.Name)))
	}
	return j, nil
}

func (j *jsonValue) load(v *vector.Vector) (err error) {
	j.loaded = v
	switch j.kind {
	case types.ArrayKind:
		return j.parts[0].load(v.Elements())
	case types.MapKind:
		return j.loadParts(v.Elements().Fields())
	case types.StructKind:
		return j.loadParts(v.Fields())
	default:
		j.loaded, err = j.text(v)
		return err
	}
}

func (j *jsonValue) loadParts(vectors []*vector.Vector) error {
	for i, part := range j.parts {
		if err := part.load(vectors[i]); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonValue) append(out []byte, row int) []byte {
	switch {
	case j.loaded.IsNull(row):
		return append(out, "null"...)
	case j.kind == types.ArrayKind:
		return append(j.appendEntries(append(out, '['), row), ']')
	case j.kind == types.MapKind:
		return append(j.appendEntries(append(out, '{'), row), '}')
	case j.kind == types.StructKind:
		return j.appendObject(out, row)
	}
	text := j.loaded.Bytes(row)
	if j.bare && string(text) != "NaN" && !bytes.HasSuffix(text, []byte("Infinity")) {
		return append(out, text...)
	}
	return appendString(out, text)
}

func (j *jsonValue) appendEntries(out []byte, row int) []byte {
	span := j.loaded.Spans()[row]
	for i := span.Start; i < span.End(); i++ {
		if i > span.Start {
			out = append(out, ',')
		}
		if out = j.parts[0].append(out, int(i)); j.kind == types.MapKind {
			out = j.parts[1].append(append(out, ':'), int(i))
		}
	}
	return out
}

func (j *jsonValue) appendObject(out []byte, row int) []byte {
	out = append(out, '{')
	for i, part := range j.parts {
		if i > 0 {
			out = append(out, ',')
		}
		out = part.append(append(append(out, j.names[i]...), ':'), row)
	}
	return append(out, '}')
}

func appendString(out, text []byte) []byte {
	if slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b == '"' || b == '\\' }) || !utf8.Valid(text) {
		quoted, _ := json.Marshal(string(text)) // a string always encodes
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}
