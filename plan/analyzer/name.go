package analyzer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/types"
)

// ownName returns the name that an expression brings with it, or "".
func (a *analyzer) ownName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Alias:
		return e.Names[0]
	case *ast.Column:
		return e.Parts[len(e.Parts)-1]
	case *ast.Identifier:
		return a.ownName(a.identifier(e))
	case *ast.Field:
		return e.Name
	case *ast.Subscript:
		if key, ok := e.Index.(*ast.Literal); ok && key.Type == types.String {
			return key.Text
		}
	}
	return ""
}

// columnName returns the name of a select item: its own, or else its text as Spark prints it.
func (a *analyzer) columnName(e ast.Expr, s *scope) string {
	switch e := e.(type) {
	case *ast.Alias, *ast.Field, *ast.Identifier:
		return a.ownName(e)
	case *ast.Column:
		if bareFunctions[strings.ToLower(e.Parts[0])] == "" || len(s.input.named(e.Parts[0])) > 0 {
			return a.ownName(e)
		}
	case *ast.Cast:
		if c, ok := e.Expr.(*ast.Column); ok {
			if found, fields := s.input.find(c.Parts); len(found) > 0 && len(fields) == 0 {
				return a.ownName(c)
			}
		}
	}
	p := printer{a: a, s: s}
	p.expr(e)
	return p.String()
}

// castFunctions are short for casts, and do not show in a name.
var castFunctions = []string{"bigint", "binary", "boolean", "date", "decimal", "double", "float", "int", "smallint", "string", "timestamp", "tinyint"}

// printer spells a resolved expression the way that Spark does in the names of columns.
type printer struct {
	strings.Builder
	a            *analyzer
	s            *scope
	lambdaParams []string
}

func either(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

// write appends a template in which each $ stands for the next expression.
func (p *printer) write(template string, exprs ...ast.Expr) {
	for _, e := range exprs {
		var before string
		before, template, _ = strings.Cut(template, "$")
		p.WriteString(before)
		p.expr(e)
	}
	p.WriteString(template)
}

func (p *printer) list(exprs []ast.Expr) {
	for i, e := range exprs {
		if i > 0 {
			p.write(", ")
		}
		p.expr(e)
	}
}

// chain spells operands that Spark nests from the left, as in ((a AND b) AND c).
func (p *printer) chain(operator string, operands []ast.Expr) {
	p.write(strings.Repeat("(", len(operands)-1)+"$", operands[0])
	for _, e := range operands[1:] {
		p.write(" "+operator+" $)", e)
	}
}

func (p *printer) expr(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Literal, *ast.Parameter:
		p.constant(p.a.expr(e, p.s))
	case *ast.Column:
		p.column(e)
	case *ast.Identifier:
		p.column(p.a.identifier(e))
	case *ast.Star:
		p.star(e)
	case *ast.Alias:
		p.write("$ AS "+e.Names[0], e.Expr)
	case *ast.NamedArg:
		p.expr(e.Value)
	case *ast.Call:
		p.call(p.a.withName(e))
	case *ast.Lambda:
		p.lambdaParams = append(p.lambdaParams, e.Params...)
		p.write("lambdafunction($"+strings.Repeat(", namedlambdavariable()", len(e.Params))+")", e.Body)
		p.lambdaParams = p.lambdaParams[:len(p.lambdaParams)-len(e.Params)]
	case *ast.Logical:
		p.chain(either(e.Or, "OR", "AND"), e.Args)
	case *ast.Cast:
		p.cast(e)
	case *ast.Case:
		p.caseExpr(e)
	case *ast.In:
		p.write("($ IN (", e.Value)
		p.list(e.List)
		p.write("))")
	case *ast.Subquery:
		p.subquery(e)
	case *ast.Subscript:
		p.write("$[$]", e.Base, e.Index)
	case *ast.Field:
		p.write("$."+e.Name, e.Base)
	}
}

func (p *printer) cast(c *ast.Cast) {
	if c.Type.IsNested() {
		p.expr(c.Expr)
		return
	}
	if c.Try {
		p.write("TRY_")
	}
	p.write("CAST($ AS "+strings.ToUpper(c.Type.String())+")", c.Expr)
}

func (p *printer) constant(e *plan.Expr) {
	switch t := e.Type; {
	case e.Value.IsNull(0):
		p.write("NULL")
	case t == types.Binary:
		fmt.Fprintf(p, "X'%X'", e.Value.Bytes(0))
	case t.IsDatetime():
		fmt.Fprintf(p, "%s '%s'", strings.ToUpper(t.String()), p.a.display(e))
	default:
		p.write(p.a.display(e))
	}
}

func (p *printer) column(c *ast.Column) {
	parts := c.Parts
	found, fields := p.s.input.find(parts)
	switch name := strings.ToLower(parts[0]); {
	case slices.ContainsFunc(p.lambdaParams, func(param string) bool { return strings.EqualFold(param, name) }):
		parts = append([]string{"namedlambdavariable()"}, parts[1:]...)
	case len(found) > 0:
		parts = parts[len(parts)-len(fields)-1:]
	case len(p.s.block.aliases.named(name)) > 0:
		parts = append([]string{"lateralAliasReference(" + parts[0] + ")"}, parts[1:]...)
	case bareFunctions[name] != "" && name != "grouping__id":
		parts = []string{bareFunctions[name] + "()"}
	}
	p.write(strings.Join(parts, "."))
}

func (p *printer) star(star *ast.Star) {
	var names []string
	for _, m := range p.a.star(star, p.s) {
		names = append(names, m.name)
	}
	p.write(strings.Join(names, ", "))
}

func (p *printer) caseExpr(c *ast.Case) {
	p.write("CASE")
	for _, when := range c.Whens {
		if c.Operand != nil {
			p.write(" WHEN ($ = $) THEN $", c.Operand, when.Cond, when.Then)
		} else {
			p.write(" WHEN $ THEN $", when.Cond, when.Then)
		}
	}
	if c.Else != nil {
		p.write(" ELSE $", c.Else)
	}
	p.write(" END")
}

func (p *printer) subquery(q *ast.Subquery) {
	switch q.Kind {
	case ast.ScalarSubquery:
		p.write("scalarsubquery()")
	case ast.ExistsSubquery:
		p.write("exists()")
	case ast.InSubquery:
		p.write("(")
		p.list(q.Values)
		p.write(" IN (listquery()))")
	}
}
