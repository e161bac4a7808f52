package jsonvalue

import (
	"cmp"
	"fmt"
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
	names   int
}

// shape is what has been seen in one place.
type shape struct {
	kind    types.Kind // InvalidKind until there is a value
	scalar  types.Type
	element *shape
	names   *nameSet
	fields  []*shape // by the numbers of their names, from firstName on
}

// Add takes in the first value in text, or says how that is malformed.
func (in *Inference) Add(text string) error {
	in.scanner.Syntax = in.Syntax
	in.scanner.Reset(text)
	in.scanner.Next()
	in.Observe(&in.scanner)
	return cmp.Or(in.scanner.Err(), in.Err())
}

// Observe takes in the value that starts at the current token of s, and moves to its last token.
func (in *Inference) Observe(s *Scanner) { in.add(s, &in.root) }

// Err says whether there have been too many names for a type.
func (in *Inference) Err() error {
	if in.names > MaxNames {
		return fmt.Errorf("the objects have more than %d different names", MaxNames)
	}
	return nil
}

func (in *Inference) add(s *Scanner, sh *shape) {
	switch {
	case s.token == End, s.token == Null, s.isEmptyString():
	case sh.kind == types.StringKind, in.names > MaxNames:
		s.Skip()
	case s.token == ArrayStart && sh.become(types.ArrayKind):
		for s.More() {
			in.add(s, sh.element)
		}
	case s.token == ObjectStart && sh.become(types.StructKind):
		for n := s.nextField(sh.names, noName); n != noName; n = s.nextField(sh.names, n) {
			in.add(s, in.field(sh, n))
		}
	case s.token == Integer && sh.kind == types.BigIntKind && len(s.text) <= shortInteger:
	case s.token >= Integer && s.token <= Float && sh.kind == types.DoubleKind:
	default:
		sh.widen(in.scalarType(s))
		s.Skip()
	}
}

// field returns the shape of the field whose name has a number.
func (in *Inference) field(sh *shape, n int) *shape {
	if n == otherName {
		return &shape{}
	}
	if n-firstName == len(sh.fields) {
		sh.fields, in.names = append(sh.fields, &shape{}), in.names+1
	}
	return sh.fields[n-firstName]
}

// Merge takes in all that another inference has seen.
func (in *Inference) Merge(other *Inference) {
	in.merge(&in.root, &other.root)
	in.names = max(in.names, other.names)
}

func (in *Inference) merge(sh, other *shape) {
	switch {
	case other.kind == types.InvalidKind:
	case other.kind == types.ArrayKind && sh.become(types.ArrayKind):
		in.merge(sh.element, other.element)
	case other.kind == types.StructKind && sh.become(types.StructKind):
		for k, field := range other.fields {
			in.merge(in.field(sh, sh.names.number(other.name(k))), field)
		}
	default:
		sh.widen(cmp.Or(other.scalar, types.String))
	}
}

// Names returns how many different names have been seen.
func (in *Inference) Names() int { return in.names }

func (sh *shape) name(field int) string { return sh.names.entries[firstName+field].name }

// become reports whether the shape is, or can now be, of a nested kind.
func (sh *shape) become(kind types.Kind) bool {
	if sh.kind == types.InvalidKind {
		*sh = shape{kind: kind, element: &shape{}, names: newNameSet()}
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

func (in *Inference) scalarType(s *Scanner) types.Type {
	switch {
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
		for k, field := range sh.fields {
			if t, ok := in.typeOf(field); ok {
				fields = append(fields, types.Field{Name: sh.name(k), Type: t})
			}
		}
		slices.SortFunc(fields, func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
		return types.Struct(fields...), len(fields) > 0
	default:
		return sh.scalar, true
	}
}
