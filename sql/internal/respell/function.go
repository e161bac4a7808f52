package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (r *Reader) createFunction() ast.Statement {
	f := &ast.CreateFunction{}
	f.Name, f.Replace = r.createTemporary(sqlerr.InvalidSQLSyntax)
	if r.sees("AS") {
		r.refuse("a function defined by a Java class")
	}
	r.bracketedOptionalList(func() { f.Params = append(f.Params, r.functionParam()) })
	checkParams(f)
	table := r.accept("RETURNS", "TABLE")
	if table && r.accept("(") {
		f.Columns = r.fields(false)
		r.closeList()
	} else if !table && r.accept("RETURNS") {
		f.Returns = r.Type()
	}
	r.functionTraits(f)
	r.expect("RETURN")
	switch pos := r.pos(); {
	case table:
		f.Query = r.completeQuery()
	case r.startsQuery(r.at):
		f.Body = &ast.Subquery{Pos: pos, Query: r.completeQuery()}
	default:
		f.Body = r.completeExpr()
	}
	return f
}

func (r *Reader) functionParam() ast.FunctionParam {
	p := ast.FunctionParam{Name: r.name(), Type: r.Type()}
	if r.sees("NOT", "NULL") {
		r.refuse("NOT NULL on a function's parameter")
	}
	if r.comment(); r.accept("DEFAULT") {
		p.Default = r.completeExpr()
	}
	r.comment()
	return p
}

func checkParams(f *ast.CreateFunction) {
	declared := map[string]bool{}
	for i, p := range f.Params {
		folded := strings.ToLower(p.Name)
		if declared[folded] {
			fail(sqlerr.DuplicateRoutineParameterNames, f.Name.Pos, "the function has two parameters named `%s`", p.Name)
		}
		if declared[folded] = true; i > 0 && p.Default == nil && f.Params[i-1].Default != nil {
			fail(sqlerr.UserDefinedFunctions, f.Name.Pos, "the parameter `%s` needs a default, as the one before it has one", p.Name)
		}
	}
}

// functionTraits reads the clauses before RETURN. Most only state what the body shows anyway.
func (r *Reader) functionTraits(f *ast.CreateFunction) {
	for {
		switch {
		case r.sees("COMMENT"):
			f.Comment = r.comment()
		case r.accept("LANGUAGE", "SQL"), r.accept("DETERMINISTIC"), r.accept("NOT", "DETERMINISTIC"),
			r.accept("CONTAINS", "SQL"), r.accept("READS", "SQL", "DATA"), r.accept("CALLED", "ON", "NULL", "INPUT"):
		case r.sees("LANGUAGE"), r.sees("SPECIFIC"), r.sees("SQL", "SECURITY"), r.sees("RETURNS", "NULL"),
			r.sees("NO", "SQL"), r.sees("MODIFIES"):
			r.refuse("a function with " + r.key() + " " + r.source(r.peek(1)))
		default:
			return
		}
	}
}

func (r *Reader) dropFunction() ast.Statement {
	r.expect("DROP")
	r.take()
	r.expect("FUNCTION")
	return &ast.DropFunction{IfExists: r.accept("IF", "EXISTS"), Name: r.objectName()}
}

func (r *Reader) showFunctions() ast.Statement {
	r.expect("SHOW")
	s := &ast.ShowFunctions{User: !r.sees("SYSTEM"), System: !r.sees("USER"), Pattern: "*"}
	r.acceptAny("USER", "SYSTEM", "ALL")
	r.expect("FUNCTIONS")
	if r.sees("IN") || r.sees("FROM") {
		r.refuse("SHOW FUNCTIONS in a schema")
	}
	if r.accept("LIKE") || r.token().Kind != lex.End {
		s.Pattern = strings.Join(r.functionName().Parts, ".")
	}
	return s
}

func (r *Reader) describeFunction() ast.Statement {
	r.take()
	r.expect("FUNCTION")
	return &ast.DescribeFunction{Extended: r.accept("EXTENDED"), Name: r.functionName()}
}

// functionName reads a name, a string or an operator.
func (r *Reader) functionName() ast.Name {
	_, isOperator := valueOperators[r.key()]
	switch pos := r.pos(); {
	case r.token().Kind == lex.String:
		return ast.Name{Pos: pos, Parts: []string{r.stringValue()}}
	case isOperator || r.sees("~") || r.sees("!"):
		return ast.Name{Pos: pos, Parts: []string{r.source(r.take())}}
	}
	return r.objectName()
}
