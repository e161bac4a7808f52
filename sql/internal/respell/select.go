package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/sqlerr"
)

// selection respells a SELECT, and returns the windows that it defines.
func (r *Reader) selection() windowDefinitions {
	firstUse := len(r.windowUses)
	s := r.selectList()
	r.draft.Write(" FROM ")
	if r.accept("FROM") {
		r.from()
	} else {
		r.noTable()
	}
	return r.selectClauses(s, firstUse)
}

// fromFirst respells "FROM relations [SELECT ...]", with the clauses in their usual order.
func (r *Reader) fromFirst() windowDefinitions {
	pos, firstUse := r.take().Pos(), len(r.windowUses)
	from, list := r.at, r.selectAfterFrom()
	if list < 0 {
		r.relationForm(func(f *grammar.Form) { f.Select = selectAll(pos, nil) })
		r.draft.Write(" FROM ")
		r.from()
		return nil
	}
	r.at = list
	s := r.selectList()
	clauses := r.at
	r.at = from
	r.draft.Write(" FROM ")
	if r.from(); r.at != list {
		r.expected("SELECT")
	}
	r.at = clauses
	return r.selectClauses(s, firstUse)
}

// selectAfterFrom returns the index of the SELECT that follows the current FROM clause, or -1.
func (r *Reader) selectAfterFrom() int {
	i := r.findFunc(r.at, func(key string) bool { return isSetOperator(key) || key == "SELECT" || key == "|>" })
	if i < 0 || r.tokens[i].Key != "SELECT" {
		return -1
	}
	return i
}

func (r *Reader) selectList() *ast.Select {
	s := &ast.Select{Pos: r.take().Pos()}
	r.relationForm(func(f *grammar.Form) {
		f.Select = s
		for r.accept("/*+") {
			r.hints(s)
		}
	})
	if (r.sees("DISTINCT") || r.sees("ALL")) && r.takesOperand(r.at) {
		s.Distinct = r.take().Key == "DISTINCT"
	}
	if r.sees("TRANSFORM", "(") && r.tokenAt(int(r.peek(1).Link)+1).Key == "USING" {
		r.refuse("SELECT TRANSFORM")
	}
	r.list(func() {
		if r.seesTrailingComma() {
			fail(sqlerr.TrailingCommaInSelect, r.peek(-1).Pos(), "the select list has a comma before FROM")
		}
		r.draft.Write(",")
		r.expression()
		if alias := r.columnAlias(); alias != nil {
			r.draft.Write(" AS ")
			r.inForm(func(f *grammar.Form) { f.Expr = alias })
		}
	})
	return s
}

// hints reads the rest of a /*+ ... */ comment.
func (r *Reader) hints(s *ast.Select) {
	for {
		hint := ast.Hint{Pos: r.pos(), Name: strings.ToUpper(r.name())}
		if r.sees("(") {
			r.bracketedList(func() { r.part(appendTo(&hint.Args)) })
		}
		r.form.Then(func() { s.Hints = append(s.Hints, hint) })
		if !r.accept(",") && r.accept("*/") {
			return
		}
	}
}

// selectClauses respells the clauses after FROM.
func (r *Reader) selectClauses(s *ast.Select, firstUse int) windowDefinitions {
	r.chain(r.lateralViews)
	if r.accept("WHERE") {
		r.draft.Write(" WHERE ")
		r.expression()
	}
	if r.accept("GROUP", "BY") {
		s.GroupBy = r.groupBy()
	}
	if r.accept("HAVING") {
		r.draft.Write(" HAVING ")
		r.expression()
	}
	return r.selectWindows(firstUse)
}

func (r *Reader) selectWindows(firstUse int) (windows windowDefinitions) {
	if r.sees("WINDOW") {
		r.draft.Write(" WINDOW w AS (PARTITION BY ")
		r.inForm(func(*grammar.Form) { windows = r.windowClause() })
		r.draft.Write(")")
		r.applyWindows(windows, firstUse)
	}
	return windows
}
