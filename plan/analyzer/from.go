package analyzer

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// relation analyzes a source of rows. Names that it does not define itself are looked up in outer.
func (a *analyzer) relation(r ast.Relation, outer *scope) *relation {
	switch r := r.(type) {
	case nil:
		return oneRow()
	case *ast.Query:
		return a.query(r, outer)
	case *ast.Select:
		return a.selectBlock(r, &ast.Query{}, outer)
	case *ast.SetOp:
		return a.setOp(r, a.relations(r.Inputs, outer))
	case *ast.Values:
		return a.values(r, outer)
	case *ast.Table:
		return a.table(r, outer)
	case *ast.TableFunction:
		return a.tableFunction(r.Call, outer)
	case *ast.Aliased:
		return outer.applyHints(alias(r, a.relation(r.Input, outer)), r.Name)
	case *ast.Join:
		return a.join(r, outer)
	case *ast.LateralView:
		return a.lateralView(r, outer)
	case *ast.Pivot:
		return a.pivot(r, outer)
	case *ast.Unpivot:
		return a.unpivot(r, outer)
	case *ast.Sample:
		return a.sample(r, outer)
	}
	fail(sqlerr.UnsupportedFeature, 0, "a relation of type %T cannot be analyzed", r)
	return nil
}

func (a *analyzer) relations(list []ast.Relation, outer *scope) []*relation {
	relations := make([]*relation, len(list))
	for i, r := range list {
		relations[i] = a.relation(r, outer)
	}
	return relations
}

// source analyzes what stands in FROM. The names of the tables in a subquery do not reach outside it.
func (a *analyzer) source(r ast.Relation, outer *scope) *relation {
	input := a.relation(r, outer)
	if _, ok := r.(*ast.Query); ok {
		input.namespace = namespace{attrs: attributes(input.columns())}
	}
	return input
}

func alias(as *ast.Aliased, input *relation) *relation {
	if have := len(input.columns()); len(as.Columns) > 0 && len(as.Columns) != have {
		class := sqlerr.AssignmentArityMismatch
		switch as.Input.(type) {
		case *ast.Values:
			class = sqlerr.InvalidInlineTable
		case *ast.TableFunction:
			class = sqlerr.NumTableValueAliasesMismatch
		}
		fail(class, as.Pos, "%s has %d column(s) but %d name(s)", quote(as.Name), have, len(as.Columns))
	}
	r := input.renamed(as.Name, as.Columns, as.Pos)
	r.hinted = input.hinted
	return r
}

// table resolves a name to a CTE, a temporary view, a table of the catalog or files, in that order.
func (a *analyzer) table(t *ast.Table, outer *scope) *relation {
	if t.AsOf != nil {
		return a.pastTable(t, outer)
	}
	parts := t.Name
	if t.NameExpr != nil {
		parts = a.nameFrom(t.NameExpr)
	}
	name := strings.ToLower(parts[len(parts)-1])
	var r *relation
	if c := outer.findCTE(name); c != nil && len(parts) == 1 {
		r = a.useCTE(c, t.Pos)
	} else if r = a.temporary(parts, t.Pos); r == nil {
		r = a.catalogTable(parts, t.Pos)
	}
	if r != nil && len(t.Options) > 0 {
		fail(sqlerr.UnsupportedFeature, t.Pos, "WITH options apply only to files, as in csv.`path`")
	}
	if r == nil && len(parts) == 2 {
		r = a.files(parts[0], parts[1], t)
	}
	if r == nil {
		fail(sqlerr.TableOrViewNotFound, t.Pos, "no table or view named %s%s", quote(parts...), sqlerr.Suggest(name, a.tableNames(outer)))
	}
	return outer.applyHints(r, name)
}

// files returns nil if the format is not known, as when it is really a database's name.
func (a *analyzer) files(format, path string, t *ast.Table) *relation {
	if a.Open == nil {
		return nil
	}
	d := catalog.Descriptor{Format: strings.ToLower(format), Paths: []string{path}, Options: map[string]string{}}
	for _, option := range t.Options {
		d.Options[option.Key] = option.Value
	}
	table, err := a.openSource(d)
	if errors.Is(err, sqlerr.DataSourceNotFound) {
		return nil
	}
	check(err, t.Pos)
	return a.scan(table, format, path)
}

// openSource opens a table in the time zone of the query.
func (a *analyzer) openSource(d catalog.Descriptor) (catalog.Table, error) {
	d.TimeZone = a.Context.Env.TimeZone
	return a.Open(a.ctx, d)
}

// tableNames lists what a misspelt table may have meant.
func (a *analyzer) tableNames(s *scope) []string {
	names := slices.Collect(maps.Keys(a.Views))
	for ; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.ctes))
	}
	if a.Catalog != nil {
		tables, _ := a.Catalog.Tables(a.ctx, a.Database) // a failure only costs the suggestion
		names = append(names, tables...)
	}
	return names
}

func (a *analyzer) scan(table catalog.Table, name ...string) *relation {
	n := &plan.Scan{Name: name[len(name)-1], Table: table, Columns: a.newColumns(table.Schema())}
	for i := range n.Columns {
		n.Ordinals = append(n.Ordinals, i)
	}
	r := relationOf(n, name...)
	if declaring, ok := table.(catalog.Declaring); ok {
		a.declare(r, declaring.Columns())
	}
	a.addMetadata(r, n, name)
	return r
}

func (a *analyzer) sample(s *ast.Sample, outer *scope) *relation {
	r := a.source(s.Input, outer)
	var seed []*plan.Expr
	if s.Seed != nil {
		seed = append(seed, integer(types.BigInt, *s.Seed))
	}
	keep := a.call("<", s.Pos, a.call("rand", s.Pos, seed...), plan.Literal(vector.Of(types.Double, s.Fraction)))
	r.node = &plan.Filter{Input: r.node, Condition: keep}
	return r
}
