package ast

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Relation is anything that yields rows. Any relation may be the input of any other.
type Relation interface{ relation() }

// Query is a relation with the clauses that may surround it. It is also a [Statement].
// "TABLE t" and "FROM t" are "SELECT * FROM t", and CLUSTER BY is DISTRIBUTE BY with SORT BY.
type Query struct {
	Pos       sqlerr.Pos
	With      []CTE
	Recursive bool // WITH RECURSIVE
	// Body is a Select, a SetOp, a Values, an Aliased Values or, if it was in brackets, a Query.
	Body    Relation
	OrderBy []SortKey
	// OrderByAll marks ORDER BY ALL. OrderBy then has one key, the column "all", which gives the
	// direction, and which is the key itself if such a column exists.
	OrderByAll    bool
	DistributeBy  []Expr
	SortBy        []SortKey
	Limit, Offset Expr // nil if absent; LIMIT ALL is absent
}

// CTE is one definition of a WITH clause. The names in a clause are distinct.
type CTE struct {
	Pos     sqlerr.Pos
	Name    string
	Columns []string
	// MaxRecursion is n of MAX RECURSION LEVEL n, or zero.
	MaxRecursion int
	Query        *Query
}

// Select is one SELECT, up to and including its HAVING clause.
type Select struct {
	Pos      sqlerr.Pos
	Hints    []Hint
	Distinct bool
	Items    []Expr
	From     Relation // nil if absent
	Where    Expr
	GroupBy  *GroupBy // nil if absent
	Having   Expr
}

// Hint is one hint of a /*+ ... */ comment, such as BROADCAST(t).
type Hint struct {
	Pos  sqlerr.Pos
	Name string // in upper case
	Args []Expr
}

// GroupBy is a GROUP BY clause.
type GroupBy struct {
	// Keys holds every grouping expression in the order written, repeats included.
	Keys []Expr
	// Sets is nil for a plain GROUP BY. Otherwise it has every grouping set that ROLLUP, CUBE,
	// GROUPING SETS and their combinations stand for, each as indexes into Keys.
	Sets [][]int
	// All marks GROUP BY ALL. Keys then holds the column "all", which is the key if it exists.
	All bool
}

// SetOp combines two or more inputs, from left to right. Only a union has more than two.
type SetOp struct {
	Pos    sqlerr.Pos
	Kind   SetOpKind
	All    bool
	Inputs []Relation
}

// SetOpKind is a set operator.
type SetOpKind uint8

// The set operators. MINUS is Except.
const (
	Union SetOpKind = iota
	Intersect
	Except
)

// Values is an inline table. The rows may differ in length, which is for the analyzer to refuse.
type Values struct {
	Pos  sqlerr.Pos
	Rows [][]Expr
}

// Table names a table, a view, a CTE or, as in parquet.`path`, files.
type Table struct {
	Pos  sqlerr.Pos
	Name []string
	// NameExpr, if set, stands for Name: the table is IDENTIFIER(NameExpr).
	NameExpr Expr
	Options  []Option // from "t WITH (key = value)"
	AsOf     *AsOf    // or nil
}

// TableFunction is a call in FROM, such as range(10) or explode(a).
type TableFunction struct{ Call *Call }

// Analyzed is a leaf whose rows come from a plan that is already analyzed. DataFrames build on it.
type Analyzed struct{ Input Input }

// Input is the plan in an [Analyzed] leaf. The analyzer knows its concrete type.
type Input interface{ Schema() types.Schema }

// Aliased gives a relation a name and, if Columns is not empty, renames its columns.
// A subquery in FROM that has no alias is a bare [Query].
type Aliased struct {
	Pos     sqlerr.Pos
	Input   Relation
	Name    string
	Columns []string
}

// Join joins two relations. A comma is an Inner join with no condition.
// At most one of Natural, On and Using is set.
type Join struct {
	Pos         sqlerr.Pos
	Kind        JoinKind
	Left, Right Relation
	Lateral     bool // Right may refer to the columns of Left
	Natural     bool
	On          Expr
	Using       []string
}

// JoinKind is a type of join.
type JoinKind uint8

// The types of join.
const (
	InnerJoin JoinKind = iota
	CrossJoin
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// LateralView is "Input LATERAL VIEW [OUTER] Generator Name [AS Columns]".
type LateralView struct {
	Pos       sqlerr.Pos
	Input     Relation // nil in a SELECT without FROM
	Outer     bool
	Generator *Call
	Name      string
	Columns   []string
}

// Pivot is "Input PIVOT (Aggregates FOR Columns IN (Values))". An aggregate or a value may be an
// [Alias]. With several columns, each value is a call of struct.
type Pivot struct {
	Pos        sqlerr.Pos
	Input      Relation
	Aggregates []Expr
	Columns    []*Column
	Values     []Expr
}

// Unpivot is "Input UNPIVOT [INCLUDE NULLS] (ValueColumns FOR NameColumn IN (Groups))".
type Unpivot struct {
	Pos          sqlerr.Pos
	Input        Relation
	IncludeNulls bool
	ValueColumns []string
	NameColumn   string
	Groups       []UnpivotGroup
}

// UnpivotGroup is the input columns that make one output row of an [Unpivot].
type UnpivotGroup struct {
	Columns []*Column
	Alias   string // empty if absent
}

// Sample is TABLESAMPLE by percent or by bucket. By rows, it is a [Query] with a limit instead.
type Sample struct {
	Pos      sqlerr.Pos
	Input    Relation
	Fraction float64 // from 0 to 1
	Seed     *int64  // from REPEATABLE, or nil
}

func (*Query) relation()         {}
func (*Select) relation()        {}
func (*SetOp) relation()         {}
func (*Values) relation()        {}
func (*Table) relation()         {}
func (*TableFunction) relation() {}
func (*Analyzed) relation()      {}
func (*Aliased) relation()       {}
func (*Join) relation()          {}
func (*LateralView) relation()   {}
func (*Pivot) relation()         {}
func (*Unpivot) relation()       {}
func (*Sample) relation()        {}
