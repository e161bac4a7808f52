package respell

import (
	"strings"
	"unicode/utf8"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// name reads a name of one part.
func (r *Reader) name() string {
	if pos := r.pos(); r.seesSpelledName() {
		parts := r.spelledName()
		if len(parts) > 1 {
			fail(sqlerr.IdentifierTooManyNameParts, pos, "the name %q must have one part", strings.Join(parts, "."))
		}
		return parts[0]
	}
	if !isName(r.token()) {
		r.expected("a name")
	}
	t := r.take()
	name := r.source(t)
	if t.Kind == lex.QuotedName {
		return lex.Unquote(name)
	}
	if utf8.RuneCountInString(name) != len(name) {
		fail(sqlerr.InvalidIdentifier, t.Pos(), "a name with letters outside ASCII needs backticks: `%s`", name)
	}
	return name
}

// DottedName reads names separated by dots. It stops before ".*".
func (r *Reader) DottedName() (parts []string) {
	for {
		if r.seesSpelledName() {
			parts = append(parts, r.spelledName()...)
		} else {
			parts = append(parts, r.name())
		}
		if r.sees(".", "*") || !r.accept(".") {
			return parts
		}
	}
}

// seesSpelledName reports whether IDENTIFIER('text') is next.
func (r *Reader) seesSpelledName() bool {
	return r.sees("IDENTIFIER", "(") && r.peek(2).Kind == lex.String && r.peek(3).Key == ")"
}

func (r *Reader) spelledName() (parts []string) {
	r.expect("IDENTIFIER", "(")
	pos, text := r.pos(), r.stringValue()
	r.expect(")")
	parts, err := Read(text, (*Reader).DottedName)
	if err != nil {
		fail(sqlerr.ClassOf(err), pos, "%q is not a valid name", text)
	}
	return parts
}

// computedName reads IDENTIFIER(expression) into field, if that is next.
func (r *Reader) computedName(field *ast.Expr) bool {
	if r.seesSpelledName() || !r.accept("IDENTIFIER", "(") {
		return false
	}
	r.part(into(field))
	r.expect(")")
	return true
}

// nameList reads "(a, b)".
func (r *Reader) nameList() (names []string) {
	r.bracketedList(func() { names = append(names, r.name()) })
	return names
}

func (r *Reader) column() *ast.Column { return &ast.Column{Pos: r.pos(), Parts: r.DottedName()} }

// columnList reads "(a, b.c)".
func (r *Reader) columnList() (columns []*ast.Column) {
	r.bracketedList(func() { columns = append(columns, r.column()) })
	return columns
}

// columnAlias reads "[AS] name" or "[AS] (a, b)", or returns nil. The caller supplies the expression.
func (r *Reader) columnAlias() *ast.Alias {
	if !r.sees("(") && !r.seesColumnAlias() {
		return nil
	}
	if !r.endsItem(r.at + 1) {
		r.accept("AS")
	}
	alias := &ast.Alias{Pos: r.pos()}
	if r.sees("(") {
		alias.Names = r.nameList()
	} else {
		alias.Names = []string{r.name()}
	}
	return alias
}

// tableAlias reads "[AS] name [(a, b)]", or returns nil. The caller supplies the input.
func (r *Reader) tableAlias() *ast.Aliased {
	if !r.accept("AS") && !r.seesTableAlias() {
		return nil
	}
	if joinWords[r.key()] {
		r.expected("an alias")
	}
	alias := &ast.Aliased{Pos: r.pos(), Name: r.name()}
	if r.sees("(") {
		alias.Columns = r.nameList()
	}
	return alias
}
