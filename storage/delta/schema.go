package delta

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// dataType is a type as the log spells it: a primitive's name, or an object.
type dataType struct {
	Name              string    `json:"type"`
	Fields            []field   `json:"fields,omitzero"`
	Element           *dataType `json:"elementType,omitempty"`
	ContainsNull      *bool     `json:"containsNull,omitempty"`
	Key               *dataType `json:"keyType,omitempty"`
	Value             *dataType `json:"valueType,omitempty"`
	ValueContainsNull *bool     `json:"valueContainsNull,omitempty"`
}

type field struct {
	Name     string                     `json:"name"`
	Type     dataType                   `json:"type"`
	Nullable bool                       `json:"nullable"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// typeObject is a dataType without its methods.
type typeObject dataType

// MarshalJSON implements [json.Marshaler].
func (d dataType) MarshalJSON() ([]byte, error) {
	if d.Fields == nil && d.Element == nil && d.Key == nil {
		return json.Marshal(d.Name)
	}
	return json.Marshal(typeObject(d))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (d *dataType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &d.Name)
	}
	return json.Unmarshal(data, (*typeObject)(d))
}

// primitiveNames has the types whose names in the log are not their names in SQL.
var primitiveNames = map[types.Type]string{
	types.TinyInt: "byte", types.SmallInt: "short", types.Int: "integer", types.BigInt: "long",
}

// primitives finds every type without parts by its name in the log, decimals aside.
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

// spell returns t as the log spells it, with every part nullable.
func spell(t types.Type) dataType {
	switch t.Kind() {
	case types.ArrayKind:
		return dataType{Name: "array", Element: new(spell(t.Elem())), ContainsNull: new(true)}
	case types.MapKind:
		return dataType{Name: "map", Key: new(spell(t.Key())), Value: new(spell(t.Value())), ValueContainsNull: new(true)}
	case types.StructKind:
		d := dataType{Name: "struct", Fields: []field{}}
		for _, f := range t.Fields() {
			d.Fields = append(d.Fields, field{f.Name, spell(f.Type), true, map[string]json.RawMessage{}})
		}
		return d
	}
	if name, ok := primitiveNames[t]; ok {
		return dataType{Name: name}
	}
	return dataType{Name: t.String()}
}

// sqlType reverses spell.
func (d *dataType) sqlType() (types.Type, error) {
	switch {
	case d.Name == "array" && d.Element != nil:
		elem, err := d.Element.sqlType()
		if err != nil {
			return elem, err
		}
		return types.Array(elem), nil
	case d.Name == "map" && d.Key != nil && d.Value != nil:
		entry, err := (&dataType{Name: "struct", Fields: []field{{Type: *d.Key}, {Type: *d.Value}}}).sqlType()
		if err != nil {
			return entry, err
		}
		return types.Map(entry.Fields()[0].Type, entry.Fields()[1].Type), nil
	case d.Name == "struct":
		fields := make(types.Schema, len(d.Fields))
		for i, f := range d.Fields {
			t, err := f.Type.sqlType()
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
		return types.Type{}, sqlerr.UnsupportedDatatype.New("the Delta type `%s` is not supported", d.Name)
	}
	return types.Decimal(precision, scale), nil
}

// anyField reports whether test holds for a field at any depth.
func (d *dataType) anyField(test func(*field) bool) bool {
	return d != nil && (d.Element.anyField(test) || d.Key.anyField(test) || d.Value.anyField(test) ||
		slices.ContainsFunc(d.Fields, func(f field) bool { return test(&f) || f.Type.anyField(test) }))
}

// hasMetadata reports whether a field at any depth has a metadata key that starts with prefix.
func (d *dataType) hasMetadata(prefix string) bool {
	return d.anyField(func(f *field) bool {
		for key := range f.Metadata {
			if strings.HasPrefix(key, prefix) {
				return true
			}
		}
		return false
	})
}

// storedType returns t with its intervals, which Delta lacks, as the integers that count their months or microseconds.
func storedType(t types.Type) types.Type {
	switch t.Kind() {
	case types.YearMonthKind:
		return types.Int
	case types.DayTimeKind:
		return types.BigInt
	case types.ArrayKind:
		return types.Array(storedType(t.Elem()))
	case types.MapKind:
		return types.Map(storedType(t.Key()), storedType(t.Value()))
	case types.StructKind:
		fields := t.Fields()
		for i := range fields {
			fields[i].Type = storedType(fields[i].Type)
		}
		return types.Struct(fields...)
	default:
		return t
	}
}

// checkStorable refuses the types that no Delta table can hold.
func checkStorable(column string, t types.Type) error {
	fields := t.Fields
	switch {
	case t == types.Null, t == types.Calendar, t.Kind() == types.StructKind && len(fields()) == 0:
		return sqlerr.UnsupportedDataTypeForDatasource.New("a Delta table cannot hold the type %s of column `%s`", t, column)
	case !t.IsNested():
		return nil
	}
	for i, f := range fields() {
		if t.Kind() == types.StructKind && fields().Index(f.Name) != i {
			return sqlerr.ColumnAlreadyExists.New("column `%s` has two fields named `%s`", column, f.Name)
		}
		if err := checkStorable(column, f.Type); err != nil {
			return err
		}
	}
	return nil
}
