package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// pipe respells the |> operators after a query's body, as selects nested around it.
// The fields are set by the steps of the query's form, so only once the draft is parsed.
type pipe struct {
	*Reader
	rows   ast.Relation // the result of the operators so far
	filter *ast.Select  // the last that a WHERE operator made
}

func (r *Reader) pipe(q *ast.Query) (links int) {
	p := &pipe{Reader: r}
	r.form.Then(func() { p.rows = withoutSelectAll(q.Body) })
	for ; r.accept("|>"); links += 2 * link {
		p.operator()
	}
	r.form.Then(func() { q.Body = p.body(q.Pos) })
	return links
}

// withoutSelectAll turns a bare "SELECT * FROM tables" into the tables, whose names stay in view.
func withoutSelectAll(body ast.Relation) ast.Relation {
	s, ok := body.(*ast.Select)
	if !ok || s.From == nil || len(s.Items) != 1 || s.Distinct || s.Hints != nil || s.Where != nil || s.GroupBy != nil || s.Having != nil {
		return body
	}
	if star, ok := s.Items[0].(*ast.Star); ok && star.Qualifier == nil && star.Except == nil && star.Replace == nil {
		return s.From
	}
	return body
}

// stack makes s select from the rows so far. It shares a select with a WHERE just before it.
func (p *pipe) stack(s *ast.Select) *ast.Select {
	if s.From = p.rows; p.rows == ast.Relation(p.filter) {
		s.From, s.Where = p.filter.From, p.filter.Where
	}
	p.rows = s
	return s
}

// body returns the rows so far as the body of a query.
func (p *pipe) body(pos sqlerr.Pos) ast.Relation {
	switch p.rows.(type) {
	case *ast.Query, *ast.SetOp:
		return p.rows
	}
	return p.stack(selectAll(pos, nil))
}

func (p *pipe) operator() {
	switch pos := p.pos(); {
	case p.sees("SELECT"):
		p.selection()
	case p.accept("WHERE"):
		p.part(func(condition ast.Expr) { p.where(pos, condition) })
	case p.accept("EXTEND"):
		s := selectAll(pos, nil)
		p.list(func() { p.aliasedPart(appendTo(&s.Items)) })
		p.form.Then(func() { p.stack(s) })
	case p.accept("DROP"):
		star := &ast.Star{Pos: pos}
		p.list(func() { star.Except = append(star.Except, p.column()) })
		p.form.Then(func() { p.stack(&ast.Select{Pos: pos, Items: []ast.Expr{star}}) })
	case p.accept("AGGREGATE"):
		p.aggregate(&ast.Select{Pos: pos})
	case p.accept("AS"):
		name := p.name()
		p.form.Then(func() { p.rows = &ast.Aliased{Pos: pos, Input: p.body(pos), Name: name} })
	case p.accept("SET"):
		p.list(p.assignment)
	case p.sees("TABLESAMPLE"):
		p.refuse("the pipe operator " + p.key())
	case isSetOperator(p.key()):
		p.setOperation()
	case p.continuesQuery(p.at):
		q := &ast.Query{Pos: pos}
		p.organization(q, nil, len(p.windowUses))
		p.form.Then(func() { q.Body, p.rows = p.body(pos), q })
	default:
		p.join()
	}
}

func (p *pipe) where(pos sqlerr.Pos, condition ast.Expr) {
	p.filter = selectAll(pos, p.rows)
	p.filter.Where, p.rows = condition, p.filter
}

// assignment reads "column = value". Each sees the results of those before it.
func (p *pipe) assignment() {
	set := &ast.Alias{Pos: p.pos(), Names: []string{p.name()}}
	p.expect("=")
	p.part(func(value ast.Expr) {
		set.Expr = value
		p.stack(&ast.Select{Pos: set.Pos, Items: []ast.Expr{&ast.Star{Pos: set.Pos, Replace: set}}})
	})
}

func (p *pipe) selection() {
	firstUse := len(p.windowUses)
	p.relationPart(func(s ast.Relation) { p.stack(s.(*ast.Select)) }, func() {
		p.selectList()
		p.draft.Write(" FROM ")
		p.noTable()
		p.selectWindows(firstUse)
	})
}

// aggregate reads "[aggregates] [GROUP BY keys]". The keys come first in the result.
func (p *pipe) aggregate(s *ast.Select) {
	var aggregates []ast.Expr
	if !p.sees("GROUP", "BY") {
		p.list(func() { p.aliasedPart(appendTo(&aggregates)) })
	}
	s.GroupBy = &ast.GroupBy{}
	if start := p.progress(); p.accept("GROUP", "BY") {
		p.list(func() { p.groupingKey(s) })
		p.countRepeats(p.progress() - start)
	}
	p.form.Then(func() {
		s.Items = append(s.Items, aggregates...)
		p.stack(s)
	})
}

func (p *pipe) groupingKey(s *ast.Select) {
	if p.token().Kind == lex.Number && !p.startsOperand(p.at+1) || p.sees("ALL") || (&grouping{Reader: p.Reader}).seesAnalytics() {
		p.refuse("grouping by position, by ALL or by sets in the pipe operator AGGREGATE")
	}
	p.aliasedPart(func(key ast.Expr) {
		s.Items = append(s.Items, key)
		if alias, ok := key.(*ast.Alias); ok {
			key = alias.Expr
		}
		s.GroupBy.Keys = append(s.GroupBy.Keys, key)
	})
}

func (p *pipe) setOperation() {
	op := p.setOperator()
	p.relationPart(func(right ast.Relation) {
		op.Inputs = []ast.Relation{p.body(op.Pos), right}
		p.rows = op
	}, func() { p.queryTerm() })
}

// join respells a join, a PIVOT or an UNPIVOT.
func (p *pipe) join() {
	p.relationPart(func(joined ast.Relation) { p.rows = joined }, func() {
		p.relationForm(func(*grammar.Form) {})
		p.draft.Write(" FROM ")
		p.inForm(func(f *grammar.Form) { f.Then(func() { f.Relation = p.rows }) })
		if !p.joinStep() {
			p.expected("a pipe operator, such as WHERE or SELECT,")
		}
	})
}
