// Package plan defines logical plans: immutable trees of relational operators over typed
// expressions. Package analyzer builds them, optimizer rewrites them, and physical turns them into stages.
package plan

import (
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Node is a relational operator. Nodes are pointers, and never change once they are built.
type Node interface {
	// Output returns the node's columns, in order. The slice is not to be changed.
	Output() []Column
}

// Scan reads a table.
type Scan struct {
	Name    string // for display
	Table   catalog.Table
	Columns []Column
	// Ordinals has each column's position in the table's schema.
	Ordinals []int
	// Parts is as in [catalog.ReadOptions].
	Parts types.Schema
}

// Values is constant rows. With one row and no columns, it is the input of a SELECT without FROM.
type Values struct {
	Columns []Column
	Rows    int
	Data    []*vector.Vector // flat, one for each column
}

// Filter keeps the rows for which Condition is true. A term of a conjunction guards the later
// ones: a term that can fail must not see a row that an earlier term, or a lower Filter, rejects.
type Filter struct {
	Input     Node
	Condition *Expr
}

// Project computes its output from each input row.
type Project struct {
	Input Node
	Items []Named
}

// Aggregate gives one row for each distinct value of Keys, or exactly one row if there are no keys.
// Its output is the keys and then the calls. DISTINCT is an Aggregate with no calls.
type Aggregate struct {
	Input Node
	Keys  []Named
	Calls []AggregateCall
}

// AggregateCall is a call of an aggregate function, or in a [Window] also of a window function.
type AggregateCall struct {
	Column   Column
	Name     string
	Args     []*Expr // of the parameter types; none for count(*)
	Distinct bool
	Filter   *Expr // or nil
	function.Modifiers
}

// Expand gives, for each input row, one row for each of Rows. It serves grouping sets and UNPIVOT.
type Expand struct {
	Input   Node
	Columns []Column
	Rows    [][]*Expr
}

// Generate joins each input row with the elements of Array, an array of structs. Its output is the
// input's and then Columns, the struct's fields. If Outer, a row with no elements is kept, with NULLs.
type Generate struct {
	Input   Node
	Array   *Expr
	Columns []Column
	Outer   bool
}

// SortKey is one key of an ordering.
type SortKey struct {
	Expr *Expr
	vector.Order
}

// Sort orders its input. Filter, Project, Generate and Limit keep the order of theirs.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// NoLimit is the Count of a [Limit] that only skips.
const NoLimit = -1

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// Union is the rows of all its inputs, whose outputs match Columns by position and type.
type Union struct {
	Inputs  []Node
	Columns []Column
}

// SharedID identifies a subplan that [Shared] nodes read.
type SharedID int32

// With computes Definition once, for the [Shared] nodes in Body. Its output is Body's.
type With struct {
	ID               SharedID
	Name             string
	Definition, Body Node
}

// Shared reads the definition of an enclosing [With], or the previous round of an enclosing [Recursive].
type Shared struct {
	ID      SharedID
	Name    string
	Columns []Column
	// Sources has, for each column, the ID that it has in the output of the definition or the Recursive.
	Sources []ColumnID
}

// Recursive gives the rows of Anchor, and then those of Step over each round's rows until a round has
// none. Both match Columns by position and type. More than MaxLevel rounds are an error.
type Recursive struct {
	ID           SharedID
	Name         string
	Anchor, Step Node
	Columns      []Column
	MaxLevel     int
}

// Output implements [Node].
func (n *Scan) Output() []Column { return n.Columns }

// Output implements [Node].
func (n *Values) Output() []Column { return n.Columns }

// Output implements [Node].
func (n *Filter) Output() []Column { return n.Input.Output() }

// Output implements [Node].
func (n *Project) Output() []Column { return namedColumns(n.Items) }

// Output implements [Node].
func (n *Aggregate) Output() []Column {
	columns := namedColumns(n.Keys)
	for _, call := range n.Calls {
		columns = append(columns, call.Column)
	}
	return columns
}

// Output implements [Node].
func (n *Expand) Output() []Column { return n.Columns }

// Output implements [Node].
func (n *Generate) Output() []Column { return slices.Concat(n.Input.Output(), n.Columns) }

// Output implements [Node].
func (n *Sort) Output() []Column { return n.Input.Output() }

// Output implements [Node].
func (n *Limit) Output() []Column { return n.Input.Output() }

// Output implements [Node].
func (n *Union) Output() []Column { return n.Columns }

// Output implements [Node].
func (n *With) Output() []Column { return n.Body.Output() }

// Output implements [Node].
func (n *Shared) Output() []Column { return n.Columns }

// Output implements [Node].
func (n *Recursive) Output() []Column { return n.Columns }

func namedColumns(items []Named) []Column {
	columns := make([]Column, len(items))
	for i, item := range items {
		columns[i] = item.Column
	}
	return columns
}
