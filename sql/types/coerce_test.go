package types

import "testing"

func TestRulesForMeeting(t *testing.T) {
	record := func(name string, t Type) Type { return Struct(Field{Name: name, Type: t}) }
	var none Type
	for _, c := range []struct{ a, b, common, unparsed, compared Type }{
		{Null, Date, Date, Date, Date},
		{TinyInt, BigInt, BigInt, BigInt, BigInt},
		{Int, Float, Double, Double, Double},
		{Int, Decimal(4, 2), Decimal(12, 2), Decimal(12, 2), Decimal(12, 2)},
		{Decimal(38, 18), Decimal(30, 0), Decimal(38, 8), Decimal(38, 8), Decimal(38, 8)},
		{String, Int, BigInt, none, BigInt},
		{String, DayTime, none, none, none},
		{TimestampNTZ, Timestamp, Timestamp, Timestamp, Timestamp},
		{Boolean, Int, none, none, none},
		{Array(String), Array(Int), Array(BigInt), none, none},
		{Array(Decimal(2, 1)), Array(Int), Array(Decimal(11, 1)), Array(Decimal(11, 1)), none},
		{record("a", Int), record("b", Int), none, none, record("a", Int)},
		{record("a", Int), record("b", BigInt), none, none, none},
	} {
		check := func(rule string, want Type) func(Type, bool) {
			return func(got Type, ok bool) {
				if ok != (want != none) || ok && got != want {
					t.Errorf("%s(%s, %s) = %s, %v; want %s", rule, c.a, c.b, got, ok, want)
				}
			}
		}
		check("Common", c.common)(Common(c.a, c.b))
		check("CommonUnparsed", c.unparsed)(CommonUnparsed(c.b, c.a))
		check("Comparable", c.compared)(Comparable(c.a, c.b))
	}
}
