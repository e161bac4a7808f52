package respell

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/internal/grammar"
	"github.com/glintsql/glint/sql/internal/lex"
	"github.com/glintsql/glint/sql/sqlerr"
)

// leadsToInsert reports whether the rest of the statement has an INSERT in it.
func (r *Reader) leadsToInsert() bool {
	for i := r.at; i+1 < len(r.tokens); i++ {
		if next := r.tokens[i+1].Key; r.tokens[i].Key == "INSERT" && (next == "INTO" || next == "OVERWRITE" && isName(r.tokenAt(i+2))) {
			return true
		}
	}
	return false
}

// insert reads "[WITH ...] INSERT ...".
func (r *Reader) insert() ast.Statement {
	outer := &ast.Query{Pos: r.pos()}
	if r.accept("WITH") {
		r.resolved(func() {
			r.relationForm(func(f *grammar.Form) {
				f.Relation = outer
				r.with(outer)
			})
		})
	}
	query := func() *ast.Query {
		inner := r.completeQuery()
		if outer.Body = inner; outer.With == nil {
			return inner
		}
		return outer
	}
	r.expect("INSERT")
	if r.accept("OVERWRITE", "DIRECTORY") || r.accept("OVERWRITE", "LOCAL", "DIRECTORY") {
		i := r.directory()
		i.Query = query()
		return i
	}
	i := r.insertTarget()
	i.Query = query()
	return i
}

func (r *Reader) insertTarget() *ast.Insert {
	i := &ast.Insert{Overwrite: r.accept("OVERWRITE")}
	if !i.Overwrite {
		r.expect("INTO")
	}
	r.accept("TABLE")
	if i.Table = r.objectName(); r.sees("WITH", "(") {
		r.refuse("WITH options on the table of an INSERT")
	}
	if r.sees("PARTITION") {
		i.Partition = r.partitionSpec(true)
		i.IfNotExists = i.Overwrite && r.accept("IF", "NOT", "EXISTS")
	}
	if r.sees("REPLACE", "WHERE") {
		r.refuse("INSERT ... REPLACE WHERE")
	}
	if i.ByName = r.accept("BY", "NAME"); !i.ByName && r.sees("(") && !r.opensQuery(r.at) {
		i.Columns = r.nameList()
	}
	return i
}

func (r *Reader) directory() *ast.InsertDirectory {
	i, pos := &ast.InsertDirectory{}, r.pos()
	if r.token().Kind == lex.String {
		i.Path = r.location()
	}
	if !r.accept("USING") {
		r.refuse("INSERT OVERWRITE DIRECTORY without USING, which writes a Hive format,")
	}
	if i.Format = r.format(); r.accept("OPTIONS") {
		i.Options = r.options()
	}
	if i.Path, i.Options = r.pathOption(i.Path, i.Options); i.Path == "" {
		fail(sqlerr.InvalidOptions, pos, "the directory needs a path")
	}
	return i
}

// partitionSpec reads "PARTITION (a = 1, b)".
func (r *Reader) partitionSpec(valuesOptional bool) (spec ast.PartitionSpec) {
	r.expect("PARTITION")
	r.bracketedList(func() {
		v := ast.PartitionValue{Pos: r.pos(), Column: r.name()}
		if slices.ContainsFunc(spec, func(other ast.PartitionValue) bool { return strings.EqualFold(other.Column, v.Column) }) {
			fail(sqlerr.DuplicateKey, v.Pos, "the partition column `%s` is given twice", v.Column)
		}
		if r.accept("=") {
			v.Value = r.partitionValue()
		} else if !valuesOptional {
			fail(sqlerr.InvalidSQLSyntax, v.Pos, "the partition column `%s` needs a value", v.Column)
		}
		spec = append(spec, v)
	})
	return spec
}

func (r *Reader) partitionValue() ast.Expr {
	if r.sees("?") || r.sees(":") {
		return r.completeExpr()
	}
	l := r.literal()
	if l == nil {
		r.expected("a literal")
	}
	return l
}

func (r *Reader) optionalPartitionSpec() ast.PartitionSpec {
	if r.sees("PARTITION") {
		return r.partitionSpec(false)
	}
	return nil
}
