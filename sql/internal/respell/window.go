package respell

import (
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

// windowUse is a mention of a named window, which is defined further on in the text.
type windowUse struct {
	pos    sqlerr.Pos
	name   string
	window **ast.Window
}

// windowDefinitions is a WINDOW clause, by names in lower case.
type windowDefinitions map[string]*windowDefinition

type windowDefinition struct {
	window *ast.Window
	tokens int
}

// window reads a window's name or its specification into field.
func (r *Reader) window(field **ast.Window) {
	if r.seesWindowSpecification() {
		*field = r.windowSpecification()
		return
	}
	if r.inWindowClause { // the window could come to contain itself
		r.refuse("a named window inside the definition of another")
	}
	bracketed := r.accept("(")
	r.windowUses = append(r.windowUses, windowUse{r.pos(), r.name(), field})
	if bracketed {
		r.expect(")")
	}
}

func (r *Reader) seesWindowSpecification() bool {
	return r.sees("(") && (!isName(r.peek(1)) || r.peek(2).Key != ")")
}

func (r *Reader) windowSpecification() *ast.Window {
	w := &ast.Window{}
	r.expect("(")
	clustered := r.accept("CLUSTER", "BY")
	if clustered || r.accept("PARTITION", "BY") || r.accept("DISTRIBUTE", "BY") {
		r.list(func() { r.part(appendTo(&w.PartitionBy)) })
	}
	if !clustered && (r.accept("ORDER", "BY") || r.accept("SORT", "BY")) {
		r.sortKeys(&w.OrderBy)
	}
	if r.sees("ROWS") || r.sees("RANGE") {
		w.Frame = r.frame()
	}
	r.expect(")")
	return w
}

func (r *Reader) frame() *ast.Frame {
	f := &ast.Frame{Range: r.take().Key == "RANGE", End: ast.Bound{Kind: ast.CurrentRow}}
	between := r.accept("BETWEEN")
	r.bound(&f.Start)
	if between {
		r.expect("AND")
		r.bound(&f.End)
	}
	return f
}

func (r *Reader) bound(b *ast.Bound) {
	switch {
	case r.accept("UNBOUNDED", "PRECEDING"):
		b.Kind = ast.UnboundedPreceding
	case r.accept("UNBOUNDED", "FOLLOWING"):
		b.Kind = ast.UnboundedFollowing
	case r.accept("CURRENT", "ROW"):
		b.Kind = ast.CurrentRow
	default:
		r.part(into(&b.Offset))
		if b.Kind = ast.Preceding; r.accept("FOLLOWING") {
			b.Kind = ast.Following
		} else if !r.accept("PRECEDING") {
			r.expected("PRECEDING or FOLLOWING")
		}
	}
}

// windowClause reads "WINDOW name AS window, ...", in which one name may stand for another.
func (r *Reader) windowClause() windowDefinitions {
	r.expect("WINDOW")
	definitions, firstUse, outer := windowDefinitions{}, len(r.windowUses), r.inWindowClause
	r.list(func() {
		pos, name := r.pos(), strings.ToLower(r.name())
		if definitions[name] != nil {
			fail(sqlerr.InvalidSQLSyntax, pos, "the window `%s` is defined twice", name)
		}
		r.expect("AS")
		start, definition := r.progress(), &windowDefinition{}
		r.inWindowClause = outer || r.seesWindowSpecification()
		r.window(&definition.window)
		definition.tokens, definitions[name] = r.progress()-start, definition
	})
	r.inWindowClause = outer
	for _, use := range r.windowUses[firstUse:] {
		if target := definitions[strings.ToLower(use.name)]; target == nil || target.window == nil {
			fail(sqlerr.InvalidSQLSyntax, use.pos, "`%s` is not a window that this clause spells out", use.name)
		}
	}
	r.applyWindows(definitions, firstUse)
	return definitions
}

// applyWindows settles the uses, from the first given on, that have a definition.
func (r *Reader) applyWindows(definitions windowDefinitions, firstUse int) {
	if len(definitions) == 0 {
		return
	}
	open := r.windowUses[:firstUse]
	for _, use := range r.windowUses[firstUse:] {
		if definition := definitions[strings.ToLower(use.name)]; definition != nil {
			*use.window = definition.window
			r.countRepeats(definition.tokens)
		} else {
			open = append(open, use)
		}
	}
	r.windowUses = open
}

// sortKeys reads the list after ORDER BY.
func (r *Reader) sortKeys(keys *[]ast.SortKey) {
	r.list(func() {
		var key ast.SortKey
		r.part(func(e ast.Expr) {
			key.Expr = e
			*keys = append(*keys, key)
		})
		key.Descending = !r.accept("ASC") && r.accept("DESC")
		key.NullsFirst = !key.Descending
		if r.accept("NULLS") {
			if key.NullsFirst = r.accept("FIRST"); !key.NullsFirst && !r.accept("LAST") {
				r.expected("FIRST or LAST")
			}
		}
	})
}
