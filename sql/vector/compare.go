package vector

import (
	"bytes"
	"cmp"
)

// Order is the direction of a sort key. The zero value is ascending with NULLs first.
type Order struct{ Descending, NullsLast bool }

// Compare orders row i of a and row j of b under o.
func (o Order) Compare(a *Vector, i int, b *Vector, j int) int {
	c, reversed := Compare(a, i, b, j), o.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = o.NullsLast
	}
	if reversed {
		return -c
	}
	return c
}

// Compare orders row i of a and row j of b, which have one type and are flat or coded. NULL equals
// NULL and comes first; NaN equals NaN and comes last; -0.0 equals 0.0. Nested values compare
// part by part.
func Compare(a *Vector, i int, b *Vector, j int) int {
	a, i = a.Resolve(i)
	b, j = b.Resolve(j)
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return compareBools(y, x)
	}
	if a.layout == Int128Layout || b.layout == Int128Layout {
		return a.Decimal(i).Cmp(b.Decimal(j))
	}
	switch a.layout {
	case BoolLayout:
		return compareBools(Values[bool](a)[i], Values[bool](b)[j])
	case Float32Layout:
		return CompareFloats(Values[float32](a)[i], Values[float32](b)[j])
	case Float64Layout:
		return CompareFloats(Values[float64](a)[i], Values[float64](b)[j])
	case CalendarLayout:
		x, y := Values[Calendar](a)[i], Values[Calendar](b)[j]
		return cmp.Or(cmp.Compare(x.Months, y.Months), cmp.Compare(x.Days, y.Days), cmp.Compare(x.Micros, y.Micros))
	case BytesLayout:
		return bytes.Compare(a.Bytes(i), b.Bytes(j))
	case ListLayout:
		return compareLists(a.Elements(), a.Spans()[i], b.Elements(), b.Spans()[j])
	case StructLayout:
		for f := range a.children {
			if c := Compare(a.children[f], i, b.children[f], j); c != 0 {
				return c
			}
		}
		return 0
	default:
		return cmp.Compare(a.Int64(i), b.Int64(j))
	}
}

// CompareFloats orders x and y as SQL does: NaN equals NaN and is greater than all else.
func CompareFloats[T float32 | float64](x, y T) int {
	return cmp.Compare(-y, -x) // cmp puts NaN first, so compare the mirror images
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case y:
		return -1
	default:
		return 1
	}
}

func compareLists(a *Vector, x Span, b *Vector, y Span) int {
	for k := range min(x.Len, y.Len) {
		if c := Compare(a, int(x.Start+k), b, int(y.Start+k)); c != 0 {
			return c
		}
	}
	return cmp.Compare(x.Len, y.Len)
}
