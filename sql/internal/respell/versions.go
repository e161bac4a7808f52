package respell

import (
	"math"
	"strconv"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
)

// asOf reads [FOR] VERSION AS OF value, or the same for a timestamp.
func (r *Reader) asOf() *ast.AsOf {
	r.accept("FOR")
	word := r.take().Key
	asOf := &ast.AsOf{ByTime: word == "TIMESTAMP" || word == "SYSTEM_TIME"}
	r.expect("AS", "OF")
	r.valuePart(into(&asOf.Value))
	return asOf
}

// targetTable reads the table of a command. A string is the path of a Delta table.
func (r *Reader) targetTable() *ast.Table {
	t := &ast.Table{Pos: r.pos()}
	if r.token().Kind == lex.String {
		t.Name = []string{"delta", r.stringValue()}
	} else {
		t.Name = r.DottedName()
	}
	return t
}

func (r *Reader) rewrite() ast.Statement {
	s := &ast.Rewrite{Verb: ast.RewriteVerb(r.take().Key)}
	if s.Verb == ast.Delete {
		r.expect("FROM")
	}
	s.Table = r.targetTable()
	if s.Verb != ast.Optimize && (r.accept("AS") || isName(r.token()) && !r.sees("SET") && !r.sees("WHERE")) {
		s.Alias = r.name()
	}
	if s.Verb == ast.Update {
		r.expect("SET")
		r.list(func() {
			target := r.column()
			r.expect("=")
			s.Set = append(s.Set, ast.Assignment{Target: target, Value: r.completeExpr()})
		})
	}
	if r.accept("WHERE") {
		s.Where = r.completeExpr()
	}
	if s.Verb == ast.Optimize && (r.sees("ZORDER") || r.sees("FULL")) {
		r.refuse("OPTIMIZE with " + r.key())
	}
	return s
}

func (r *Reader) vacuum() ast.Statement {
	r.take()
	v := &ast.Vacuum{Table: r.targetTable()}
	if r.sees("LITE") || r.sees("USING") {
		r.refuse("VACUUM with " + r.key())
	}
	if r.accept("FULL"); r.accept("RETAIN") {
		if r.token().Kind != lex.Number {
			r.expected("a number of hours")
		}
		hours, _ := strconv.ParseFloat(r.number().Text, 64) // number has checked the text
		v.Hours = &hours
		r.expect("HOURS")
	}
	v.DryRun = r.accept("DRY", "RUN")
	return v
}

func (r *Reader) describeHistory() ast.Statement {
	if next := r.peek(2); next.Kind == lex.End || next.Key == "." {
		return r.describe() // of something named "history"
	}
	r.take()
	r.take()
	d := &ast.DescribeHistory{Table: r.targetTable(), Limit: math.MaxInt64}
	if r.accept("LIMIT") {
		d.Limit = r.integer()
	}
	return d
}
