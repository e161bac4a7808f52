package vector

import (
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
)

// A single value, such as a literal or a column's minimum, is a flat vector of one row.

// Of returns a vector of the values. T is the Go type of t's layout; decimals take either width.
func Of[T Fixed](t types.Type, values ...T) *Vector {
	v := New(t, len(values))
	if _, wide := any(values).([]decimal.Int128); wide {
		v.Widen()
	}
	copy(Values[T](v), values)
	v.Narrow()
	return v
}

// OfText returns a string or binary vector of the values.
func OfText(t types.Type, values ...string) *Vector {
	v := New(t, len(values))
	for i, s := range values {
		v.SetText(i, s)
	}
	return v
}

// Null returns one NULL of type t.
func Null(t types.Type) *Vector {
	v := New(t, 0)
	v.AppendNull()
	return v
}

// Row returns a copy of row i of v.
func (v *Vector) Row(i int) *Vector {
	row := New(v.typ, 0)
	row.AppendRow(v, i)
	return row
}
