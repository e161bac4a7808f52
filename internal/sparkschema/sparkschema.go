// Package sparkschema spells types in Spark's JSON, which Parquet footers and Delta logs hold.
package sparkschema

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Type is a type as Spark spells it: a primitive's name, or an object.
type Type struct {
	Name              string  `json:"type"`
	Fields            []Field `json:"fields,omitzero"`
	Element           *Type   `json:"elementType,omitempty"`
	ContainsNull      *bool   `json:"containsNull,omitempty"`
	Key               *Type   `json:"keyType,omitempty"`
	Value             *Type   `json:"valueType,omitempty"`
	ValueContainsNull *bool   `json:"valueContainsNull,omitempty"`
}

// Field is a member of a struct.
type Field struct {
	Name     string                     `json:"name"`
	Type     Type                       `json:"type"`
	Nullable bool                       `json:"nullable"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// typeObject is a Type without its methods.
type typeObject Type

// MarshalJSON implements [json.Marshaler].
func (d Type) MarshalJSON() ([]byte, error) {
	if d.Fields == nil && d.Element == nil && d.Key == nil {
		return json.Marshal(d.Name)
	}
	return json.Marshal(typeObject(d))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Type) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &d.Name)
	}
	return json.Unmarshal(data, (*typeObject)(d))
}

// primitiveNames has the types whose names in JSON are not their names in SQL.
var primitiveNames = map[types.Type]string{
	types.TinyInt: "byte", types.SmallInt: "short", types.Int: "integer", types.BigInt: "long",
}

// primitives finds every type without parts by its name in JSON, decimals aside.
var primitives = func() map[string]types.Type {
	all := map[string]types.Type{}
	for _, t := range []types.Type{
		types.Null, types.Boolean, types.Float, types.Double, types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ,
	} {
		all[t.String()] = t
	}
	for t, name := range primitiveNames {
		all[name] = t
	}
	for first := types.Year; first <= types.Second; first++ {
		for last := first; last <= types.Second && (first <= types.Month) == (last <= types.Month); last++ {
			all[types.Interval(first, last).String()] = types.Interval(first, last)
		}
	}
	return all
}()

// Spell returns t as Spark spells it, with every part nullable.
func Spell(t types.Type) Type {
	switch t.Kind() {
	case types.ArrayKind:
		return Type{Name: "array", Element: new(Spell(t.Elem())), ContainsNull: new(true)}
	case types.MapKind:
		return Type{Name: "map", Key: new(Spell(t.Key())), Value: new(Spell(t.Value())), ValueContainsNull: new(true)}
	case types.StructKind:
		d := Type{Name: "struct", Fields: []Field{}}
		for _, f := range t.Fields() {
			d.Fields = append(d.Fields, Field{f.Name, Spell(f.Type), true, map[string]json.RawMessage{}})
		}
		return d
	}
	if name, ok := primitiveNames[t]; ok {
		return Type{Name: name}
	}
	return Type{Name: t.String()}
}

// SQL reverses Spell.
func (d *Type) SQL() (types.Type, error) {
	switch {
	case d.Name == "array" && d.Element != nil:
		elem, err := d.Element.SQL()
		if err != nil {
			return elem, err
		}
		return types.Array(elem), nil
	case d.Name == "map" && d.Key != nil && d.Value != nil:
		entry, err := (&Type{Name: "struct", Fields: []Field{{Type: *d.Key}, {Type: *d.Value}}}).SQL()
		if err != nil {
			return entry, err
		}
		return types.Map(entry.Fields()[0].Type, entry.Fields()[1].Type), nil
	case d.Name == "struct":
		fields := make(types.Schema, len(d.Fields))
		for i, f := range d.Fields {
			t, err := f.Type.SQL()
			if err != nil {
				return t, err
			}
			fields[i] = types.Field{Name: f.Name, Type: t}
		}
		return types.Struct(fields...), nil
	}
	if t, ok := primitives[d.Name]; ok {
		return t, nil
	}
	var precision, scale int
	_, err := fmt.Sscanf(strings.ReplaceAll(d.Name, " ", ""), "decimal(%d,%d)", &precision, &scale)
	if err != nil || precision < 1 || precision > types.MaxPrecision || scale < 0 || scale > precision {
		return types.Type{}, sqlerr.UnsupportedDatatype.New("the stored type `%s` is not supported", d.Name)
	}
	return types.Decimal(precision, scale), nil
}
