package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// operand respells a primary expression and its suffixes as one form.
func (r *Reader) operand() {
	r.inForm(func(f *grammar.Form) {
		r.chain(func() (links int) {
			f.Expr = r.primary()
			for wrap := r.suffix(); wrap != nil; wrap = r.suffix() {
				f.Then(func() { f.Expr = wrap(f.Expr) })
				links += link
			}
			return links
		})
	})
}

// suffix reads [index], .field, ::type or COLLATE name, and returns what applies it, or else nil.
func (r *Reader) suffix() func(base ast.Expr) ast.Expr {
	switch pos := r.pos(); {
	case r.accept("["):
		var index ast.Expr
		r.valuePart(into(&index))
		r.expect("]")
		return func(base ast.Expr) ast.Expr { return &ast.Subscript{Pos: pos, Base: base, Index: index} }
	case r.accept("."):
		name := r.name()
		return func(base ast.Expr) ast.Expr { return &ast.Field{Pos: pos, Base: base, Name: name} }
	case r.accept("::"):
		to := r.Type()
		return func(base ast.Expr) ast.Expr { return &ast.Cast{Pos: pos, Expr: base, Type: to} }
	case isName(r.peek(1)) && r.peek(1).Key != "FROM" && r.accept("COLLATE"):
		name := &ast.Literal{Pos: r.pos(), Type: types.String, Text: strings.Join(r.DottedName(), ".")}
		return func(base ast.Expr) ast.Expr { return call(pos, "collate", base, name) }
	case r.sees(":") && (isName(r.peek(1)) || r.peek(1).Key == "["):
		r.refuse("the : operator on variants")
	}
	return nil
}

// primary reads an operand up to its suffixes. It returns nil if a part supplies the result.
func (r *Reader) primary() ast.Expr {
	if literal := r.literal(); literal != nil {
		return literal
	}
	switch pos := r.pos(); {
	case r.seesLambda():
		return r.lambda()
	case r.opensQuery(r.at):
		return &ast.Subquery{Pos: pos, Query: r.queryPart()}
	case r.sees("("):
		r.brackets()
		return nil
	case r.sees("*"):
		return r.star(pos, nil)
	case r.sees("?") || r.sees(":"):
		return r.parameter()
	case r.sees("CASE") && r.takesOperand(r.at):
		return r.caseExpr()
	case r.sees("CAST", "(") || r.sees("TRY_CAST", "("):
		return r.cast()
	case r.sees("EXISTS") && r.opensQuery(r.at+1):
		r.take()
		return &ast.Subquery{Pos: pos, Kind: ast.ExistsSubquery, Query: r.queryPart()}
	case !isName(r.token()):
		r.expected("an expression")
	}
	return r.named()
}

// named reads what starts with a name: a column, a star or a call.
func (r *Reader) named() ast.Expr {
	pos := r.pos()
	var computed ast.Expr
	if r.computedName(&computed) {
		if !r.sees("(") {
			e := &ast.Identifier{Pos: pos}
			r.form.Then(func() { e.Name = computed })
			return e
		}
		c := r.call(pos, nil)
		r.form.Then(func() { c.NameExpr = computed })
		return c
	}
	parts := r.DottedName()
	switch {
	case r.sees("("):
		return r.call(pos, parts)
	case r.accept("."):
		return r.star(pos, parts)
	}
	return &ast.Column{Pos: pos, Parts: parts}
}

// brackets reads "(a)", which is a, or a row such as "(a, b AS c)".
func (r *Reader) brackets() {
	f, row := r.form, call(r.pos(), "struct")
	put := appendTo(&row.Args)
	r.bracketedList(func() { r.aliasedPart(put) })
	f.Then(func() {
		if f.Expr = row; len(row.Args) > 1 {
			return
		}
		if alias, ok := row.Args[0].(*ast.Alias); ok {
			fail(sqlerr.ParseSyntaxError, alias.Pos, "expected ')' near %q", alias.Names[0])
		}
		f.Expr = row.Args[0]
	})
}

func (r *Reader) star(pos sqlerr.Pos, qualifier []string) *ast.Star {
	r.expect("*")
	star := &ast.Star{Pos: pos, Qualifier: qualifier}
	if r.sees("EXCEPT", "(") && !r.opensQuery(r.at+1) {
		r.take()
		star.Except = r.columnList()
	}
	return star
}

func (r *Reader) parameter() *ast.Parameter {
	p := &ast.Parameter{Pos: r.pos()}
	if marker := r.take(); marker.Key == "?" {
		p.Index, r.hasPlainMarker = int(marker.Link), true
	} else {
		p.Name, r.hasNamedMarker = r.name(), true
		if p.Name == "" {
			fail(sqlerr.ParseSyntaxError, p.Pos, "a parameter's name cannot be empty")
		}
	}
	if r.hasPlainMarker && r.hasNamedMarker {
		fail(sqlerr.InvalidQueryMixedQueryParameters, p.Pos, "a statement cannot have both ? and :name parameters")
	}
	return p
}

func (r *Reader) seesLambda() bool {
	if r.sees("(") {
		return r.tokenAt(r.afterBrackets()).Key == "->"
	}
	return isName(r.token()) && r.peek(1).Key == "->"
}

func (r *Reader) lambda() *ast.Lambda {
	l := &ast.Lambda{Pos: r.pos()}
	if r.sees("(") {
		if l.Params = r.nameList(); len(l.Params) == 1 {
			fail(sqlerr.ParseSyntaxError, l.Pos, "a lambda's only parameter has no brackets")
		}
	} else {
		l.Params = []string{r.name()}
	}
	r.expect("->")
	r.part(into(&l.Body))
	return l
}

func (r *Reader) caseExpr() *ast.Case {
	c := &ast.Case{Pos: r.take().Pos()}
	if !r.sees("WHEN") {
		r.part(into(&c.Operand))
	}
	for r.expect("WHEN"); ; {
		var cond ast.Expr
		r.part(into(&cond))
		r.expect("THEN")
		r.part(func(then ast.Expr) { c.Whens = append(c.Whens, ast.When{Cond: cond, Then: then}) })
		if !r.accept("WHEN") {
			break
		}
	}
	if r.accept("ELSE") {
		r.part(into(&c.Else))
	}
	r.expect("END")
	return c
}

func (r *Reader) cast() *ast.Cast {
	c := &ast.Cast{Pos: r.pos(), Try: r.sees("TRY_CAST")}
	r.take()
	r.expect("(")
	r.part(into(&c.Expr))
	r.expect("AS")
	c.Type = r.Type()
	r.expect(")")
	return c
}

func (r *Reader) seesKeywordBeforeString(key string) bool {
	return r.sees(key) && r.peek(1).Kind == lex.String
}
