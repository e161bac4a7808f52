package catalog

import "github.com/glintsql/glint/sql/vector"

// Op is the test that a predicate makes.
type Op uint8

// The tests. Only IsNull holds for a NULL.
const (
	In Op = iota // equal to one of the values
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNull
	IsNotNull
)

// Predicate is a simple condition that every row of a scan's result meets.
type Predicate struct {
	Column int // a position in the table's schema
	Op     Op
	// Values is flat, has the column's type and holds no NULL. It has one row for an inequality, any
	// number for In, and is nil for the NULL tests.
	Values *vector.Vector
}

// MayHold reports whether p can hold for any of the rows that stats describes exactly.
func (p Predicate) MayHold(stats ColumnStats, rows int64) bool {
	if p.Op == IsNull {
		return stats.Nulls != 0
	}
	if stats.Nulls == rows {
		return false
	}
	// above and below report whether all rows lie on that side of value i; a slack of -1 counts a tie.
	above := func(i, slack int) bool { return stats.Min != nil && vector.Compare(stats.Min, 0, p.Values, i) > slack }
	below := func(i, slack int) bool { return stats.Max != nil && vector.Compare(p.Values, i, stats.Max, 0) > slack }
	switch p.Op {
	case Less:
		return !above(0, -1)
	case LessOrEqual:
		return !above(0, 0)
	case Greater:
		return !below(0, -1)
	case GreaterOrEqual:
		return !below(0, 0)
	case In:
		for i := range p.Values.Len() {
			if !above(i, 0) && !below(i, 0) {
				return true
			}
		}
		return false
	default:
		return true
	}
}
