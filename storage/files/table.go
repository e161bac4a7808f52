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

// SplitBytes returns a size for the splits of a file that keeps several threads busy and makes the cost of each small.
func SplitBytes(fileSize int64) int64 { return min(max(fileSize/16, 128<<10), 4<<20) }
