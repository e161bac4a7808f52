package types

import (
	"fmt"
	"strings"
)

var kindNames = [...]string{
	InvalidKind: "invalid", NullKind: "void", BooleanKind: "boolean",
	TinyIntKind: "tinyint", SmallIntKind: "smallint", IntKind: "int", BigIntKind: "bigint",
	DecimalKind: "decimal", FloatKind: "float", DoubleKind: "double",
	StringKind: "string", BinaryKind: "binary",
	DateKind: "date", TimestampKind: "timestamp", TimestampNTZKind: "timestamp_ntz",
	YearMonthKind: "year-month interval", DayTimeKind: "day-time interval", CalendarKind: "interval",
	ArrayKind: "array", MapKind: "map", StructKind: "struct",
}

func (k Kind) String() string { return kindNames[k] }

func (u Unit) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[u]
}

// String spells t as Spark's typeof does, such as "array<decimal(10,2)>".
func (t Type) String() string {
	switch t.kind {
	case DecimalKind:
		return fmt.Sprintf("decimal(%d,%d)", t.a, t.b)
	case YearMonthKind, DayTimeKind:
		if t.a == t.b {
			return fmt.Sprintf("interval %s", Unit(t.a))
		}
		return fmt.Sprintf("interval %s to %s", Unit(t.a), Unit(t.b))
	case ArrayKind:
		return fmt.Sprintf("array<%s>", t.Elem())
	case MapKind:
		return fmt.Sprintf("map<%s,%s>", t.Key(), t.Value())
	case StructKind:
		var fields []string
		for _, f := range t.Fields() {
			fields = append(fields, f.Name+":"+f.Type.String())
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return t.kind.String()
	}
}
