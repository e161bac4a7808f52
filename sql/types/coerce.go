package types

import (
	"slices"
	"strings"
)

// AsDecimal returns the smallest decimal type that holds every value of an integral or decimal type.
func AsDecimal(t Type) Type {
	switch t.kind {
	case TinyIntKind:
		return Decimal(3, 0)
	case SmallIntKind:
		return Decimal(5, 0)
	case IntKind:
		return Decimal(10, 0)
	case BigIntKind:
		return Decimal(20, 0)
	default:
		return t
	}
}

// Assignable reports whether a value of type from may be stored in a column of type to with no
// explicit cast. The cast itself may still fail for some values.
func Assignable(from, to Type) bool {
	switch {
	case from == to, from == Null:
		return true
	case from.IsNested():
		a, b := from.Fields(), to.Fields()
		if from.kind != to.kind || len(a) != len(b) {
			return false
		}
		for i := range a {
			if !Assignable(a[i].Type, b[i].Type) {
				return false
			}
		}
		return true
	default:
		return to == String || from.kind == to.kind ||
			from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
	}
}

// Coercible reports whether an argument of type from is implicitly cast to a parameter of type to.
func Coercible(from, to Type) bool {
	return Assignable(from, to) || from == String && !to.IsNested() && to != Null
}

// Common returns the type that values of all the given types are brought to when they meet, as in
// the branches of a CASE or a UNION. The common type of nothing is Null.
func Common(ts ...Type) (Type, bool) { return commonOfAll(ts, commonOfTwo) }

// CommonUnparsed is like Common, but no string meets another type, as in greatest and least.
func CommonUnparsed(ts ...Type) (Type, bool) { return commonOfAll(ts, commonUnparsed) }

// Comparable returns the type at which the two sides of a comparison meet. Nested types meet more
// strictly than in Common, except that the names of fields may differ where the types do not.
func Comparable(a, b Type) (Type, bool) {
	switch {
	case SameShape(a, b):
		return a, true
	case a.IsNested():
		return commonTight(a, b)
	default:
		return commonOfTwo(a, b)
	}
}

// SameShape reports whether a and b differ at most in the names of their fields.
func SameShape(a, b Type) bool {
	if a == b || !a.IsNested() || a.kind != b.kind {
		return a == b
	}
	return slices.EqualFunc(a.Fields(), b.Fields(), func(x, y Field) bool { return SameShape(x.Type, y.Type) })
}

// meet is a rule for the common type of two types.
type meet func(a, b Type) (Type, bool)

func commonUnparsed(a, b Type) (Type, bool) {
	switch {
	case a.IsNested() && a.kind == b.kind:
		return commonNested(a, b, commonUnparsed)
	case a != Null && b != Null && (a == String) != (b == String):
		return Type{}, false
	default:
		return commonOfTwo(a, b)
	}
}

// commonTight lets a decimal meet only an integer type that it holds already.
func commonTight(a, b Type) (Type, bool) {
	if a.IsNested() && a.kind == b.kind {
		return commonNested(a, b, commonTight)
	}
	common, ok := commonUnparsed(a, b)
	if a != b && a != Null && b != Null && (a.kind == DecimalKind || b.kind == DecimalKind) {
		ok = ok && (a.IsIntegral() && common == b || b.IsIntegral() && common == a)
	}
	return common, ok
}

func commonOfAll(ts []Type, rule meet) (Type, bool) {
	common := Null
	for _, t := range ts {
		var ok bool
		if common, ok = rule(common, t); !ok {
			return Type{}, false
		}
	}
	return common, true
}

func commonOfTwo(a, b Type) (Type, bool) {
	if a.kind > b.kind {
		a, b = b, a
	}
	switch {
	case a == b, a == Null:
		return b, true
	case a.IsNumeric() && b.IsNumeric():
		return commonNumeric(a, b), true
	case a.IsDatetime() && b.IsDatetime():
		if a == Timestamp {
			return a, true
		}
		return b, true
	case a == String:
		return b, !b.IsInterval() && !b.IsNested()
	case b == String && a.IsIntegral():
		return BigInt, true
	case b == String && a.IsNumeric():
		return Double, true
	case b == String:
		return a, true
	case a.kind != b.kind:
		return Type{}, false
	case a.IsInterval():
		return Interval(Unit(min(a.a, b.a)), Unit(max(a.b, b.b))), true
	case a.kind == MapKind && a.Key() != Null && b.Key() != Null && (a.Key() == String) != (b.Key() == String):
		return Type{}, false // keys are never parsed
	default:
		return commonNested(a, b, commonOfTwo)
	}
}

// commonNumeric requires a's kind to be no wider than b's.
func commonNumeric(a, b Type) Type {
	switch {
	case b.IsIntegral():
		return b
	case b.IsFloating():
		return Double
	}
	a = AsDecimal(a)
	whole := max(a.Precision()-a.Scale(), b.Precision()-b.Scale())
	scale := min(max(a.Scale(), b.Scale()), MaxPrecision-whole) // digits after the point give way
	return Decimal(whole+scale, scale)
}

func commonNested(a, b Type, rule meet) (Type, bool) {
	fields, others := a.Fields(), b.Fields()
	if len(fields) != len(others) {
		return Type{}, false
	}
	for i, other := range others {
		common, ok := rule(fields[i].Type, other.Type)
		if !ok || !strings.EqualFold(fields[i].Name, other.Name) {
			return Type{}, false
		}
		fields[i].Type = common
	}
	return nested(a.kind, fields...), true
}

// BoundedDecimal returns the type of an arithmetic result that would need the given digits. Past
// MaxPrecision, digits after the point give way to those before it, but six of them are kept.
func BoundedDecimal(precision, scale int) Type {
	const keptScale = 6
	if precision <= MaxPrecision {
		return Decimal(precision, scale)
	}
	return Decimal(MaxPrecision, max(MaxPrecision-(precision-scale), min(scale, keptScale)))
}
