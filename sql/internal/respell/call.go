package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// call reads the brackets after a function's name, and the clauses that follow them.
func (r *Reader) call(pos sqlerr.Pos, name []string) *ast.Call {
	c := call(pos, strings.ToLower(strings.Join(name, ".")))
	r.expect("(")
	if !r.specialArguments(c) {
		r.arguments(c)
	}
	r.closeList()
	if r.accept("WITHIN", "GROUP") {
		r.expect("(", "ORDER", "BY")
		r.sortKeys(&c.WithinGroup)
		r.closeList()
	}
	if r.accept("FILTER", "(") {
		r.expect("WHERE")
		r.part(into(&c.Filter))
		r.expect(")")
	}
	if r.accept("IGNORE", "NULLS") {
		c.Nulls = ast.IgnoreNulls
	} else if r.accept("RESPECT", "NULLS") {
		c.Nulls = ast.RespectNulls
	}
	if r.sees("OVER") && (r.peek(1).Key == "(" || isName(r.peek(1)) && !r.startsClause(r.at+1)) {
		r.take()
		r.window(&c.Over)
	}
	return c
}

func (r *Reader) arguments(c *ast.Call) {
	if (r.sees("DISTINCT") || r.sees("ALL")) && r.takesOperand(r.at) {
		c.Distinct = r.take().Key == "DISTINCT"
	}
	switch {
	case r.sees(")"):
	case c.Name == "count" && !c.Distinct && r.sees("*", ")"):
		c.Args = []ast.Expr{&ast.Literal{Pos: r.take().Pos(), Type: types.Int, Text: "1"}}
	case c.Name == "struct":
		r.list(func() { r.aliasedPart(appendTo(&c.Args)) })
	default:
		r.list(func() { r.argument(c) })
	}
	if (c.Name == "first" || c.Name == "last" || c.Name == "any_value") && r.accept("IGNORE", "NULLS") {
		c.Nulls = ast.IgnoreNulls
	}
	if (c.Name == "substring" || c.Name == "substr") && r.accept("FOR") {
		r.valuePart(appendTo(&c.Args))
	}
}

func (r *Reader) argument(c *ast.Call) {
	put := appendTo(&c.Args)
	if isName(r.token()) && r.peek(1).Key == "=>" {
		named := &ast.NamedArg{Pos: r.pos(), Name: r.name()}
		r.expect("=>")
		r.form.KnownPart(named, put)
		put = into(&named.Value)
	}
	if r.sees("TABLE", "(") || r.sees("TABLE") && r.startsQuery(r.at) {
		r.refuse("a TABLE argument")
	}
	r.part(put)
}

// specialArguments reads the arguments of a function that has a syntax of its own, if it is used.
func (r *Reader) specialArguments(c *ast.Call) bool {
	switch c.Name {
	case "extract":
		return r.extractArguments(c)
	case "substring", "substr":
		return r.keywordArguments(c, "FROM", "FOR")
	case "position":
		return r.keywordArguments(c, "IN")
	case "overlay":
		return r.keywordArguments(c, "PLACING", "FROM", "FOR")
	case "trim":
		return r.trimArguments(c)
	case "timestampadd", "dateadd", "date_add":
		return r.unitArguments(c, "timestampadd")
	case "timestampdiff", "datediff", "date_diff", "timediff":
		return r.unitArguments(c, "timestampdiff")
	}
	return false
}

func (r *Reader) extractArguments(c *ast.Call) bool {
	if !isName(r.token()) || r.peek(1).Key != "FROM" {
		return false
	}
	c.Args = []ast.Expr{&ast.Literal{Pos: r.pos(), Type: types.String, Text: r.name()}}
	r.expect("FROM")
	r.valuePart(appendTo(&c.Args))
	return true
}

// keywordArguments reads arguments that the given words separate. FOR and its argument are optional.
func (r *Reader) keywordArguments(c *ast.Call, separators ...string) bool {
	earliest := r.at + 1 // the first token may be a name that is spelled like the word
	if r.sees("(") {
		earliest = r.afterBrackets()
	}
	if !r.separatesArguments(earliest, separators[0]) {
		return false
	}
	r.valuePart(appendTo(&c.Args))
	for _, word := range separators {
		if word == "FOR" && r.sees(")") {
			break
		}
		if word != "FOR" || !r.accept(",") {
			r.expect(word)
		}
		r.valuePart(appendTo(&c.Args))
	}
	return true
}

// separatesArguments reports whether, from token i on, the word comes before any comma of the call.
func (r *Reader) separatesArguments(i int, word string) bool {
	at, comma := r.find(i, word), r.find(r.at, ",")
	return at >= 0 && (comma < 0 || at < comma) && !r.endsItem(at+1) && r.tokenAt(at-1).Key != "DISTINCT"
}

func (r *Reader) trimArguments(c *ast.Call) bool {
	if !r.separatesArguments(r.at, "FROM") {
		return false
	}
	if name, ok := map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}[r.key()]; ok {
		c.Name = name
		r.take()
	}
	if !r.sees("FROM") {
		r.valuePart(appendTo(&c.Args))
	}
	r.expect("FROM")
	r.valuePart(appendTo(&c.Args))
	return true
}

var datetimeUnits = wordSet("YEAR QUARTER MONTH WEEK DAY DAYOFYEAR HOUR MINUTE SECOND MILLISECOND MICROSECOND")

// unitArguments reads "unit, a, b". With two arguments, dateadd and datediff are ordinary functions.
func (r *Reader) unitArguments(c *ast.Call, name string) bool {
	unit := r.token()
	if r.peek(1).Key != "," || r.find(r.at+2, ",") < 0 {
		return false
	}
	if unit.Kind == lex.String {
		fail(sqlerr.InvalidParameterValue, unit.Pos(), "the unit of %s is a keyword such as DAY, without quotes", c.Name)
	}
	if !datetimeUnits[unit.Key] {
		return false
	}
	c.Name, c.Args = name, []ast.Expr{&ast.Literal{Pos: unit.Pos(), Type: types.String, Text: r.take().Key}}
	for range 2 {
		r.expect(",")
		r.valuePart(appendTo(&c.Args))
	}
	return true
}
