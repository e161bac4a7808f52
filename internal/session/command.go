package session

import (
	"context"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// result is the columns of a command's answer. Most commands have none.
type result []resultColumn

type resultColumn struct {
	name   string
	values *vector.Vector
}

func textColumn(name string, values ...string) resultColumn {
	return resultColumn{name, vector.OfText(types.String, values...)}
}

// command runs any statement but a query.
func (s *Session) command(ctx context.Context, st *statement, command ast.Statement) (result, error) {
	if apply := st.onTemporaryView(ctx, command); apply != nil {
		return nil, s.change(st, apply)
	}
	switch c := command.(type) {
	case *ast.Use:
		return nil, s.change(st, func() error { return st.use(ctx, c) })
	case *ast.Refresh:
		st.engine.refreshes.Add(1)
		return st.catalogCommand(ctx, c)
	case *ast.CreateView:
		if c.Scope == ast.Lasting {
			return st.catalogCommand(ctx, c)
		}
		return nil, s.change(st, func() error { return st.createView(ctx, c) })
	case *ast.CreateViewUsing:
		return nil, s.change(st, func() error { return st.createViewUsing(ctx, c) })
	case *ast.CreateFunction:
		return nil, s.change(st, func() error { return st.createFunction(ctx, c) })
	case *ast.DropFunction:
		return nil, s.change(st, func() error { return st.dropFunction(c) })
	case *ast.Reset:
		return nil, s.change(st, func() error { return st.reset(c) })
	case *ast.Set:
		if err := s.change(st, func() error { return st.set(c.Key, c.Value) }); err != nil {
			return nil, sqlerr.WithPos(err, c.Pos)
		}
		return st.showSettings(&ast.ShowSettings{Key: c.Key})
	case *ast.ShowSettings:
		return st.showSettings(c)
	case *ast.ShowFunctions:
		return st.showFunctions(c), nil
	case *ast.DescribeFunction:
		return st.describeFunction(c)
	case *ast.CacheTable:
		return nil, s.cacheTable(ctx, st, c)
	case *ast.UncacheTable:
		return nil, st.uncacheTable(ctx, c)
	case *ast.ClearCache:
		st.uncacheIf(func([]string) bool { return true })
		return nil, nil
	case *ast.Rewrite:
		return st.rewrite(ctx, c)
	case *ast.Vacuum:
		return st.vacuum(ctx, c)
	case *ast.DescribeHistory:
		return st.describeHistory(ctx, c)
	case *ast.Explain:
		return st.explain(ctx, c)
	default:
		return st.catalogCommand(ctx, command)
	}
}

// resultQuery returns a query whose rows are those of r.
func (st *statement) resultQuery(r result) *Query {
	analyze := func() *logical {
		c, values := st.newContext(), &plan.Values{}
		for _, column := range r {
			values.Columns = append(values.Columns, c.IDs.Column(column.name, column.values.Type()))
			values.Data, values.Rows = append(values.Data, column.values), column.values.Len()
		}
		return &logical{c, values}
	}
	return &Query{
		statement: st, schema: analyze().schema(),
		analyze: func(context.Context) (*logical, error) { return analyze(), nil },
	}
}
