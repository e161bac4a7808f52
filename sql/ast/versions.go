package ast

// AsOf is VERSION AS OF Value or TIMESTAMP AS OF Value, after a table's name.
type AsOf struct {
	ByTime bool
	Value  Expr
}

// Rewrite is DELETE FROM Table [WHERE ...], UPDATE Table SET ... [WHERE ...] or OPTIMIZE Table [WHERE ...].
type Rewrite struct {
	Verb  RewriteVerb
	Table *Table
	Alias string // or empty
	Set   []Assignment
	Where Expr // nil if absent
}

// RewriteVerb is the first word of a [Rewrite].
type RewriteVerb string

// The verbs.
const (
	Delete   RewriteVerb = "DELETE"
	Update   RewriteVerb = "UPDATE"
	Optimize RewriteVerb = "OPTIMIZE"
)

// Assignment is "Target = Value" in an UPDATE. The target is a column, or a field within one.
type Assignment struct {
	Target *Column
	Value  Expr
}

// Vacuum is VACUUM Table [RETAIN Hours HOURS] [DRY RUN].
type Vacuum struct {
	Table  *Table
	Hours  *float64 // nil if absent
	DryRun bool
}

// DescribeHistory is DESCRIBE HISTORY Table [LIMIT Limit].
type DescribeHistory struct {
	Table *Table
	Limit int64 // the largest int64 if absent
}

func (*Rewrite) statement()         {}
func (*Vacuum) statement()          {}
func (*DescribeHistory) statement() {}
