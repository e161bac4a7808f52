package ast

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/types"
)

// ColumnName returns the name that Spark gives a select item, such as "(a + 1)" or "count(1)".
// Spark names the analyzed item, so its names differ where they show default arguments, lambdas or
// the struct that a field belongs to.
func ColumnName(e Expr) string {
	switch e := e.(type) {
	case *Alias:
		return e.Names[0]
	case *Cast:
		if column, ok := e.Expr.(*Column); ok {
			return ColumnName(column)
		}
	}
	s := speller{asName: true}
	s.expr(e)
	return s.String()
}

// speller writes expressions with every operation in brackets.
type speller struct {
	strings.Builder
	// asName drops qualifiers, quotes and suffixes, as Spark's column names do.
	asName bool
	// subqueries collects those met, which the text only refers to.
	subqueries []*Query
}

func (s *speller) text(pieces ...string) {
	for _, piece := range pieces {
		s.WriteString(piece)
	}
}

// between writes e between two texts, or nothing if e is nil.
func (s *speller) between(before string, e Expr, after string) {
	if e != nil {
		s.text(before)
		s.expr(e)
		s.text(after)
	}
}

func (s *speller) list(before string, list []Expr, separator, after string) {
	s.text(before)
	for i, e := range list {
		if i > 0 {
			s.text(separator)
		}
		s.expr(e)
	}
	s.text(after)
}

func (s *speller) expr(e Expr) {
	switch e := e.(type) {
	case *Literal:
		s.literal(e)
	case *Parameter:
		s.parameter(e)
	case *Column:
		s.column(e)
	case *Identifier:
		s.between("IDENTIFIER(", e.Name, ")")
	case *Star:
		s.star(e)
	case *Alias:
		s.between("", e.Expr, " AS "+nameOrList(e.Names))
	case *Call:
		s.call(e)
	case *NamedArg:
		s.between(e.Name+" => ", e.Value, "")
	case *Lambda:
		s.lambda(e)
	case *Logical:
		s.logical(e)
	case *Cast:
		s.between(choose(e.Try, "TRY_CAST(", "CAST("), e.Expr, " AS "+strings.ToUpper(e.Type.String())+")")
	case *Case:
		s.caseExpr(e)
	case *In:
		s.between("(", e.Value, " IN ")
		s.list("(", e.List, ", ", "))")
	case *Subquery:
		s.subquery(e)
	case *Subscript:
		s.expr(e.Base)
		s.between("[", e.Index, "]")
	case *Field:
		s.between("", e.Base, "."+e.Name)
	default:
		s.text(fmt.Sprint(e))
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func nameOrList(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return nameList(names)
}

func nameList(names []string) string { return "(" + strings.Join(names, ", ") + ")" }

// dotted joins the parts of a name, and quotes those that would otherwise be misread.
func dotted(parts []string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		if quoted[i] = part; part == "" || strings.ContainsAny(part, ". `") {
			quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
		}
	}
	return strings.Join(quoted, ".")
}

var numberSuffixes = map[types.Type]string{
	types.TinyInt: "Y", types.SmallInt: "S", types.BigInt: "L", types.Float: "F", types.Double: "D",
}

func (s *speller) literal(l *Literal) {
	switch t, keywords := l.Type, strings.ToUpper(l.Type.String()); {
	case t == types.Null:
		s.text("NULL")
	case t == types.Binary:
		s.text(fmt.Sprintf("X'%X'", l.Text))
	case t == types.String && !s.asName:
		s.text(strconv.Quote(l.Text))
	case t.IsDatetime():
		s.text(keywords, " '", l.Text, "'")
	case t.IsInterval():
		s.text("INTERVAL '", l.Text, "'", strings.TrimPrefix(keywords, "INTERVAL"))
	case !s.asName:
		s.text(l.Text, numberSuffixes[t])
	case t.IsFloating():
		value, _ := number.ParseFloat64(l.Text)
		s.Write(number.AppendFloat64(nil, value))
	default:
		s.text(l.Text)
	}
}

func (s *speller) parameter(p *Parameter) {
	s.text(choose(p.Name == "", "?"+strconv.Itoa(p.Index+1), ":"+p.Name))
}

func (s *speller) column(c *Column) {
	if s.asName {
		s.text(c.Parts[len(c.Parts)-1])
	} else {
		s.text(dotted(c.Parts))
	}
}

func (s *speller) star(e *Star) {
	s.text(choose(len(e.Qualifier) > 0, dotted(e.Qualifier)+".*", "*"))
	if len(e.Except) > 0 {
		s.text(" EXCEPT ", columnList(e.Except))
	}
	if e.Replace != nil {
		s.text(" REPLACE ")
		s.expr(e.Replace)
	}
}

func columnList(columns []*Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = dotted(c.Parts)
	}
	return nameList(names)
}

func (s *speller) lambda(l *Lambda) { s.between(nameOrList(l.Params)+" -> ", l.Body, "") }

func (s *speller) logical(l *Logical) {
	operator := choose(l.Or, " OR ", " AND ")
	if !s.asName {
		s.list("(", l.Args, operator, ")")
		return
	}
	s.between(strings.Repeat("(", len(l.Args)-1), l.Args[0], "")
	for _, arg := range l.Args[1:] {
		s.between(operator, arg, ")")
	}
}

func (s *speller) caseExpr(c *Case) {
	s.text("CASE")
	repeat := s.asName && c.Operand != nil && len(Children(c.Operand)) == 0
	if !repeat {
		s.between(" ", c.Operand, "")
	}
	for _, w := range c.Whens {
		if repeat {
			s.list(" WHEN (", []Expr{c.Operand, w.Cond}, " = ", ")")
		} else {
			s.between(" WHEN ", w.Cond, "")
		}
		s.between(" THEN ", w.Then, "")
	}
	s.between(" ELSE ", c.Else, "")
	s.text(" END")
}

func (s *speller) subquery(q *Subquery) {
	name := [...]string{ScalarSubquery: "scalarsubquery()", ExistsSubquery: "exists()", InSubquery: "listquery()"}[q.Kind]
	switch {
	case q.Kind != InSubquery:
		s.text(name)
	case len(q.Values) == 1:
		s.between("(", q.Values[0], " IN ("+name+"))")
	default:
		s.list("((", q.Values, ", ", ") IN ("+name+"))")
	}
	s.subqueries = append(s.subqueries, q.Query)
}
