package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/sqlerr"
)

// query respells a query as a form. TiDB's WITH, ORDER BY and LIMIT each lack something that
// Spark's have, so those clauses are parts of the form, around the body.
func (r *Reader) query() *ast.Query {
	q, firstUse := &ast.Query{Pos: r.pos()}, len(r.windowUses)
	r.nested(func() {
		r.relationForm(func(f *grammar.Form) {
			f.Relation = q
			if r.accept("WITH") {
				r.with(q)
			}
			var windows windowDefinitions
			r.chain(func() int {
				r.relationPart(func(body ast.Relation) { q.Body = body }, func() { windows = r.setOperations() })
				if r.sees("|>") {
					return r.pipe(q)
				}
				return 0
			})
			r.organization(q, windows, firstUse)
		})
	})
	return q
}

// organization reads the clauses after a query's body, which may use the body's windows.
func (r *Reader) organization(q *ast.Query, windows windowDefinitions, firstUse int) {
	r.ordering(q)
	if r.sees("WINDOW") {
		windows = r.windowClause()
	}
	r.applyWindows(windows, firstUse)
	if r.accept("LIMIT") && !r.accept("ALL") {
		r.part(into(&q.Limit))
	}
	if r.accept("OFFSET") {
		r.part(into(&q.Offset))
	}
}

func (r *Reader) with(q *ast.Query) {
	q.Recursive = r.peek(1).Key != "AS" && r.peek(1).Key != "(" && r.accept("RECURSIVE")
	defined := map[string]bool{}
	r.list(func() {
		cte := ast.CTE{Pos: r.pos(), Name: r.name()}
		folded := strings.ToLower(cte.Name)
		if defined[folded] {
			fail(sqlerr.DuplicatedCTENames, cte.Pos, "the WITH clause defines `%s` twice", cte.Name)
		}
		defined[folded] = true
		if r.sees("(") && !r.opensQuery(r.at) {
			cte.Columns = r.nameList()
		}
		if r.accept("MAX", "RECURSION", "LEVEL") {
			cte.MaxRecursion = int(r.integer())
		}
		r.accept("AS")
		cte.Query = r.queryPart()
		q.With = append(q.With, cte)
	})
}

// ordering reads ORDER BY, or else SORT BY, DISTRIBUTE BY, both of them, or CLUSTER BY.
func (r *Reader) ordering(q *ast.Query) {
	pos, clauses := r.pos(), 0
	if r.accept("ORDER", "BY") {
		start := r.at
		r.sortKeys(&q.OrderBy)
		q.OrderByAll = r.isLoneAll(start)
		clauses++
	}
	if start := r.progress(); r.accept("CLUSTER", "BY") {
		r.list(func() {
			r.part(func(key ast.Expr) {
				q.DistributeBy = append(q.DistributeBy, key)
				q.SortBy = append(q.SortBy, ast.SortKey{Expr: key, NullsFirst: true})
			})
		})
		r.countRepeats(r.progress() - start)
		clauses++
	}
	if r.sees("DISTRIBUTE", "BY") || r.sees("SORT", "BY") {
		clauses++
	}
	if r.accept("DISTRIBUTE", "BY") {
		r.list(func() { r.part(appendTo(&q.DistributeBy)) })
	}
	if r.accept("SORT", "BY") {
		r.sortKeys(&q.SortBy)
	}
	if clauses > 1 {
		fail(sqlerr.UnsupportedFeature, pos, "ORDER BY and CLUSTER BY cannot be combined with each other, SORT BY or DISTRIBUTE BY")
	}
}

var directionWords = wordSet("ASC DESC NULLS FIRST LAST")

// isLoneAll reports whether the keys read since token start are just ALL, with any direction.
func (r *Reader) isLoneAll(start int) bool {
	for _, t := range r.tokens[start+1 : r.at] {
		if !directionWords[t.Key] {
			return false
		}
	}
	return r.tokens[start].Key == "ALL"
}

var setOperators = map[string]ast.SetOpKind{
	"UNION": ast.Union, "INTERSECT": ast.Intersect, "EXCEPT": ast.Except, "MINUS": ast.Except,
}

func isSetOperator(key string) bool {
	_, ok := setOperators[key]
	return ok
}

// setOperator reads UNION [ALL] or the like. The caller supplies the inputs.
func (r *Reader) setOperator() *ast.SetOp {
	word := r.take()
	return &ast.SetOp{Pos: word.Pos(), Kind: setOperators[word.Key], All: !r.accept("DISTINCT") && r.accept("ALL")}
}

// setOperations respells a query's body. If that is one SELECT, it returns the windows defined there.
func (r *Reader) setOperations() (windows windowDefinitions) {
	r.chain(func() (links int) {
		windows = r.queryTerm()
		for isSetOperator(r.key()) {
			op := r.setOperator()
			r.draft.SetOperator(op)
			r.queryTerm()
			if windows = nil; op.Kind == ast.Union && op.All {
				links += flatLink
			} else {
				links += link
			}
		}
		return links
	})
	return windows
}

func (r *Reader) queryTerm() windowDefinitions {
	switch pos := r.pos(); {
	case r.sees("SELECT"):
		return r.selection()
	case r.sees("FROM"):
		return r.fromFirst()
	case r.sees("VALUES"):
		r.relationForm(r.values)
	case r.accept("TABLE"):
		r.relationForm(func(f *grammar.Form) { f.Relation = selectAll(pos, r.tableName()) })
	case r.sees("("):
		r.relationForm(func(f *grammar.Form) { f.Relation = r.queryPart() })
	default:
		r.refuseCommand()
		r.expected("a query")
	}
	return nil
}

func selectAll(pos sqlerr.Pos, from ast.Relation) *ast.Select {
	return &ast.Select{Pos: pos, Items: []ast.Expr{&ast.Star{Pos: pos}}, From: from}
}

func (r *Reader) values(f *grammar.Form) {
	values := &ast.Values{Pos: r.take().Pos()}
	addRow := func(row ast.Expr) { values.Rows = append(values.Rows, members(row)) }
	r.list(func() { r.part(addRow) })
	f.Relation = values
	r.aliasRelation(f)
}
