// Package grammar has TiDB's parser give a query its shape: clauses, joins, set operations,
// subqueries and operators.
//
// MySQL's dialect misreads some Spark text in silence, so none of the user's text reaches TiDB.
// A [Draft] holds the query respelled, with each name, literal and Spark-only construct replaced
// by a numbered [Form]. Thus
//
//	SELECT a[i + 1] FROM t SEMI JOIN u ON p OR q
//
// has the select list `$2`(`$3` * `$4`), where form 2 is a subscript that awaits its index, and
// the join condition `$7`(`$8` OR `$9`), where form 7 is a semi join.
package grammar

import (
	"strconv"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Draft is a query in TiDB's grammar, and the side tables that turn it back into a syntax tree.
type Draft struct {
	text      []byte
	forms     []*Form
	operators []operator // in the order written
}

// Form is a piece of syntax tree that lacks the expressions and queries inside it, its parts.
// It is written as a call, with the parts as arguments. Which fields count depends on where it stands.
type Form struct {
	// Expr is the result where an operand stands, or the [ast.Alias] where a select item's alias does.
	Expr ast.Expr
	// Relation is the result of "SELECT form".
	Relation ast.Relation
	// Select, in the first item of "SELECT form, ... FROM ...", receives the other items and the
	// clauses. Without it, the result is the FROM clause.
	Select *ast.Select
	// Join, where a join's condition stands, makes the result from the two sides.
	Join func(left, right ast.Relation) ast.Relation

	parts     []part
	arguments int
}

// part delivers the next argument, as an expression or as a relation, or else runs a step that has none.
type part struct {
	expr     func(ast.Expr)
	relation func(ast.Relation)
	known    ast.Expr
	step     func()
}

// Write appends keywords or punctuation of TiDB's grammar.
func (d *Draft) Write(s string) { d.text = append(d.text, s...) }

// Open writes the name of a new form. Its parts and a call of [Draft.Close] follow.
func (d *Draft) Open() *Form {
	d.Write("`$")
	d.text = strconv.AppendInt(d.text, int64(len(d.forms)), 10)
	d.Write("`")
	f := &Form{}
	d.forms = append(d.forms, f)
	return f
}

// Close ends a form.
func (d *Draft) Close(f *Form) {
	if f.arguments > 0 {
		d.Write(")")
	}
}

// ExprPart announces that an expression is written next. Once parsed, it is passed to put.
func (d *Draft) ExprPart(f *Form, put func(ast.Expr)) { d.argument(f, part{expr: put}) }

// RelationPart announces that a query in brackets is written next. Once parsed, it is passed to put.
func (d *Draft) RelationPart(f *Form, put func(ast.Relation)) { d.argument(f, part{relation: put}) }

func (d *Draft) argument(f *Form, p part) {
	if f.arguments == 0 {
		d.Write("(")
	} else {
		d.Write(",")
	}
	f.arguments++
	f.parts = append(f.parts, p)
}

// KnownPart passes e to put, in its turn among the parts. It spares TiDB long lists of plain values.
func (f *Form) KnownPart(e ast.Expr, put func(ast.Expr)) {
	f.parts = append(f.parts, part{expr: put, known: e})
}

// Then runs step once the parts so far have been delivered.
func (f *Form) Then(step func()) { f.parts = append(f.parts, part{step: step}) }

// Rank is a level of Spark's operator precedence. The two dialects rank their operators differently,
// so its value is whichever of TiDB's operators stands on the same rung.
type Rank string

// The ranks, from the tightest. Sign and Not are prefixes; the others associate to the left.
const (
	Sign       Rank = " ~"
	Product    Rank = " ^ "
	Sum        Rank = " * "
	Shift      Rank = " + "
	BitAnd     Rank = " << "
	BitXor     Rank = " & "
	BitOr      Rank = " | "
	Comparison Rank = " = "
	Not        Rank = " NOT "
	And        Rank = " AND "
	Or         Rank = " OR "
)

// Builder makes the node for an operator at pos. A prefix operator has no left operand.
type Builder func(pos sqlerr.Pos, left, right ast.Expr) ast.Expr

type operator struct {
	pos   sqlerr.Pos
	build Builder
}

// Operator writes an operator of the given rank.
func (d *Draft) Operator(rank Rank, pos sqlerr.Pos, build Builder) {
	d.Write(string(rank))
	d.operators = append(d.operators, operator{pos, build})
}

// SetOperator writes UNION, INTERSECT or EXCEPT.
func (d *Draft) SetOperator(op *ast.SetOp) {
	d.Write([...]string{ast.Union: " UNION ", ast.Intersect: " INTERSECT ", ast.Except: " EXCEPT "}[op.Kind])
	if op.All {
		d.Write("ALL ")
	}
	d.operators = append(d.operators, operator{pos: op.Pos})
}
