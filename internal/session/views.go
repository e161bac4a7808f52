package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// key returns the key of a temporary view or function. None has a name of several parts.
func key(name ast.Name) string { return strings.ToLower(strings.Join(name.Parts, "\x00")) }

func quoted(name ast.Name) string { return "`" + strings.Join(name.Parts, "`.`") + "`" }

func (st *statement) createView(ctx context.Context, c *ast.CreateView) error {
	return st.putView(c.Name, c.Replace, func() (*analyzer.View, error) {
		return analyzer.DefineView(ctx, st.analyzerConfig(ctx), c)
	})
}

func (st *statement) createViewUsing(ctx context.Context, c *ast.CreateViewUsing) error {
	source := catalog.Descriptor{Format: c.Format, Schema: c.Schema, Options: map[string]string{}}
	for _, option := range c.Options {
		if strings.EqualFold(option.Key, "path") {
			source.Paths = append(source.Paths, option.Value)
		} else {
			source.Options[option.Key] = option.Value
		}
	}
	return st.putView(c.Name, c.Replace, func() (*analyzer.View, error) {
		// Each query opens the source afresh. This reports a bad path or option now.
		_, err := st.engine.Open(ctx, source)
		return &analyzer.View{Source: &source}, err
	})
}

func (st *statement) putView(name ast.Name, replace bool, define func() (*analyzer.View, error)) error {
	if _, exists := st.views[key(name)]; exists && !replace {
		return sqlerr.TempTableOrViewAlreadyExists.At(name.Pos,
			"the temporary view %s exists; use CREATE OR REPLACE to change it", quoted(name))
	}
	view, err := define()
	if err != nil {
		return err
	}
	st.views = maps.Clone(st.views)
	st.views[key(name)] = view
	return nil
}

func (st *statement) dropView(ctx context.Context, c *ast.DropView) error {
	if _, exists := st.views[key(c.Name)]; exists {
		st.views = maps.Clone(st.views)
		delete(st.views, key(c.Name))
		return nil
	}
	last := len(c.Name.Parts) - 1
	name := catalog.Name{Database: database(c.Name.Parts[:last]), Table: strings.ToLower(c.Name.Parts[last])}
	if _, err := st.engine.Catalog.Table(ctx, name); err == nil {
		return sqlerr.WrongCommandForObjectType.At(c.Name.Pos, "%s is a table, not a view", quoted(c.Name))
	}
	if c.IfExists {
		return nil
	}
	return sqlerr.TableOrViewNotFound.At(c.Name.Pos, "no view named %s%s",
		quoted(c.Name), sqlerr.Suggest(name.Table, slices.Collect(maps.Keys(st.views))))
}

// database returns the database that a namespace stands for. An empty one is the current database.
func database(namespace []string) string {
	if len(namespace) > 0 && strings.EqualFold(namespace[0], catalogName) {
		namespace = namespace[1:]
	}
	if len(namespace) == 0 {
		return catalog.DefaultDatabase
	}
	return strings.ToLower(strings.Join(namespace, "."))
}

// showTables lists a database's tables, and then the temporary views, which belong to none.
func (st *statement) showTables(ctx context.Context, c *ast.ShowTables) (result, error) {
	db := database(c.Namespace.Parts)
	tables, err := st.engine.Catalog.Tables(ctx, db)
	if err != nil {
		return nil, sqlerr.WithPos(err, c.Namespace.Pos)
	}
	heading := "tableName"
	if c.Views {
		heading, tables = "viewName", nil
	}
	tables = matching(tables, c.Pattern)
	names := slices.Concat(tables, matching(slices.Collect(maps.Keys(st.views)), c.Pattern))
	namespaces, temporary := make([]string, len(names)), make([]bool, len(names))
	for i := range names {
		if temporary[i] = i >= len(tables); !temporary[i] {
			namespaces[i] = db
		}
	}
	return result{
		textColumn("namespace", namespaces...), textColumn(heading, names...),
		{"isTemporary", vector.Of(types.Boolean, temporary...)},
	}, nil
}

func selectAll(table ast.Name) *ast.Query {
	return &ast.Query{Body: &ast.Select{
		Items: []ast.Expr{&ast.Star{}},
		From:  &ast.Table{Pos: table.Pos, Name: table.Parts},
	}}
}

func (st *statement) describe(ctx context.Context, query *ast.Query) (result, error) {
	analyzed, err := st.analyze(ctx, query)
	if err != nil {
		return nil, err
	}
	schema := analyzed.schema()
	typeNames, comments := make([]string, len(schema)), vector.New(types.String, 0)
	for i, f := range schema {
		typeNames[i] = f.Type.String()
		comments.AppendNull()
	}
	return result{textColumn("col_name", schema.Names()...), textColumn("data_type", typeNames...), {"comment", comments}}, nil
}
