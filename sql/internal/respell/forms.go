package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// sink receives an expression once the draft is parsed. The sinks of a form run in the order read.
type sink = func(ast.Expr)

func into(field *ast.Expr) sink      { return func(e ast.Expr) { *field = e } }
func appendTo(list *[]ast.Expr) sink { return func(e ast.Expr) { *list = append(*list, e) } }

// resolved runs write on a new draft, and completes the nodes that it made.
func (r *Reader) resolved(write func()) {
	r.draft = &grammar.Draft{}
	write()
	if len(r.windowUses) > 0 {
		use := r.windowUses[0]
		fail(sqlerr.MissingWindowSpecification, use.pos, "no WINDOW clause defines `%s`", use.name)
	}
	if err := r.draft.Resolve(); err != nil {
		panic(err)
	}
}

// Expr reads a complete expression, which may have an alias.
func (r *Reader) Expr() (e ast.Expr) {
	r.resolved(func() { r.relationForm(func(*grammar.Form) { r.aliasedPart(into(&e)) }) })
	return e
}

// completeExpr reads an expression that is part of a command.
func (r *Reader) completeExpr() (e ast.Expr) {
	r.resolved(func() { r.relationForm(func(*grammar.Form) { r.part(into(&e)) }) })
	return e
}

// completeQuery reads a query that is a statement, or part of a command.
func (r *Reader) completeQuery() (q *ast.Query) {
	r.resolved(func() { q = r.query() })
	return q
}

// inForm writes a form, to which read adds the parts.
func (r *Reader) inForm(read func(*grammar.Form)) {
	outer := r.form
	r.form = r.draft.Open()
	read(r.form)
	r.draft.Close(r.form)
	r.form = outer
}

// relationForm writes a form that stands for a relation.
func (r *Reader) relationForm(read func(*grammar.Form)) {
	r.draft.Write("SELECT ")
	r.inForm(read)
}

// part reads an expression as the next part of the open form.
func (r *Reader) part(put sink) {
	if kind := r.token().Kind; (kind == lex.Number || kind == lex.String) && r.endsItem(r.at+1) {
		r.form.KnownPart(r.literal(), put)
		return
	}
	r.draft.ExprPart(r.form, put)
	r.expression()
}

// valuePart is like part, but stops before a predicate, AND or OR.
func (r *Reader) valuePart(put sink) {
	r.draft.ExprPart(r.form, put)
	r.nested(func() { r.chain(r.value) })
}

// aliasedPart is like part, for an expression that may have an alias.
func (r *Reader) aliasedPart(put sink) {
	var alias *ast.Alias
	r.part(func(e ast.Expr) {
		if alias != nil {
			alias.Expr, e = e, alias
		}
		put(e)
	})
	alias = r.columnAlias()
}

// relationPart has write spell a query as the next part of the open form.
func (r *Reader) relationPart(put func(ast.Relation), write func()) {
	r.draft.RelationPart(r.form, put)
	r.draft.Write("(")
	write()
	r.draft.Write(")")
}

// queryPart reads a query in brackets as the next part of the open form.
func (r *Reader) queryPart() (q *ast.Query) {
	r.expect("(")
	r.relationPart(func(ast.Relation) {}, func() { q = r.query() })
	r.expect(")")
	return q
}
