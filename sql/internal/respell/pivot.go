package respell

import "github.com/glintsql/glint/sql/ast"

func (r *Reader) pivot() (ast.Relation, *ast.Relation) {
	p := &ast.Pivot{Pos: r.take().Pos()}
	r.expect("(")
	r.list(func() { r.aliasedPart(appendTo(&p.Aggregates)) })
	r.expect("FOR")
	p.Columns = r.columns(r.sees("("))
	r.expect("IN")
	r.bracketedList(func() { r.aliasedPart(appendTo(&p.Values)) })
	r.expect(")")
	return p, &p.Input
}

// columns reads a list of columns in brackets, or else a single one.
func (r *Reader) columns(bracketed bool) []*ast.Column {
	if bracketed {
		return r.columnList()
	}
	return []*ast.Column{r.column()}
}

func (r *Reader) unpivot() (ast.Relation, *ast.Relation) {
	u := &ast.Unpivot{Pos: r.take().Pos()}
	u.IncludeNulls = !r.accept("EXCLUDE", "NULLS") && r.accept("INCLUDE", "NULLS")
	r.expect("(")
	several := r.sees("(")
	if several {
		u.ValueColumns = r.nameList()
	} else {
		u.ValueColumns = []string{r.name()}
	}
	r.expect("FOR")
	u.NameColumn = r.name()
	r.expect("IN")
	r.bracketedList(func() {
		group := ast.UnpivotGroup{Columns: r.columns(several)}
		if r.accept("AS") || isName(r.token()) {
			group.Alias = r.name()
		}
		u.Groups = append(u.Groups, group)
	})
	r.expect(")")
	if r.accept("AS") || r.seesTableAlias() {
		return &ast.Aliased{Pos: r.pos(), Name: r.name(), Input: u}, &u.Input
	}
	return u, &u.Input
}
