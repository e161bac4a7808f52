// Package ddl runs the commands on a catalog's databases, tables and views: those that define,
// fill and describe them. What belongs to one session, such as its temporary views, is not here.
package ddl

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Target returns the folder that a descriptor describes, for INSERT OVERWRITE DIRECTORY.
type Target func(context.Context, catalog.Descriptor) (catalog.Writable, error)

// Runner runs one statement.
type Runner struct {
	// Config is what names mean. Its Context serves every plan of the statement.
	analyzer.Config
	Target Target
	// Fill runs a plan into a write, commits or aborts that, and returns the number of rows.
	Fill func(context.Context, plan.Node, catalog.Write) (int64, error)
	// Collect runs a plan and returns its columns.
	Collect func(context.Context, plan.Node) ([]*vector.Vector, error)
	// DynamicOverwrite narrows an INSERT OVERWRITE to the partitions that receive a row.
	DynamicOverwrite bool
}

// Run runs a command, and returns its result if it has one.
func (r *Runner) Run(ctx context.Context, command ast.Statement) (Result, error) {
	switch c := command.(type) {
	case *ast.CreateDatabase:
		return nil, sqlerr.WithPos(r.createDatabase(ctx, c), c.Name.Pos)
	case *ast.AlterDatabase:
		return nil, sqlerr.WithPos(r.alterDatabase(ctx, c), c.Name.Pos)
	case *ast.DropDatabase:
		return nil, sqlerr.WithPos(r.dropDatabase(ctx, c), c.Name.Pos)
	case *ast.CreateTable:
		return nil, r.createTable(ctx, c)
	case *ast.CreateView:
		return nil, r.createView(ctx, c)
	case *ast.Insert:
		return nil, r.insert(ctx, c)
	case *ast.InsertDirectory:
		return nil, r.insertDirectory(ctx, c)
	case *ast.AlterTable:
		return nil, r.alter(ctx, c)
	case *ast.Truncate:
		return nil, r.truncate(ctx, c)
	case *ast.DropTable:
		return nil, r.drop(ctx, c.Name, false, c.IfExists)
	case *ast.DropView:
		return nil, r.drop(ctx, c.Name, true, c.IfExists)
	case *ast.Analyze:
		return nil, r.analyze(ctx, c)
	case *ast.Refresh:
		return nil, r.refresh(ctx, c)
	}
	return r.show(ctx, command)
}

// show runs a command that changes nothing.
func (r *Runner) show(ctx context.Context, command ast.Statement) (Result, error) {
	switch c := command.(type) {
	case *ast.ShowCatalogs:
		return Result{Text("catalog", Matching([]string{r.Context.Env.Catalog}, c.Pattern)...)}, nil
	case *ast.ShowCurrentDatabase:
		return Result{Text("catalog", r.Context.Env.Catalog), Text("namespace", r.DatabaseOf(nil))}, nil
	case *ast.ShowDatabases:
		return r.showDatabases(ctx, c)
	case *ast.DescribeDatabase:
		return r.describeDatabase(ctx, c)
	case *ast.ShowTables:
		return r.showTables(ctx, c)
	case *ast.ShowColumns:
		return r.showColumns(ctx, c)
	case *ast.ShowPartitions:
		return r.showPartitions(ctx, c)
	case *ast.ShowProperties:
		return r.showProperties(ctx, c)
	case *ast.ShowCreateTable:
		return r.showCreateTable(ctx, c)
	case *ast.DescribeTable:
		return r.describeTable(ctx, c)
	case *ast.DescribeColumn:
		return r.describeColumn(ctx, c)
	case *ast.DescribeQuery:
		return r.describeQuery(ctx, c)
	}
	return nil, sqlerr.Internal.New("no command for %T", command)
}

func (r *Runner) editor() (catalog.Editor, error) {
	if editor, ok := r.Catalog.(catalog.Editor); ok {
		return editor, nil
	}
	return nil, sqlerr.UnsupportedFeature.New("the engine's catalog cannot be changed with SQL, as it is no catalog.Editor")
}

// edit changes the definition of a table or a view.
func (r *Runner) edit(ctx context.Context, o *object, edit func(*catalog.Definition) error) error {
	editor, err := r.editor()
	if err != nil {
		return err
	}
	return sqlerr.WithPos(editor.Alter(ctx, o.name, edit), o.written.Pos)
}

// unless returns nil for an error of a class that the statement excuses.
func unless(excused bool, class sqlerr.Class, err error) error {
	if excused && errors.Is(err, class) {
		return nil
	}
	return err
}

// Result is the columns of a command's answer. Most commands have none.
type Result []Column

// Column is a column of a [Result].
type Column struct {
	Name   string
	Values *vector.Vector
}

// Text returns a column of strings.
func Text(name string, values ...string) Column {
	return Column{name, vector.OfText(types.String, values...)}
}

// textResult returns a result of strings with no rows so far.
func textResult(names ...string) (r Result) {
	for _, name := range names {
		r = append(r, Text(name))
	}
	return r
}

// add appends a row of strings. The columns past the last of them are NULL.
func (r Result) add(values ...string) {
	for i, column := range r {
		if i < len(values) {
			column.Values.AppendText(values[i])
		} else {
			column.Values.AppendNull()
		}
	}
}

// Matching returns the sorted names that match the pattern of a SHOW command. As in Spark, each
// alternative is a regular expression in which * is any text, and a malformed one matches nothing.
func Matching(names []string, pattern string) []string {
	var matches []string
	for alternative := range strings.SplitSeq(strings.TrimSpace(pattern), "|") {
		re, err := regexp.Compile("(?is)^(?:" + strings.ReplaceAll(alternative, "*", ".*") + ")$")
		for _, name := range names {
			if err == nil && re.MatchString(name) {
				matches = append(matches, name)
			}
		}
	}
	slices.Sort(matches)
	return slices.Compact(matches)
}

// withOptions returns a copy of values with the options set.
func withOptions(values map[string]string, options []ast.Option) map[string]string {
	all := map[string]string{}
	maps.Copy(all, values)
	for _, o := range options {
		all[o.Key] = o.Value
	}
	return all
}
