package session

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/plan/optimizer"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Query is a query that has been checked, or the result of a command. It may be run any number of
// times, also at once, and each run reads the tables as they then are.
type Query struct {
	statement *statement
	schema    types.Schema
	analyze   func(context.Context) (*logical, error)
	// unused is the plan that gave the schema, kept for the first run.
	unused atomic.Pointer[logical]
}

// logical is a logical plan with the context that numbers its columns. It serves one run.
type logical struct {
	context *plan.Context
	root    plan.Node
}

func (st *statement) newQuery(ctx context.Context, tree *ast.Query) (*Query, error) {
	q := &Query{statement: st, analyze: func(ctx context.Context) (*logical, error) { return st.analyze(ctx, tree) }}
	first, err := q.analyze(ctx)
	if err != nil {
		return nil, err
	}
	q.schema = first.schema()
	q.unused.Store(first)
	return q, nil
}

// Schema returns the result's columns. A command with no result has none. The slice is not to be changed.
func (q *Query) Schema() types.Schema { return q.schema }

// Limit returns a query for the first rows of q.
func (q *Query) Limit(rows int64) *Query {
	return &Query{statement: q.statement, schema: q.schema, analyze: func(ctx context.Context) (*logical, error) {
		input, err := q.plan(ctx)
		if err != nil {
			return nil, err
		}
		return &logical{input.context, &plan.Limit{Input: input.root, Count: rows}}, nil
	}}
}

func (q *Query) plan(ctx context.Context) (*logical, error) {
	if first := q.unused.Swap(nil); first != nil {
		return first, nil
	}
	again, err := q.analyze(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(again.schema(), q.schema) {
		return nil, sqlerr.SchemaChanged.New("the query's columns were %s and are now %s",
			types.Struct(q.schema...), types.Struct(again.schema()...))
	}
	return again, nil
}

func (l *logical) schema() types.Schema {
	var schema types.Schema
	for _, column := range l.root.Output() {
		schema = append(schema, types.Field{Name: column.Name, Type: column.Type})
	}
	return schema
}

func (st *statement) analyze(ctx context.Context, tree *ast.Query) (*logical, error) {
	config := st.analyzerConfig(ctx)
	root, err := analyzer.Analyze(ctx, config, tree)
	if err == nil && st.engine.Variant.Check {
		err = plan.Validate(root)
	}
	return &logical{config.Context, root}, err
}

// compile returns the optimized plan, and the physical plan that carries it out.
func (st *statement) compile(analyzed *logical) (plan.Node, *physical.Plan, error) {
	variant := st.engine.Variant
	optimized, err := optimizer.Optimize(analyzed.context, analyzed.root,
		optimizer.Options{RequiredOnly: variant.RequiredRulesOnly, Validate: variant.Check})
	if err != nil {
		return nil, nil, err
	}
	stages, err := physical.Build(analyzed.context, optimized)
	if err != nil || !variant.EncodePlans {
		return optimized, stages, err
	}
	data, pinned, err := stages.Encode()
	if err != nil {
		return nil, nil, err
	}
	stages, err = physical.Decode(data, pinned)
	return optimized, stages, err
}
