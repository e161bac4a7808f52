package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
)

// databaseForms returns a form in each of the spellings that a database has.
func databaseForms(before, after string) []string {
	return []string{before + " DATABASE" + after, before + " SCHEMA" + after, before + " NAMESPACE" + after}
}

func (r *Reader) acceptDatabase() bool { return r.acceptAny("DATABASE", "SCHEMA", "NAMESPACE") }

func (r *Reader) createDatabase() ast.Statement {
	if r.take(); !r.acceptDatabase() {
		r.expected("'DATABASE'")
	}
	c := &ast.CreateDatabase{IfNotExists: r.accept("IF", "NOT", "EXISTS"), Name: r.objectName()}
	r.clauses(map[string]func(){
		"COMMENT":  func() { c.Comment = r.stringValue() },
		"LOCATION": func() { r.refuse("a LOCATION for a database") },
		"WITH": func() {
			if !r.acceptAny("DBPROPERTIES", "PROPERTIES") {
				r.expected("'DBPROPERTIES'")
			}
			c.Properties = r.options()
		},
	})
	return c
}

func (r *Reader) alterDatabase() ast.Statement {
	r.at += 2
	a := &ast.AlterDatabase{Name: r.objectName()}
	if r.sees("SET", "LOCATION") {
		r.refuse("a LOCATION for a database")
	}
	if key := r.peek(1).Key; key != "DBPROPERTIES" && key != "PROPERTIES" {
		r.expected("'SET DBPROPERTIES'")
	}
	a.Change = r.setProperties()
	return a
}

func (r *Reader) dropDatabase() ast.Statement {
	r.at += 2
	return &ast.DropDatabase{
		IfExists: r.accept("IF", "EXISTS"), Name: r.objectName(), Cascade: !r.accept("RESTRICT") && r.accept("CASCADE"),
	}
}

func (r *Reader) use() ast.Statement {
	if r.take(); isName(r.peek(1)) {
		r.acceptDatabase()
	}
	return &ast.Use{Name: r.objectName()}
}

func (r *Reader) showDatabases() ast.Statement {
	r.at += 2
	if r.acceptAny("IN", "FROM") && !r.accept("SPARK_CATALOG") {
		r.refuse("a namespace inside a database")
	}
	return &ast.ShowDatabases{Pattern: r.pattern()}
}

func (r *Reader) showCatalogs() ast.Statement {
	r.at += 2
	return &ast.ShowCatalogs{Pattern: r.pattern()}
}

func (r *Reader) showCurrentDatabase() ast.Statement {
	r.at += 3
	return &ast.ShowCurrentDatabase{}
}

func (r *Reader) describeDatabase() ast.Statement {
	r.at += 2
	return &ast.DescribeDatabase{Extended: isName(r.peek(1)) && r.accept("EXTENDED"), Name: r.objectName()}
}

// pattern reads the "[LIKE] 'pattern'" of a SHOW command.
func (r *Reader) pattern() string {
	if r.accept("LIKE") || r.token().Kind == lex.String {
		return r.stringValue()
	}
	return "*"
}
