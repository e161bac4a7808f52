package jsonvalue

import (
	"fmt"

	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Decoder reads JSON values as one type, on one goroutine.
type Decoder struct {
	scanner Scanner
	typ     types.Type
	root    reader
	times   *timeformat.Options
	scratch []byte
	// misfit is the type that the first unfit value of the text should have had, and misfitAt where it starts.
	misfit   types.Type
	misfitAt int
	// See [ColumnDecoder].
	verbatim, emptyIsNull bool
}

// reader sets row i of v from the value that starts at the current token, and reports whether it did.
// It moves to the value's last token, or stays on its first and returns false.
type reader func(v *vector.Vector, i int) bool

// NewDecoder returns a decoder of t, whose maps have string keys. Its error is a faulty pattern.
func NewDecoder(t types.Type, syntax Syntax, times *timeformat.Options) (d *Decoder, err error) {
	d = &Decoder{scanner: Scanner{Syntax: syntax}, typ: t, times: times}
	if t.Kind() != types.ArrayKind || t.Elem().Kind() != types.StructKind {
		d.root, err = d.newReader(t)
		return d, err
	}
	element, err := d.newReader(t.Elem())
	list := d.listReader(ArrayStart, element)
	d.root = func(v *vector.Vector, i int) bool {
		if d.scanner.token != ObjectStart {
			return list(v, i)
		}
		row := grow(v.Elements()) // a lone object counts as an array of one
		v.Spans()[i] = vector.Span{Start: uint32(row), Len: 1}
		return element(v.Elements(), row)
	}
	return d, err
}

// Decode sets row i of v, which is in its own buffers, to the first value in text, or to NULL if the
// text is blank. It reports whether all went well. If not, the row has what could be read: a field
// that does not fit its type is NULL, and so is an array or map with such an element. Malformed text
// gives NULL.
func (d *Decoder) Decode(v *vector.Vector, i int, text string) bool {
	d.scanner.Reset(text)
	d.misfit = types.Type{}
	v.SetNull(i)
	switch d.scanner.Next() {
	case End:
	case Null:
		d.noteMisfit(d.typ)
	default:
		if d.read(d.root, v, i); d.scanner.Failed() {
			v.SetNull(i)
		}
	}
	return !d.scanner.Failed() && d.misfit == types.Type{}
}

// Err says what went wrong in the last Decode.
func (d *Decoder) Err() error {
	if d.scanner.Failed() || d.misfit == (types.Type{}) {
		return d.scanner.Err()
	}
	return fmt.Errorf("the value at byte %d cannot be read as %s", d.misfitAt+1, d.misfit)
}

func (d *Decoder) noteMisfit(t types.Type) {
	if d.misfit == (types.Type{}) {
		d.misfit, d.misfitAt = t, d.scanner.start
	}
}

// read is like calling r, but also takes null, and always moves to the value's last token.
func (d *Decoder) read(r reader, v *vector.Vector, i int) bool {
	isNull := d.scanner.token == Null || d.emptyIsNull && d.scanner.isEmptyString() && v.Type() != types.String
	if !isNull && !r(v, i) {
		d.noteMisfit(v.Type())
		d.scanner.Skip()
		return false
	}
	if isNull || v.Nulls() != nil {
		v.MutableNulls()[i] = isNull
	}
	return true
}

func (d *Decoder) newReader(t types.Type) (reader, error) {
	switch t.Kind() {
	case types.StructKind:
		return d.structReader(t.Fields())
	case types.ArrayKind:
		element, err := d.newReader(t.Elem())
		return d.listReader(ArrayStart, element), err
	case types.MapKind:
		value, err := d.newReader(t.Value())
		return d.listReader(ObjectStart, value), err
	default:
		return d.scalarReader(t)
	}
}

func (d *Decoder) structReader(fields types.Schema) (_ reader, err error) {
	readers, names := make([]reader, len(fields)), newNameSet(fields.Names()...)
	for k, field := range fields {
		if readers[k], err = d.newReader(field.Type); err != nil {
			return nil, err
		}
	}
	s := &d.scanner
	return func(v *vector.Vector, i int) bool {
		if s.token != ObjectStart {
			return false
		}
		for _, field := range v.Fields() {
			field.SetNull(i)
		}
		for n := s.nextField(names, noName); n != noName; n = s.nextField(names, n) {
			if k := n - firstName; uint(k) < uint(len(readers)) {
				d.read(readers[k], v.Fields()[k], i)
			} else {
				s.Skip()
			}
		}
		return true
	}, nil
}

// listReader reads an array, or an object as a map.
func (d *Decoder) listReader(opening Token, element reader) reader {
	s := &d.scanner
	return func(v *vector.Vector, i int) bool {
		if s.token != opening {
			return false
		}
		elements := v.Elements()
		start := elements.Len()
		for s.More() {
			values, row := elements, grow(elements)
			if opening == ObjectStart {
				elements.Fields()[0].SetText(row, s.Text())
				values = elements.Fields()[1]
				s.Next()
			}
			if !d.read(element, values, row) {
				s.Leave()
				elements.Resize(start)
				return false
			}
		}
		v.Spans()[i] = vector.Span{Start: uint32(start), Len: uint32(elements.Len() - start)}
		return true
	}
}

func (s *Scanner) isEmptyString() bool { return s.token == String && s.text == "" }

// grow adds a row and returns it.
func grow(v *vector.Vector) int {
	v.Resize(v.Len() + 1)
	return v.Len() - 1
}
