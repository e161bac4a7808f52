package structured

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/jsonvalue"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// These functions look into JSON text without a schema. Malformed text gives NULL.
var lookupFunctions = []function.Function{
	{
		Name: "get_json_object", Usage: "get_json_object(json, path)",
		Doc: "The value at a path, as text, or NULL. A path is $ and then steps: .name or ['name'] for a field, " +
			"[n] for an element, counting from 0, and [*] for all elements.",
		Examples: []function.Example{{SQL: `get_json_object('{"a": [{"b": "x"}]}', '$.a[0].b')`, Want: "x"}},
		Scalar:   function.Strict(2, function.Fixed(types.String, total, newGetObject, 2, types.String, types.String)),
	},
	{
		Name: "json_tuple", Usage: "json_tuple(json, name, ...)",
		Doc:      "One row with the named fields of a JSON object as text, in the columns c0, c1 and so on.",
		Examples: []function.Example{{SQL: `SELECT c1 FROM json_tuple('{"a": 1, "b": [2, 3]}', 'a', 'b')`, Want: "[2,3]"}},
		Scalar:   bindTuple, Generator: function.InnerGenerator,
	},
	{
		Name: "json_array_length", Usage: "json_array_length(json)", Doc: "The number of elements of a JSON array, or NULL for any other text.",
		Examples: []function.Example{{SQL: "json_array_length('[1, [2, 3]]')", Want: "2"}},
		Scalar:   function.Strict(1, function.Fixed(types.Int, total, function.Stateless(arrayLength), 1, types.String)),
	},
	{
		Name: "json_object_keys", Usage: "json_object_keys(json)", Doc: "The names in a JSON object, or NULL for any other text.",
		Examples: []function.Example{{SQL: `json_object_keys('{"a": 1, "b": {"c": 2}}')`, Want: "[a, b]"}},
		Scalar:   function.Strict(1, function.Fixed(types.Array(types.String), total, function.Stateless(objectKeys), 1, types.String)),
	},
}

func newScanner() *jsonvalue.Scanner {
	return &jsonvalue.Scanner{Syntax: jsonvalue.Syntax{SingleQuotes: true, ControlChars: true}}
}

// eachMember calls visit on each name or element of the object or array in text, for it to move to the
// member's last token. It returns ErrNull if the text is malformed or another kind of value.
func eachMember(s *jsonvalue.Scanner, text string, opening jsonvalue.Token, visit func()) error {
	if s.Reset(text); s.Next() != opening {
		return function.ErrNull
	}
	for s.More() {
		visit()
	}
	if s.Failed() {
		return function.ErrNull
	}
	return nil
}

func arrayLength(f *function.Frame) error {
	s := newScanner()
	return function.Fill(f, func(i int) (n int32, err error) {
		err = eachMember(s, f.Args[0].Text(i), jsonvalue.ArrayStart, func() {
			s.Skip()
			n++
		})
		return n, err
	})
}

func objectKeys(f *function.Frame) error {
	s := newScanner()
	return function.FillLists(f, func(names *vector.Vector, i int) error {
		return eachMember(s, f.Args[0].Text(i), jsonvalue.ObjectStart, func() {
			names.AppendText(s.Text())
			s.Next()
			s.Skip()
		})
	})
}

func newGetObject() function.Kernel {
	w, pathText := walker{Scanner: newScanner()}, ""
	path, valid := parsePath(pathText)
	return func(f *function.Frame) error {
		return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
			if text := f.Args[1].Text(i); text != pathText {
				pathText = strings.Clone(text)
				path, valid = parsePath(pathText)
			}
			w.Reset(f.Args[0].Text(i))
			if w.out = buf; !valid || !w.More() || !w.walk(path, raw) || w.Failed() {
				return w.out, function.ErrNull
			}
			return w.out, nil
		})
	}
}

func bindTuple(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, function.Variadic); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.Types(), func(t types.Type) bool { return t != types.String }) {
		return nil, c.Mismatch("all arguments must be strings")
	}
	columns := make(types.Schema, len(c.Args)-1)
	for k := range columns {
		columns[k] = types.Field{Name: "c" + strconv.Itoa(k), Type: types.String}
	}
	traits := function.Traits{SeesNulls: true, Total: true}
	return function.Fixed(types.Array(types.Struct(columns...)), traits, function.Stateless(tuple), 2, c.Types()...)(c)
}

func tuple(f *function.Frame) error {
	s, rows := newScanner(), f.Out.Elements()
	rows.Resize(f.Rows)
	var wanted []*vector.Vector
	var value []byte
	setNull := func(i int) {
		for _, column := range rows.Fields() {
			column.SetNull(i)
		}
	}
	return function.FillSpans(f, func(i int) (vector.Span, error) {
		setNull(i)
		err := eachMember(s, f.Args[0].Text(i), jsonvalue.ObjectStart, func() {
			wanted = wanted[:0]
			for k, name := range f.Args[1:] {
				if name.Text(i) == s.Text() && !name.IsNull(i) {
					wanted = append(wanted, rows.Fields()[k])
				}
			}
			if s.Next() == jsonvalue.Null || len(wanted) == 0 {
				s.Skip()
				return
			}
			value = s.AppendText(value[:0])
			for _, column := range wanted {
				column.SetBytes(i, value)
				column.MutableNulls()[i] = false
			}
		})
		if err != nil || f.Args[0].IsNull(i) {
			setNull(i)
		}
		return vector.Span{Start: uint32(i), Len: 1}, nil
	})
}
