package analyzer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// GlobalDatabase is the database that qualifies the names of global temporary views.
const GlobalDatabase = "global_temp"

// TemporaryView returns the view, of the session or global, that a dotted name stands for, or nil.
func (c Config) TemporaryView(parts []string) *View {
	switch name := strings.ToLower(parts[len(parts)-1]); {
	case len(parts) == 1:
		return c.Views[name]
	case len(parts) == 2 && strings.EqualFold(parts[0], GlobalDatabase):
		return c.GlobalViews[name]
	}
	return nil
}

// DatabaseOf returns the database that a namespace stands for. An empty one is the current database.
func (c Config) DatabaseOf(namespace []string) string {
	if len(namespace) > 0 && strings.EqualFold(namespace[0], c.Context.Env.Catalog) {
		namespace = namespace[1:]
	}
	if len(namespace) == 0 {
		return cmp.Or(c.Database, catalog.DefaultDatabase)
	}
	return strings.ToLower(strings.Join(namespace, "."))
}

// Qualify returns the name in the catalog that a dotted name stands for.
func (c Config) Qualify(parts []string) catalog.Name {
	last := len(parts) - 1
	return catalog.Name{Database: c.DatabaseOf(parts[:last]), Table: strings.ToLower(parts[last])}
}

// temporary returns nil if there is no such view.
func (a *analyzer) temporary(parts []string, pos sqlerr.Pos) *relation {
	v := a.TemporaryView(parts)
	if v == nil {
		return nil
	}
	a.refuseTemporary("view", quote(parts...), pos)
	name := strings.Split(strings.ToLower(strings.Join(parts, "\x00")), "\x00")
	return a.substituted(a.view(name, v, pos), pos, name...)
}

func (a *analyzer) refuseTemporary(kind, name string, pos sqlerr.Pos) {
	if a.lasting {
		fail(sqlerr.InvalidTempObjReference, pos, "a lasting view cannot use the temporary %s %s", kind, name)
	}
}

// catalogTable returns nil if there is no such table or view.
func (a *analyzer) catalogTable(parts []string, pos sqlerr.Pos) *relation {
	if a.Catalog == nil {
		return nil
	}
	name := a.Qualify(parts)
	entry, err := catalog.Lookup(a.ctx, a.Catalog, name)
	if errors.Is(err, sqlerr.TableOrViewNotFound) || errors.Is(err, sqlerr.SchemaNotFound) {
		return nil
	}
	check(err, pos)
	full := []string{a.Context.Env.Catalog, name.Database, name.Table}
	if entry.Kind == catalog.View {
		return a.substituted(a.view(full, storedView(&entry.Definition, full, pos), pos), pos, full...)
	}
	table, err := entry.Open(a.ctx, a.Context.Env.TimeZone)
	check(err, pos)
	return a.substituted(a.asDefined(a.scan(table, full...), &entry.Definition), pos, full...)
}

// asDefined applies a table's definition to its scan. Others write the files of an external
// table too, so its CHAR values are padded as they are read, unless its format has writers pad them.
func (a *analyzer) asDefined(r *relation, d *catalog.Definition) *relation {
	columns := r.columns()
	if !slices.Equal(schemaOf(columns), d.Schema()) {
		fail(sqlerr.SchemaChanged, 0, "the table is defined as %s, but its data is now %s; create it again",
			types.Struct(d.Schema()...), types.Struct(schemaOf(columns)...))
	}
	if len(d.Dropped) > 0 {
		r.node = &plan.Filter{Input: r.node, Condition: a.call("not", 0, a.inPartitions(columns, d))}
	}
	var padded []plan.Named
	for i, c := range d.Columns {
		if stored := columns[i].Ref(); d.Kind == catalog.External && d.Format != "delta" {
			if e := a.fitLengths(stored, c.Declared, ""); e != stored {
				padded = append(padded, a.define(c.Name, e))
				r.attrs[i].Column = padded[len(padded)-1].Column
			}
		}
	}
	r.node = extend(r.node, padded...)
	return a.declare(r, d.Columns)
}

// inPartitions tests whether a row is in one of the dropped partitions.
func (a *analyzer) inPartitions(columns []plan.Column, d *catalog.Definition) *plan.Expr {
	restore, err := a.Context.InZone("UTC")
	check(err, 0)
	defer restore()
	var tests []*plan.Expr
	for _, partition := range d.Dropped {
		var terms []*plan.Expr
		for i, value := range partition {
			if c := columns[d.Index(d.PartitionBy[i])]; value == nil {
				terms = append(terms, a.call("isnull", 0, c.Ref()))
			} else {
				terms = append(terms, a.call("<=>", 0, c.Ref(), a.cast(text(*value), c.Type, 0)))
			}
		}
		tests = append(tests, plan.And(terms...))
	}
	return plan.Or(tests...)
}

// declare notes what the columns of r were declared with, beyond their types.
func (a *analyzer) declare(r *relation, columns []catalog.Column) *relation {
	for i, c := range columns {
		if c.Lengths != nil || c.Comment != "" || c.Default != "" {
			a.declared[r.attrs[i].ID] = c
		}
	}
	return r
}

// inherit notes that a column is another under a new number.
func (a *analyzer) inherit(column, source plan.ColumnID) {
	if d, ok := a.declared[source]; ok {
		a.declared[column] = d
	}
}

// declarations returns the columns, each with what was declared of the table's column that it passes on.
func (a *analyzer) declarations(columns []plan.Column) []catalog.Column {
	all := make([]catalog.Column, len(columns))
	for i, c := range columns {
		d := a.declared[c.ID]
		all[i] = catalog.Column{Name: c.Name, Declared: types.Declared{Type: c.Type, Lengths: d.Lengths}, Comment: d.Comment, Default: d.Default}
	}
	return all
}

// Describe is like [Analyze], and also returns the result's columns as a table made from it would have them.
func Describe(ctx context.Context, config Config, query *ast.Query) (node plan.Node, columns []catalog.Column, err error) {
	defer catch(&err)
	a := newAnalyzer(ctx, config)
	r := a.query(query, nil)
	return a.exact(r), a.declarations(r.columns()), nil
}
