// Package types defines SQL data types and schemas.
package types

import "unique"

// Kind is a type without its parameters.
type Kind uint8

// The kinds. The numeric ones are contiguous and ordered from narrow to wide.
const (
	InvalidKind Kind = iota // the zero Type
	NullKind
	BooleanKind
	TinyIntKind
	SmallIntKind
	IntKind
	BigIntKind
	DecimalKind
	FloatKind
	DoubleKind
	StringKind
	BinaryKind
	DateKind         // days since 1970-01-01
	TimestampKind    // microseconds since 1970-01-01 00:00 UTC
	TimestampNTZKind // microseconds since 1970-01-01 00:00 on a clock with no zone
	YearMonthKind    // an interval of months
	DayTimeKind      // an interval of microseconds
	CalendarKind     // an interval of months, days and microseconds
	ArrayKind
	MapKind
	StructKind
)

// Type is a SQL data type. Types are small values, and == compares them, nested ones included.
type Type struct {
	kind Kind
	a, b uint8 // a decimal's precision and scale, or an interval's first and last unit
	// members is interned, which is what makes == structural.
	members unique.Handle[member]
}

// member is one link in the list of a nested type's parts.
type member struct {
	name string
	typ  Type
	next unique.Handle[member]
}

// The types without parameters, and the widest interval of each family.
var (
	Null         = Type{kind: NullKind}
	Boolean      = Type{kind: BooleanKind}
	TinyInt      = Type{kind: TinyIntKind}
	SmallInt     = Type{kind: SmallIntKind}
	Int          = Type{kind: IntKind}
	BigInt       = Type{kind: BigIntKind}
	Float        = Type{kind: FloatKind}
	Double       = Type{kind: DoubleKind}
	String       = Type{kind: StringKind}
	Binary       = Type{kind: BinaryKind}
	Date         = Type{kind: DateKind}
	Timestamp    = Type{kind: TimestampKind}
	TimestampNTZ = Type{kind: TimestampNTZKind}
	Calendar     = Type{kind: CalendarKind}
	YearMonth    = Interval(Year, Month)
	DayTime      = Interval(Day, Second)
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Decimal returns decimal(precision, scale). It requires 0 <= scale <= precision <= MaxPrecision.
func Decimal(precision, scale int) Type {
	return Type{kind: DecimalKind, a: uint8(precision), b: uint8(scale)}
}

// Unit is a field of an interval type.
type Unit uint8

// The units, from the largest.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// Interval returns INTERVAL first TO last. Both units are of one family, and first <= last.
func Interval(first, last Unit) Type {
	kind := DayTimeKind
	if first <= Month {
		kind = YearMonthKind
	}
	return Type{kind: kind, a: uint8(first), b: uint8(last)}
}

// Array returns array<elem>.
func Array(elem Type) Type { return nested(ArrayKind, Field{Type: elem}) }

// Map returns map<key, value>.
func Map(key, value Type) Type {
	return nested(MapKind, Field{Type: Struct(Field{Name: "key", Type: key}, Field{Name: "value", Type: value})})
}

// Struct returns a struct of the fields.
func Struct(fields ...Field) Type { return nested(StructKind, fields...) }

func nested(kind Kind, fields ...Field) Type {
	t := Type{kind: kind}
	for i := len(fields) - 1; i >= 0; i-- {
		t.members = unique.Make(member{fields[i].Name, fields[i].Type, t.members})
	}
	return t
}

// Kind returns t without its parameters.
func (t Type) Kind() Kind { return t.kind }

// Precision returns a decimal's number of digits.
func (t Type) Precision() int { return int(t.a) }

// Scale returns a decimal's number of digits after the point.
func (t Type) Scale() int { return int(t.b) }

// Units returns the first and last unit of a year-month or day-time interval.
func (t Type) Units() (first, last Unit) { return Unit(t.a), Unit(t.b) }

// Elem returns an array's element type, or a map's entry type: struct<key, value>.
func (t Type) Elem() Type { return t.members.Value().typ }

// Key returns a map's key type.
func (t Type) Key() Type { return t.Elem().members.Value().typ }

// Value returns a map's value type.
func (t Type) Value() Type { return t.Elem().members.Value().next.Value().typ }

// Fields returns a struct's fields in a new slice. An array or a map has one: its Elem.
func (t Type) Fields() Schema {
	var fields Schema
	for h := t.members; h != (unique.Handle[member]{}); h = h.Value().next {
		fields = append(fields, Field{Name: h.Value().name, Type: h.Value().typ})
	}
	return fields
}

// IsIntegral reports whether t is one of the four integer types.
func (t Type) IsIntegral() bool { return TinyIntKind <= t.kind && t.kind <= BigIntKind }

// IsFloating reports whether t is float or double.
func (t Type) IsFloating() bool { return t.kind == FloatKind || t.kind == DoubleKind }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t Type) IsNumeric() bool { return TinyIntKind <= t.kind && t.kind <= DoubleKind }

// IsDatetime reports whether t is a date or either timestamp.
func (t Type) IsDatetime() bool { return DateKind <= t.kind && t.kind <= TimestampNTZKind }

// IsInterval reports whether t is any of the three interval kinds.
func (t Type) IsInterval() bool { return YearMonthKind <= t.kind && t.kind <= CalendarKind }

// IsNested reports whether t is an array, a map or a struct.
func (t Type) IsNested() bool { return t.kind >= ArrayKind }

// Contains reports whether t, or any type inside it, is of the kind.
func (t Type) Contains(kind Kind) bool {
	for _, f := range t.Fields() {
		if f.Type.Contains(kind) {
			return true
		}
	}
	return t.kind == kind
}

// IsOrderable reports whether values of t can be sorted.
func (t Type) IsOrderable() bool { return !t.Contains(MapKind) && !t.Contains(CalendarKind) }
