package respell

import (
	"strconv"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/sqlerr"
)

// table respells one item of a FROM clause, with its sample and alias, as a derived table.
func (r *Reader) table() {
	r.draft.Write("(")
	r.relationForm(func(f *grammar.Form) {
		switch {
		case r.sees("VALUES") && r.takesOperand(r.at) && !r.startsClause(r.at+1) && !joinWords[r.peek(1).Key]:
			r.values(f)
			return
		case r.opensQuery(r.at) && !r.opensJoins():
			f.Relation = r.queryPart()
		case r.accept("("):
			r.relationPart(func(joined ast.Relation) { f.Relation = joined }, r.bracketedJoins)
			r.expect(")")
		default:
			f.Relation = r.namedTable()
		}
		if r.sees("TABLESAMPLE", "(") {
			r.sample(f)
		}
		r.aliasRelation(f)
	})
	r.draft.Write(")")
}

func (r *Reader) bracketedJoins() {
	r.relationForm(func(*grammar.Form) {})
	r.draft.Write(" FROM ")
	r.nested(func() {
		r.chain(func() int {
			r.table()
			return r.joins()
		})
	})
}

// aliasRelation reads the alias of the form's relation, if it has one.
func (r *Reader) aliasRelation(f *grammar.Form) {
	if alias := r.tableAlias(); alias != nil {
		f.Then(func() { alias.Input, f.Relation = f.Relation, alias })
	}
}

func (r *Reader) tableName() *ast.Table {
	t := &ast.Table{Pos: r.pos()}
	if !isName(r.token()) {
		r.expected("a table")
	}
	if !r.computedName(&t.NameExpr) {
		t.Name = r.DottedName()
	}
	if r.sees("-") && isName(r.peek(1)) {
		fail(sqlerr.InvalidIdentifier, t.Pos, "a name with a hyphen needs backticks")
	}
	return t
}

var timeTravelWords = wordSet("VERSION SYSTEM_VERSION TIMESTAMP SYSTEM_TIME")

func (r *Reader) namedTable() ast.Relation {
	t := r.tableName()
	switch {
	case r.sees("(") && t.Name != nil:
		return &ast.TableFunction{Call: r.tableCall(t.Pos, t.Name)}
	case r.sees("FOR") && timeTravelWords[r.peek(1).Key], timeTravelWords[r.key()] && r.peek(1).Key == "AS":
		t.AsOf = r.asOf()
	case r.sees("WITH", "("):
		r.take()
		t.Options = r.options()
	}
	return t
}

// tableCall reads the arguments of a table function or a generator.
func (r *Reader) tableCall(pos sqlerr.Pos, name []string) *ast.Call {
	c := call(pos, strings.ToLower(strings.Join(name, ".")))
	r.bracketedOptionalList(func() { r.argument(c) })
	return c
}

// sample reads a TABLESAMPLE clause for the form's relation.
func (r *Reader) sample(f *grammar.Form) {
	s := &ast.Sample{Pos: r.take().Pos()}
	unit := r.tokenAt(r.afterBrackets() - 2).Key
	r.expect("(")
	var rows ast.Expr
	switch {
	case unit == "ROWS":
		r.part(into(&rows))
		r.expect("ROWS")
	case unit == "PERCENT" && r.seesNumber():
		percent, _ := strconv.ParseFloat(r.number().Text, 64) // number has checked the text
		s.Fraction = percent / 100
		r.expect("PERCENT")
	case r.accept("BUCKET"):
		s.Fraction = r.bucketFraction()
	default:
		r.refuse("TABLESAMPLE other than by PERCENT, ROWS or BUCKET")
	}
	r.expect(")")
	if !(s.Fraction >= 0 && s.Fraction <= 1) {
		fail(sqlerr.InvalidSQLSyntax, s.Pos, "a sample must be from 0 to 100 percent of its table")
	}
	if r.accept("REPEATABLE", "(") {
		s.Seed = new(r.integer())
		r.expect(")")
	}
	f.Then(func() {
		if rows != nil {
			f.Relation = firstRows(s.Pos, f.Relation, rows)
		} else {
			s.Input, f.Relation = f.Relation, s
		}
	})
}

func (r *Reader) bucketFraction() float64 {
	bucket := r.integer()
	r.expect("OUT", "OF")
	buckets := r.integer()
	if r.sees("ON") {
		r.refuse("TABLESAMPLE (BUCKET ... ON ...)")
	}
	return float64(bucket) / float64(buckets)
}

// firstRows limits input to a number of rows. A table keeps its name.
func firstRows(pos sqlerr.Pos, input ast.Relation, rows ast.Expr) ast.Relation {
	limited := &ast.Query{Pos: pos, Body: selectAll(pos, input), Limit: rows}
	if t, ok := input.(*ast.Table); ok && t.Name != nil {
		return &ast.Aliased{Pos: pos, Input: limited, Name: t.Name[len(t.Name)-1]}
	}
	return limited
}
