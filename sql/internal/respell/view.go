package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// createTemporary reads "CREATE [OR REPLACE] TEMPORARY kind name". A name of several parts is an
// error of the given class.
func (r *Reader) createTemporary(qualified sqlerr.Class) (name ast.Name, replace bool) {
	r.expect("CREATE")
	replace = r.accept("OR", "REPLACE")
	r.take()
	kind := strings.ToLower(r.take().Key)
	if r.sees("IF", "NOT", "EXISTS") {
		fail(sqlerr.InvalidSQLSyntax, r.pos(), "a temporary %s cannot have IF NOT EXISTS", kind)
	}
	if name = r.objectName(); len(name.Parts) > 1 {
		fail(qualified, name.Pos, "the name of a temporary %s must have one part", kind)
	}
	return name, replace
}

func (r *Reader) createView() ast.Statement {
	v := r.viewName()
	if v.Scope != ast.Lasting && (r.sees("USING") || r.sees("(") && r.tokenAt(r.afterBrackets()).Key == "USING") {
		return r.viewSource(&ast.CreateViewUsing{Name: v.Name, Replace: v.Replace, Scope: v.Scope})
	}
	if r.sees("(") {
		r.bracketedList(func() {
			v.Columns, v.ColumnComments = append(v.Columns, r.name()), append(v.ColumnComments, r.comment())
		})
	}
	r.clauses(map[string]func(){
		"COMMENT": func() { v.Comment = r.stringValue() },
		"TBLPROPERTIES": func() {
			if v.Scope != ast.Lasting {
				r.refuse("TBLPROPERTIES on a temporary view")
			}
			v.Properties = r.options()
		},
		"WITH": func() {
			if r.expect("SCHEMA"); !r.accept("COMPENSATION") {
				r.refuse("a schema mode other than COMPENSATION")
			}
		},
	})
	r.expect("AS")
	v.Query, v.Text = r.queryText()
	return v
}

// viewName reads a CREATE VIEW up to and including the name.
func (r *Reader) viewName() *ast.CreateView {
	r.expect("CREATE")
	v := &ast.CreateView{Replace: r.accept("OR", "REPLACE")}
	if r.accept("GLOBAL") {
		v.Scope = ast.GlobalTemporary
	}
	if !r.acceptAny("TEMPORARY", "TEMP") {
		v.Scope = ast.Lasting
	}
	r.expect("VIEW")
	if r.sees("IF", "NOT", "EXISTS") && (v.Replace || v.Scope != ast.Lasting) {
		fail(sqlerr.InvalidSQLSyntax, r.pos(), "IF NOT EXISTS goes with neither TEMPORARY nor OR REPLACE")
	}
	v.IfNotExists = r.accept("IF", "NOT", "EXISTS")
	if v.Name = r.objectName(); len(v.Name.Parts) > 1 && v.Scope != ast.Lasting {
		fail(sqlerr.TempViewNameTooManyNameParts, v.Name.Pos, "the name of a temporary view must have one part")
	}
	return v
}

// queryText reads a query, and also returns it as it was written.
func (r *Reader) queryText() (*ast.Query, string) {
	start, query := r.token().Start, r.completeQuery()
	return query, r.text[start:r.peek(-1).Stop]
}

func (r *Reader) viewSource(v *ast.CreateViewUsing) ast.Statement {
	if r.accept("(") {
		v.Schema = r.fields(false)
		r.closeList()
	}
	r.expect("USING")
	v.Format = r.format()
	if r.accept("OPTIONS") {
		v.Options = r.options()
	}
	return v
}

func (r *Reader) dropView() ast.Statement {
	r.expect("DROP", "VIEW")
	return &ast.DropView{IfExists: r.accept("IF", "EXISTS"), Name: r.objectName()}
}

// options reads "(key [=] value, ...)".
func (r *Reader) options() (options []ast.Option) {
	given := map[string]bool{}
	r.bracketedList(func() {
		pos, key := r.pos(), r.optionKey()
		if given[key] {
			fail(sqlerr.DuplicateKey, pos, "the option %q is given twice", key)
		}
		given[key] = true
		r.accept("=")
		options = append(options, ast.Option{Key: key, Value: r.optionValue()})
	})
	return options
}

func (r *Reader) optionKey() string {
	if r.token().Kind == lex.String {
		return lex.Unquote(r.source(r.take()))
	}
	return strings.Join(r.DottedName(), ".")
}

func (r *Reader) optionValue() string {
	switch {
	case r.token().Kind == lex.Number:
		return r.source(r.take())
	case r.sees("TRUE") || r.sees("FALSE"):
		return strings.ToLower(r.take().Key)
	}
	return r.stringValue()
}
