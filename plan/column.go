package plan

import "github.com/glintsql/glint/sql/types"

// ColumnID identifies a column within one query. Exactly one node defines it.
type ColumnID int32

// Column is a column of a node's output. Its name is for people; only the ID identifies it.
type Column struct {
	ID   ColumnID
	Name string
	Type types.Type
}

// Ref returns an expression that reads c.
func (c Column) Ref() *Expr { return &Expr{Kind: ColumnExpr, Type: c.Type, ID: c.ID, Name: c.Name} }

// Named is an expression and the column that holds its value. If the expression just reads a
// column, that may be the same one, passed through.
type Named struct {
	Column Column
	Expr   *Expr
}

// Pass returns the items that pass the columns through.
func Pass(columns []Column) []Named {
	items := make([]Named, len(columns))
	for i, c := range columns {
		items[i] = Named{c, c.Ref()}
	}
	return items
}

// IDs numbers the columns and shared subplans of one query, from one.
type IDs struct{ last ColumnID }

// Column returns a new column.
func (ids *IDs) Column(name string, t types.Type) Column {
	ids.last++
	return Column{ids.last, name, t}
}

// Shared returns a new number for a [With] or a [Recursive].
func (ids *IDs) Shared() SharedID {
	ids.last++
	return SharedID(ids.last)
}
