package respell

import (
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (r *Reader) cacheTable() ast.Statement {
	r.take()
	c := &ast.CacheTable{Lazy: r.accept("LAZY")}
	r.expect("TABLE")
	if c.Name = r.objectName(); r.accept("OPTIONS") {
		c.Options = r.options()
	}
	if r.accept("AS") || r.token().Kind != lex.End {
		if len(c.Name.Parts) > 1 {
			fail(sqlerr.TempViewNameTooManyNameParts, c.Name.Pos, "CACHE TABLE with a query makes a temporary view, whose name has one part")
		}
		c.Query = r.completeQuery()
	}
	return c
}

func (r *Reader) uncacheTable() ast.Statement {
	r.expect("UNCACHE", "TABLE")
	return &ast.UncacheTable{IfExists: r.accept("IF", "EXISTS"), Name: r.objectName()}
}

func (r *Reader) clearCache() ast.Statement {
	r.expect("CLEAR", "CACHE")
	return &ast.ClearCache{}
}
