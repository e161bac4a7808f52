// Package analyzer turns a syntax tree into a logical plan. It resolves names, binds functions,
// inserts casts and names the output columns, all by Spark's rules, and it lowers the many forms of
// SQL to the few nodes of package plan.
package analyzer

import (
	"cmp"
	"context"
	"errors"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/function"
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
	// GlobalViews are the temporary views that sessions share, likewise.
	GlobalViews map[string]*View
	// Positional and Named are the values of ? and :name, each one row.
	Positional []*vector.Vector
	Named      map[string]*vector.Vector
	// Substitute may be nil.
	Substitute Substitute
}

// Analyze returns the plan of a query. Its output has the names and the order of the result's columns.
func Analyze(ctx context.Context, config Config, query *ast.Query) (node plan.Node, err error) {
	defer catch(&err)
	a := newAnalyzer(ctx, config)
	return a.exact(a.query(query, nil)), nil
}

// maxExpansions bounds the uses of views, functions and correlated CTEs in one statement. Each use
// is analyzed anew, so a few definitions that each use the previous one twice would never finish.
const maxExpansions = 100_000

// analyzer holds the state of one statement. Its methods report errors through [fail].
type analyzer struct {
	Config
	ctx context.Context //nolint:containedctx // an analyzer lives for one call

	// site, unless zero, is where the statement uses the view or function that is being expanded.
	site       sqlerr.Pos
	expansions int
	// openViews and openFunctions name the definitions that are being expanded.
	openViews, openFunctions []string
	macros                   map[*function.Macro]ast.Expr
	// wantsMetadata says that the SELECT whose FROM is being analyzed names the hidden column of files.
	wantsMetadata bool
	// declared has the columns that come straight from one with a length, a comment or a default.
	declared map[plan.ColumnID]catalog.Column
	// lasting is set while a view is checked that will outlive the session.
	lasting bool
}

func newAnalyzer(ctx context.Context, config Config) *analyzer {
	config.Database = cmp.Or(config.Database, catalog.DefaultDatabase)
	return &analyzer{Config: config, ctx: ctx, macros: map[*function.Macro]ast.Expr{}, declared: map[plan.ColumnID]catalog.Column{}}
}

// position returns the place in the statement that stands for pos, which may be in other text.
func (a *analyzer) position(pos sqlerr.Pos) sqlerr.Pos { return cmp.Or(a.site, pos) }

func (a *analyzer) newColumn(name string, t types.Type) plan.Column {
	return a.Context.IDs.Column(name, t)
}

// countExpansion is called for each use of a definition that is analyzed anew.
func (a *analyzer) countExpansion(pos sqlerr.Pos) {
	if a.expansions++; a.expansions > maxExpansions {
		fail(sqlerr.LimitExceeded, pos, "the query expands views, functions and CTEs more than %d times", maxExpansions)
	}
	if err := a.ctx.Err(); err != nil {
		fail(sqlerr.Canceled, 0, "%w", err)
	}
}

// settings is what a view or a function keeps of the statement that created it.
type settings struct {
	database, timeZone string
	positional         []*vector.Vector
	named              map[string]*vector.Vector
}

func (a *analyzer) settings() settings {
	return settings{a.Database, a.Context.Env.TimeZone, a.Positional, a.Named}
}

// adopt puts settings in force until restore is called.
func (a *analyzer) adopt(s settings, pos sqlerr.Pos) (restore func()) {
	restoreZone, err := a.Context.InZone(s.timeZone)
	check(err, pos)
	config := a.Config
	a.Database, a.Positional, a.Named = s.database, s.positional, s.named
	return func() {
		a.Config = config
		restoreZone()
	}
}

// expand analyzes text that is not the statement's, so that whatever goes wrong in it points at its use.
func expand[T any](a *analyzer, what string, use sqlerr.Pos, analyze func() T) T {
	outer := a.site
	a.site = a.position(use)
	defer func() { a.site = outer }()
	result, err := attempt(analyze)
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		moved := *e
		moved.Pos, moved.Message = use, e.Message+" (in "+what+")"
		err = &moved
	}
	check(err, use)
	return result
}
