// Package ast is the syntax tree that SQL text and DataFrame calls both produce, and that the
// analyzer reads. It is small because the parser spells each construct in one way only: operators
// are calls, ROLLUP is a list of grouping sets, and a named window is written out where it is used.
//
// Trees are immutable once built, and may share subtrees. Names keep the case they were written in,
// except the names of called functions, which are in lower case.
package ast

import (
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Expr is an expression.
type Expr interface {
	// Position is where errors about the expression point. It is zero if there is no SQL text.
	Position() sqlerr.Pos
}

// Literal is a constant: the value of Text cast to Type.
//
//	NULL               types.Null, no text
//	TRUE               types.Boolean, "true"
//	-1Y, 1.50, 1e3     the number's type, and its sign and digits without the suffix, known to be in range
//	'a\n' 'b', X'1F'   types.String or types.Binary, and the decoded bytes
//	DATE '2024-2-9'    a date or timestamp type, and the unchecked text; a bad one is an INVALID_TYPED_LITERAL
//	INTERVAL 36 HOURS  the interval's type, and its fields in standard form, such as "36", "-1-2" or "1 02:03:04.5"
type Literal struct {
	Pos  sqlerr.Pos
	Type types.Type
	Text string
}

// Parameter is :name or, if Name is empty, the statement's Index-th question mark, counted from zero.
type Parameter struct {
	Pos   sqlerr.Pos
	Name  string
	Index int
}

// Column is a dotted name. Only the analyzer can tell which parts name a table, a column, a struct's
// field or a lambda's parameter. It may also be current_date or the like, written without brackets.
type Column struct {
	Pos   sqlerr.Pos
	Parts []string
}

// Identifier is IDENTIFIER(Name) for a name that is not a plain string: the column that the
// constant expression Name spells. With a plain string, the parser gives a [Column] instead.
type Identifier struct {
	Pos  sqlerr.Pos
	Name Expr
}

// Star is * or qualifier.*, without the columns and fields of its EXCEPT list.
type Star struct {
	Pos       sqlerr.Pos
	Qualifier []string
	Except    []*Column
	// Replace, from the pipe operator SET, gives the column that it names another value.
	Replace *Alias
}

// Alias names a select item, a struct's member or an aggregate of a pivot. There are several
// names only in the form "generator(...) AS (a, b)".
type Alias struct {
	Pos   sqlerr.Pos
	Expr  Expr
	Names []string
}

// Call applies a function. Operators and special forms are calls too:
//
//	a + b, and - * / % & | ^ << >> >>>       +(a, b) and so on
//	a DIV b                                  div(a, b)
//	a || b                                   concat(a, b)
//	-a, +a, ~a                               negative(a), positive(a), ~(a)
//	a = b, and < <= > >= <=>                 =(a, b) and so on; == is =
//	NOT a, !a                                not(a)
//	a <> b, a != b                           not(=(a, b)); every negated form is likewise not(...)
//	a IS [NOT] NULL, a IS [NOT] UNKNOWN      isnull(a), isnotnull(a)
//	a IS TRUE, a IS NOT DISTINCT FROM b      <=>(a, true), <=>(a, b)
//	a BETWEEN b AND c                        between(a, b, c)
//	a LIKE b [ESCAPE c], ILIKE               like(a, b[, c]), ilike(a, b[, c])
//	a LIKE ANY (b, c), LIKE ALL              a Logical of like calls
//	a RLIKE b, a REGEXP b                    rlike(a, b)
//	a COLLATE name                           collate(a, 'name')
//	(a, b AS x)                              struct(a, b AS x)
//	count(*)                                 count(1)
//	EXTRACT(f FROM a)                        extract('f', a)
//	SUBSTRING(a FROM b [FOR c])              substring(a, b[, c])
//	POSITION(a IN b)                         position(a, b)
//	OVERLAY(a PLACING b FROM c [FOR d])      overlay(a, b, c[, d])
//	TRIM([BOTH] [chars] FROM a)              trim([chars, ]a); LEADING is ltrim and TRAILING is rtrim
//	timestampadd(unit, n, a), dateadd, ...   timestampadd('UNIT', n, a)
//	timestampdiff(unit, a, b), datediff, ... timestampdiff('UNIT', a, b)
type Call struct {
	Pos  sqlerr.Pos
	Name string // in lower case; the parts of a qualified name are joined by dots
	// NameExpr, if set, stands for Name: the call is IDENTIFIER(NameExpr)(Args).
	NameExpr Expr
	Args     []Expr // may hold a Star, a Lambda or a NamedArg

	Distinct    bool
	WithinGroup []SortKey
	Filter      Expr
	Nulls       NullTreatment
	Over        *Window
}

// NullTreatment is a call's IGNORE NULLS or RESPECT NULLS.
type NullTreatment uint8

// The null treatments.
const (
	NullsUnstated NullTreatment = iota
	IgnoreNulls
	RespectNulls
)

// NamedArg is the argument "Name => Value".
type NamedArg struct {
	Pos   sqlerr.Pos
	Name  string
	Value Expr
}

// Lambda is "(Params) -> Body".
type Lambda struct {
	Pos    sqlerr.Pos
	Params []string
	Body   Expr
}

// Logical is two or more operands joined by AND, or by OR.
type Logical struct {
	Pos  sqlerr.Pos
	Or   bool
	Args []Expr
}

// Cast is CAST(Expr AS Type), Expr::Type or TRY_CAST(Expr AS Type).
type Cast struct {
	Pos  sqlerr.Pos
	Expr Expr
	Type types.Type
	Try  bool
}

// Case is CASE [Operand] WHEN ... THEN ... [ELSE Else] END.
type Case struct {
	Pos     sqlerr.Pos
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is a branch of a [Case]. Cond is a value to compare with if the Case has an operand.
type When struct{ Cond, Then Expr }

// In is "Value IN (List)".
type In struct {
	Pos   sqlerr.Pos
	Value Expr
	List  []Expr
}

// Subquery is a query used as a value.
type Subquery struct {
	Pos  sqlerr.Pos
	Kind SubqueryKind
	// Values is the left side of IN: one expression, or each member of "(a, b) IN (...)".
	Values []Expr
	Query  *Query
}

// SubqueryKind is the way in which a [Subquery] is used.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	InSubquery
)

// Subscript is Base[Index], on an array, a map or a struct.
type Subscript struct {
	Pos         sqlerr.Pos
	Base, Index Expr
}

// Field is Base.Name, where Base is not itself a dotted name.
type Field struct {
	Pos  sqlerr.Pos
	Base Expr
	Name string
}

// SortKey is an item of ORDER BY. NullsFirst is always settled: if unstated, it is !Descending.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Window is what follows OVER. The parser replaces a window's name with its definition.
type Window struct {
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame // nil if unstated
}

// Frame is "ROWS BETWEEN Start AND End", or the same with RANGE.
type Frame struct {
	Range      bool
	Start, End Bound
}

// Bound is one end of a [Frame]. Only Preceding and Following have an Offset.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// BoundKind says where a [Bound] lies.
type BoundKind uint8

// The kinds of bound, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Position implements [Expr].
func (e *Literal) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Parameter) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Column) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Identifier) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Star) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Alias) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Call) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *NamedArg) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Lambda) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Logical) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Cast) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Case) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *In) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Subquery) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Subscript) Position() sqlerr.Pos { return e.Pos }

// Position implements [Expr].
func (e *Field) Position() sqlerr.Pos { return e.Pos }
