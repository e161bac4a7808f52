// Package vectortest makes random vectors for property tests, and shows their rows as text.
package vectortest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Types has an orderable type of each layout, and some nested ones.
var Types = []types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.Decimal(38, 2), types.String, types.Array(types.String),
	types.Struct(types.Field{Name: "a", Type: types.Int}, types.Field{Name: "b", Type: types.Array(types.Decimal(38, 0))}),
}

// Random returns rows of type t, flat or coded, drawn from about the given number of values, with
// or without NULLs and extremes.
func Random(r *rand.Rand, t types.Type, rows, values int) *vector.Vector {
	if rows == 0 || r.IntN(3) > 0 {
		return flat(r, t, rows, values)
	}
	dictionary, codes := flat(r, t, 1+r.IntN(2*rows), values), make([]int32, rows)
	for i := range codes {
		codes[i] = r.Int32N(int32(dictionary.Len()))
	}
	coded := &vector.Vector{}
	coded.Select(dictionary, codes)
	return coded
}

func flat(r *rand.Rand, t types.Type, rows, values int) *vector.Vector {
	v, nulls, extremes := vector.New(t, rows), r.IntN(2) == 0, r.IntN(4) == 0
	for i, field := range t.Fields() {
		if t.Kind() == types.StructKind {
			v.BorrowField(i, flat(r, field.Type, rows, values))
		} else {
			v.BorrowElements(flat(r, field.Type, rows+2, values))
		}
	}
	for i := range rows {
		x := int64(r.IntN(values) - values/2)
		if extremes && r.IntN(8) == 0 {
			x = []int64{math.MinInt64, math.MaxInt64, math.MaxInt32}[r.IntN(3)]
		}
		set(r, v, i, x)
		if nulls && r.IntN(5) == 0 {
			v.SetNull(i)
		}
	}
	return v
}

func set(r *rand.Rand, v *vector.Vector, i int, x int64) {
	float, special := map[int64]float64{1: math.NaN(), 2: math.Copysign(0, -1), 3: math.Inf(-1)}[x]
	if !special {
		float = float64(x)
	}
	switch v.Type().Kind() {
	case types.BooleanKind:
		vector.Values[bool](v)[i] = x%2 == 0
	case types.FloatKind:
		vector.Values[float32](v)[i] = float32(float)
	case types.DoubleKind:
		vector.Values[float64](v)[i] = float
	case types.DecimalKind:
		v.SetDecimal(i, decimal.Mul64(x, 1000))
	case types.StringKind, types.BinaryKind:
		v.SetText(i, strings.Repeat("a\x00", int(uint64(x)%9))+strings.TrimLeft(fmt.Sprint(x), "0"))
	case types.ArrayKind, types.MapKind:
		v.Spans()[i] = vector.Span{Start: r.Uint32N(uint32(v.Len())), Len: r.Uint32N(3)}
	case types.StructKind:
	default:
		v.SetInt64(i, x)
	}
}

// Row shows row i. Two rows of one type show alike if and only if SQL groups them together.
func Row(v *vector.Vector, i int) string {
	if v, i = v.Resolve(i); v.IsNull(i) {
		return "NULL"
	}
	var parts []string
	switch v.Layout() {
	case vector.BoolLayout:
		return fmt.Sprint(vector.Values[bool](v)[i])
	case vector.Float32Layout:
		return fmt.Sprint(vector.Values[float32](v)[i] + 0)
	case vector.Float64Layout:
		return fmt.Sprint(vector.Values[float64](v)[i] + 0)
	case vector.Int128Layout:
		return v.Decimal(i).Text(0)
	case vector.BytesLayout:
		return fmt.Sprintf("%q", v.Bytes(i))
	case vector.ListLayout:
		for k := v.Spans()[i].Start; k < v.Spans()[i].End(); k++ {
			parts = append(parts, Row(v.Elements(), int(k)))
		}
	case vector.StructLayout:
		return Tuple(v.Fields(), i)
	default:
		return fmt.Sprint(v.Int64(i))
	}
	return fmt.Sprint(parts)
}

// Tuple shows row i of several columns.
func Tuple(columns []*vector.Vector, i int) string {
	parts := make([]string, len(columns))
	for c, column := range columns {
		parts[c] = Row(column, i)
	}
	return fmt.Sprint(parts)
}

// Rows shows every row.
func Rows(v *vector.Vector) []string {
	rows := make([]string, v.Len())
	for i := range rows {
		rows[i] = Row(v, i)
	}
	return rows
}
