package physical

import (
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Operator is a pointer to one of the types in this file.
type Operator interface {
	// describe returns the operator's line in EXPLAIN.
	describe(n *Node) string
}

// Sources.

// Scan reads a table and keeps the rows that pass Condition and the join filters.
type Scan struct {
	Name  string
	Table catalog.Table // nil after decoding, if there is a Descriptor
	// Descriptor or Pin stands for Table in an encoded plan.
	Descriptor *catalog.Descriptor
	Pin        int

	Columns     []plan.Column // those that are read; the output is some of them
	Ordinals    []int
	Parts       types.Schema // as in [catalog.ReadOptions]
	Condition   *plan.Expr   // or nil
	JoinFilters []JoinFilter
	// Cutoff, if set, drops the rows that come too late for a [TopN] above.
	Cutoff *Cutoff
	// ByBucket makes one split of each bucket of a [catalog.Bucketed] table.
	ByBucket bool
}

// JoinFilter drops the rows whose Column cannot equal a value of the given key of an [Index].
type JoinFilter struct {
	Column plan.ColumnID
	Stage  StageID
	Key    int
}

// Cutoff names a [TopN] by its node's ID, and its first key as a column of a scan.
type Cutoff struct {
	Node int
	SortKey
}

// Values gives constant rows.
type Values struct {
	Rows int
	Data []*vector.Vector
}

// Read gives the rows of a stage that ends in a [Collect], a [Shuffle] or a [Sort].
type Read struct {
	Stage StageID
	// Positions has the place of each output column in the stage's output.
	Positions []int
}

// Recursive gives the rows of stage Anchor, and then runs the Loop stages in order until the last
// of them gives no row. They read each round's rows from stage Work, which is never run itself.
type Recursive struct {
	Name         string
	Anchor, Work StageID
	Loop         []StageID
	MaxLevel     int
}

// Streaming operators.

// Filter keeps the rows for which Condition is true.
type Filter struct{ Condition *plan.Expr }

// Project computes its output once for each of Rows. With several it expands its input.
type Project struct{ Rows [][]*plan.Expr }

// Generate joins each row with the elements of an array of structs, whose fields end its output.
type Generate struct {
	Array plan.ColumnID
	Outer bool
}

// Union gives the rows of each input in turn. Their outputs match its own by position.
type Union struct{ Inputs int }

// Probe joins its input with the rows of a stage that ends in an [Index]. With no keys it is a nested loop.
type Probe struct {
	Kind plan.JoinKind
	// BuildLeft is set if the built side is the left one in Kind's terms.
	BuildLeft bool
	Stage     StageID
	Keys      []plan.ColumnID
	Residual  *plan.Expr // or nil
	// Mark and Test are as in [plan.Join]. If NullAware, the test is the equality of the only key.
	Mark      plan.ColumnID
	Test      *plan.Expr
	NullAware bool
}

// Aggregate gives its keys and then one column for each call. The partial step sees rows and gives
// states, perhaps several for a group. The final step merges them; a group lies within one split.
type Aggregate struct {
	Final bool
	// BySplit is set on a partial step that feeds the final one directly, and so must end each split by itself.
	BySplit bool
	Keys    []*plan.Expr
	Calls   []plan.AggregateCall
}

// Window adds the values of calls to its input. A partition lies within one split.
type Window struct {
	Partition []plan.ColumnID
	Order     []SortKey
	Calls     []plan.WindowCall
}

// TopN drops rows that cannot be among the first Count in the order of Keys.
type TopN struct {
	Keys  []SortKey
	Count int64
}

// SortKey is a column and its direction.
type SortKey struct {
	Column plan.ColumnID
	vector.Order
}

// Sinks. Their output is the columns of their input that they keep.

// Range is the rows that remain after skipping Offset and keeping Count, which may be [plan.NoLimit].
type Range struct{ Offset, Count int64 }

// End returns the position just past the range.
func (r Range) End() int64 {
	const unlimited = 1 << 62
	if r.Count == plan.NoLimit {
		return unlimited
	}
	return min(r.Offset, unlimited/2) + min(r.Count, unlimited/2)
}

var everything = Range{Count: plan.NoLimit}

// Result streams rows to the caller, in order.
type Result struct{ Columns int }

// Collect holds a range of its input's rows, in order, and stops its input once it has them.
type Collect struct{ Range }

// Shuffle holds rows so that those with equal keys are read in one split, in their input order.
// With no keys there is exactly one split.
type Shuffle struct{ Keys []plan.ColumnID }

// Sort holds a range of its input's rows in the order of Keys. Ties keep their input order.
type Sort struct {
	Keys []SortKey
	Range
}

// Index holds one side of a join, indexed by Keys.
type Index struct {
	Keys []plan.ColumnID
	// NullSafe has, for each key, whether NULL matches NULL.
	NullSafe []bool
	// Filtering has, for each key, whether a [JoinFilter] uses it.
	Filtering []bool
	// KeysOnly is set if probes ask only whether a key is present.
	KeysOnly bool
}

// Value holds the one value of a scalar subquery, for [plan.StageValue] expressions.
type Value struct{ Column plan.ColumnID }
