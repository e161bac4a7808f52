package files

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/vector"
)

// Unmeasured gives a table that knows nothing of its columns that half of [catalog.Measured].
type Unmeasured struct{}

// ColumnStats implements [catalog.Measured].
func (Unmeasured) ColumnStats(int) catalog.ColumnStats {
	return catalog.ColumnStats{Nulls: catalog.Unknown, Distinct: catalog.Unknown}
}

// Select answers [catalog.Reader.Column] from a whole column: it returns that if rows is nil, and
// otherwise makes view a selection of it.
func Select(view, whole *vector.Vector, rows []int32) *vector.Vector {
	if rows == nil {
		return whole
	}
	view.Select(whole, rows)
	return view
}
