// Package analyzer turns a syntax tree into a logical plan. It resolves names, binds functions,
// inserts casts and names the output columns, all by Spark's rules, and it lowers the many forms of
// SQL to the few nodes of package plan.
package analyzer

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Config is what the names in a statement can refer to. Only Context is required.
type Config struct {
	Context *plan.Context
	Catalog catalog.Catalog
	// Database is the current one; empty means catalog.DefaultDatabase.
	Database string
	// Open serves names such as parquet.`path`.
	Open catalog.Opener
	// Views and Functions are the session's temporary ones, by name in lower case. They are only read.
	Views     map[string]*View
	Functions map[string]*Function
	// Positional and Named are the values of ? and :name, each one row.
	Positional []*vector.Vector
	Named      map[string]*vector.Vector
}

// View is a temporary view: a table, or a query that [DefineView] has checked.
type View struct {
	Table catalog.Table
}

// Function is a function written in SQL that [DefineFunction] has checked.
type Function struct {
	Definition *ast.CreateFunction
}

// Schema returns the view's columns.
func (v *View) Schema() types.Schema { return v.Table.Schema() }

// Analyze returns the plan of a query. Its output has the names and the order of the result's columns.
func Analyze(ctx context.Context, config Config, query *ast.Query) (plan.Node, error) {
	return nil, sqlerr.UnsupportedFeature.New("queries are not supported")
}

// DefineView checks the query of a CREATE VIEW, which may replace one of config.Views.
func DefineView(ctx context.Context, config Config, create *ast.CreateView) (*View, error) {
	return nil, sqlerr.UnsupportedFeature.New("views are not supported")
}

// DefineFunction checks a CREATE FUNCTION, which may replace one of config.Functions.
func DefineFunction(ctx context.Context, config Config, create *ast.CreateFunction) (*Function, error) {
	return nil, sqlerr.UnsupportedFeature.New("functions are not supported")
}
