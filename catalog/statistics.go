package catalog

import "github.com/glintsql/glint/sql/vector"

// Unknown stands for a count that is not known.
const Unknown = -1

// Measured is a table that knows something of its data, which helps the optimizer to order joins.
// These are estimates: no answer depends on them.
type Measured interface {
	// RowCount returns the number of rows, or Unknown.
	RowCount() int64
	// ColumnStats describes the column at a position in the schema.
	ColumnStats(column int) ColumnStats
}

// ColumnStats describes a column of a table, or of a part of one.
type ColumnStats struct {
	// Min and Max bound the values that are not NULL, in the order of vector.Compare. Each is one row of
	// the column's type, or nil if it is not known.
	Min, Max *vector.Vector
	// Nulls and Distinct count NULLs and different values, or are Unknown.
	Nulls, Distinct int64
}
