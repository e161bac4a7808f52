package plan

import "slices"

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join. A RIGHT JOIN is a LeftJoin with its sides exchanged.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	FullJoin
	SemiJoin   // the left rows that have a match
	AntiJoin   // the left rows that have none
	SingleJoin // a LeftJoin for which a second match is the error of a scalar subquery
	MarkJoin   // every left row once, with a column that says whether it has a match
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "full", "semi", "anti", "single", "mark"}[k]
}

// KeepsRight reports whether the join's output has the right side's columns.
func (k JoinKind) KeepsRight() bool { return k != SemiJoin && k != AntiJoin && k != MarkJoin }

// Side is a side of a join, or neither.
type Side uint8

// The sides.
const (
	NoSide Side = iota
	LeftSide
	RightSide
)

// Join pairs the rows of Left and Right for which Condition is true.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Condition   *Expr // nil matches every pair
	// Lateral is set if Right may read Left's columns. The optimizer removes that dependence.
	Lateral bool
	// Build is the side that a hint asks to hold in memory.
	Build Side

	// Mark is the added column of a MarkJoin. It is the three-valued OR of Test over the row's matches,
	// and so false if there are none. A nil Test is true.
	Mark Column
	Test *Expr
}

// Output implements [Node].
func (n *Join) Output() []Column { return slices.Clip(appendOutput(nil, n)) }

// appendOutput gathers the columns of a tree of joins in one slice, and not in one for each level.
func appendOutput(columns []Column, n Node) []Column {
	join, ok := n.(*Join)
	if !ok {
		return append(columns, n.Output()...)
	}
	switch columns = appendOutput(columns, join.Left); {
	case join.Kind.KeepsRight():
		return appendOutput(columns, join.Right)
	case join.Kind == MarkJoin:
		return append(columns, join.Mark)
	default:
		return columns
	}
}
