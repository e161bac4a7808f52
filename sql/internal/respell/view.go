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
	name, replace := r.createTemporary(sqlerr.TempViewNameTooManyNameParts)
	if r.sees("USING") || r.sees("(") && r.tokenAt(r.afterBrackets()).Key == "USING" {
		return r.viewSource(&ast.CreateViewUsing{Name: name, Replace: replace})
	}
	v := &ast.CreateView{Name: name, Replace: replace}
	if r.sees("(") {
		r.bracketedList(func() {
			v.Columns = append(v.Columns, r.name())
			r.comment()
		})
	}
	if r.comment(); r.sees("TBLPROPERTIES") {
		r.refuse("TBLPROPERTIES on a temporary view")
	}
	r.expect("AS")
	v.Query = r.completeQuery()
	return v
}

func (r *Reader) viewSource(v *ast.CreateViewUsing) ast.Statement {
	if r.accept("(") {
		v.Schema = r.fields(false)
		r.closeList()
	}
	r.expect("USING")
	v.Format = strings.ToLower(strings.Join(r.DottedName(), "."))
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
