package session

import (
	"context"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/ddl"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// catalogCommand runs a command on the catalog's databases, tables or views.
func (st *statement) catalogCommand(ctx context.Context, command ast.Statement) (r result, _ error) {
	config := st.analyzerConfig(ctx)
	runner := ddl.Runner{
		Config: config, Target: st.engine.Target, DynamicOverwrite: st.settings.DynamicOverwrite,
		Fill: func(ctx context.Context, rows plan.Node, w catalog.Write) (int64, error) {
			defer st.engine.writes.Add(1)
			return st.complete(ctx, &logical{config.Context, rows}, w)
		},
		Collect: func(ctx context.Context, rows plan.Node) ([]*vector.Vector, error) {
			return st.collect(ctx, &logical{config.Context, rows})
		},
	}
	columns, err := runner.Run(ctx, command)
	for _, column := range columns {
		r = append(r, resultColumn{column.Name, column.Values})
	}
	return r, err
}

// collect runs a plan whose result is small, and returns its columns.
func (st *statement) collect(ctx context.Context, rows *logical) (columns []*vector.Vector, _ error) {
	_, stages, err := st.compile(rows)
	if err != nil {
		return nil, err
	}
	for _, f := range rows.schema() {
		columns = append(columns, vector.New(f.Type, 0))
	}
	cursor := st.start(ctx, stages, false)
	defer cursor.Close()
	for {
		batch, err := cursor.Next()
		if batch == nil || err != nil {
			return columns, err
		}
		for i, column := range columns {
			column.Append(batch.Columns[i])
		}
	}
}

// use makes a database the session's current one.
func (st *statement) use(ctx context.Context, c *ast.Use) error {
	database := st.analyzerConfig(ctx).DatabaseOf(c.Name.Parts)
	_, err := st.engine.Catalog.Tables(ctx, database)
	st.database = database
	return sqlerr.WithPos(err, c.Name.Pos)
}
