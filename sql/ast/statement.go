package ast

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Statement is a [Query] or a command.
type Statement interface{ statement() }

// Name is the dotted name of the table, view or function that a command is about.
type Name struct {
	Pos   sqlerr.Pos
	Parts []string
}

// Option is one item of an OPTIONS list. The keys of a list are distinct.
type Option struct{ Key, Value string }

// Explain is EXPLAIN [Mode] Statement.
type Explain struct {
	Mode      ExplainMode
	Statement Statement
}

// ExplainMode is the word after EXPLAIN.
type ExplainMode uint8

// The modes of EXPLAIN.
const (
	ExplainSimple ExplainMode = iota
	ExplainExtended
	ExplainFormatted
	ExplainAnalyze
)

// DescribeQuery is DESCRIBE [QUERY] Query.
type DescribeQuery struct{ Query *Query }

// DescribeTable is DESCRIBE [TABLE] [EXTENDED] Name.
type DescribeTable struct {
	Name     Name
	Extended bool
}

// CreateView is CREATE [OR REPLACE] [[GLOBAL] TEMPORARY] VIEW [IF NOT EXISTS] Name [(Columns)] AS Query.
type CreateView struct {
	Name                 Name
	Scope                Scope
	Replace, IfNotExists bool
	// Columns and ColumnComments have the same length.
	Columns, ColumnComments []string
	Comment                 string
	Properties              []Option
	Query                   *Query
	Text                    string // the query as it was written
}

// Scope says who sees a view. The name of a temporary one has one part.
type Scope uint8

// The scopes: a session, an engine's sessions, and everyone who shares the catalog.
const (
	Temporary Scope = iota
	GlobalTemporary
	Lasting
)

// CreateViewUsing is CREATE [OR REPLACE] [GLOBAL] TEMPORARY VIEW Name [(Schema)] USING Format [OPTIONS (...)].
type CreateViewUsing struct {
	Name    Name
	Scope   Scope
	Replace bool
	Schema  types.Schema // nil if absent
	Format  string       // in lower case
	Options []Option
}

// DropView is DROP VIEW [IF EXISTS] Name.
type DropView struct {
	Name     Name
	IfExists bool
}

// ShowTables is SHOW TABLES [IN Namespace] [[LIKE] Pattern], or the same with VIEWS.
// A pattern is alternatives separated by |, in which * is any text. It is "*" if absent.
type ShowTables struct {
	Views     bool
	Namespace Name
	Pattern   string
}

// Set is SET Key = Value. SET TIME ZONE sets [TimeZoneKey].
type Set struct {
	Pos        sqlerr.Pos
	Key, Value string
}

// TimeZoneKey is the setting that holds the session's time zone.
const TimeZoneKey = "spark.sql.session.timeZone"

// ShowSettings is SET Key, or a bare SET if Key is empty. All marks SET -v.
type ShowSettings struct {
	Key string
	All bool
}

// Reset is RESET Key, or a bare RESET if Key is empty. SET TIME ZONE LOCAL resets [TimeZoneKey].
type Reset struct{ Key string }

// CreateFunction is CREATE [OR REPLACE] TEMPORARY FUNCTION. Name has one part.
// A scalar function has a Body, which is a [Subquery] if it returns a query; a table function has a Query.
type CreateFunction struct {
	Name    Name
	Replace bool
	Params  []FunctionParam
	Comment string

	Returns types.Type // the zero Type if it is to be inferred
	Body    Expr

	Columns types.Schema // of RETURNS TABLE; nil if they are to be inferred
	Query   *Query
}

// FunctionParam is a parameter of a function defined in SQL.
type FunctionParam struct {
	Name    string
	Type    types.Type
	Default Expr // nil if absent
}

// DropFunction is DROP TEMPORARY FUNCTION [IF EXISTS] Name.
type DropFunction struct {
	Name     Name
	IfExists bool
}

// ShowFunctions is SHOW [USER | SYSTEM | ALL] FUNCTIONS [[LIKE] Pattern], with a pattern as in [ShowTables].
type ShowFunctions struct {
	User, System bool // which functions to list
	Pattern      string
}

// DescribeFunction is DESCRIBE FUNCTION [EXTENDED] Name. The name may be an operator.
type DescribeFunction struct {
	Name     Name
	Extended bool
}

func (*Query) statement()            {}
func (*Explain) statement()          {}
func (*DescribeQuery) statement()    {}
func (*DescribeTable) statement()    {}
func (*CreateView) statement()       {}
func (*CreateViewUsing) statement()  {}
func (*DropView) statement()         {}
func (*ShowTables) statement()       {}
func (*Set) statement()              {}
func (*ShowSettings) statement()     {}
func (*Reset) statement()            {}
func (*CreateFunction) statement()   {}
func (*DropFunction) statement()     {}
func (*ShowFunctions) statement()    {}
func (*DescribeFunction) statement() {}

// String returns the name as SQL spells it.
func (n Name) String() string { return dotted(n.Parts) }
