package jsonvalue

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
)

// Inference finds a type that fits all the values that it is shown. The zero value has seen none.
type Inference struct {
	Syntax             Syntax
	PrimitivesAsString bool
	PrefersDecimal     bool
	// DropNullFields leaves out the fields in which nothing but null, "" and empty arrays were seen.
	DropNullFields bool
	// Timestamps, if set, tells which strings are timestamps.
	Timestamps timeformat.Reader

	scanner Scanner
	root    shape
}

// shape is what has been seen in one place.
type shape struct {
	kind    types.Kind // InvalidKind until there is a value
	scalar  types.Type
	element *shape
	fields  map[string]*shape
}

// Add takes in the first value in text, or says how that is malformed.
func (in *Inference) Add(text string) error {
	in.scanner.Syntax = in.Syntax
	in.scanner.Reset(text)
	in.scanner.Next()
	in.add(&in.root)
	return in.scanner.Err()
}

func (in *Inference) add(sh *shape) {
	s := &in.scanner
	switch {
	case s.token == End, s.token == Null, s.token == String && s.text == "":
	case s.token == ArrayStart && sh.become(types.ArrayKind):
		for s.More() {
			in.add(sh.element)
		}
	case s.token == ObjectStart && sh.become(types.StructKind):
		for s.More() {
			field := sh.fields[s.Text()]
			if field == nil {
				field = &shape{}
				sh.fields[strings.Clone(s.Text())] = field
			}
			s.Next()
			in.add(field)
		}
	default:
		sh.widen(in.scalarType())
		s.Skip()
	}
}

// become reports whether the shape is, or can now be, of a nested kind.
func (sh *shape) become(kind types.Kind) bool {
	if sh.kind == types.InvalidKind {
		*sh = shape{kind: kind, element: &shape{}, fields: map[string]*shape{}}
	}
	return sh.kind == kind
}

func (sh *shape) widen(t types.Type) {
	switch old := sh.scalar; {
	case sh.kind == types.InvalidKind, old == t:
	case old.IsNumeric() && t.IsNumeric():
		scale := max(old.Scale(), t.Scale())
		if t, _ = types.Common(old, t); t.Scale() < scale {
			t = types.Double
		}
	default:
		t = types.String
	}
	*sh = shape{kind: t.Kind(), scalar: t}
}

func (in *Inference) scalarType() types.Type {
	switch s := &in.scanner; {
	case s.token == String:
		return in.stringType(s.Text())
	case in.PrimitivesAsString, s.token < String:
		return types.String
	case s.token == True, s.token == False:
		return types.Boolean
	case s.token == Float && !in.PrefersDecimal:
		return types.Double
	default:
		if _, fits := number.ParseInt[int64](s.text); fits {
			return types.BigInt
		}
		if t, ok := number.DecimalType(s.text); ok {
			return t
		}
		return types.Double
	}
}

func (in *Inference) stringType(text string) types.Type {
	if in.PrefersDecimal {
		if t, ok := number.DecimalType(text); ok {
			return t
		}
	}
	if in.Timestamps != nil {
		if _, ok := in.Timestamps(text); ok {
			return types.Timestamp
		}
	}
	return types.String
}

// Type returns the type of what has been seen, with fields in the order of their names. Objects with
// no fields are left out of others, and a place with no values is a string.
func (in *Inference) Type() types.Type {
	t, _ := in.typeOf(&in.root)
	return t
}

// typeOf also reports whether the type is worth a field.
func (in *Inference) typeOf(sh *shape) (types.Type, bool) {
	switch sh.kind {
	case types.InvalidKind:
		return types.String, !in.DropNullFields
	case types.ArrayKind:
		element, ok := in.typeOf(sh.element)
		return types.Array(element), ok
	case types.StructKind:
		var fields types.Schema
		for _, name := range slices.Sorted(maps.Keys(sh.fields)) {
			if t, ok := in.typeOf(sh.fields[name]); ok {
				fields = append(fields, types.Field{Name: name, Type: t})
			}
		}
		return types.Struct(fields...), len(fields) > 0
	default:
		return sh.scalar, true
	}
}
