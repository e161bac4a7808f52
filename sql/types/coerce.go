package types

import "strings"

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
func Common(ts ...Type) (Type, bool) {
	common := Null
	for _, t := range ts {
		var ok bool
		if common, ok = commonOfTwo(common, t); !ok {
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
	default:
		return commonNested(a, b)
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

func commonNested(a, b Type) (Type, bool) {
	fields, others := a.Fields(), b.Fields()
	if len(fields) != len(others) {
		return Type{}, false
	}
	for i, other := range others {
		common, ok := commonOfTwo(fields[i].Type, other.Type)
		if !ok || !strings.EqualFold(fields[i].Name, other.Name) {
			return Type{}, false
		}
		fields[i].Type = common
	}
	return nested(a.kind, fields...), true
}
