package session

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/sqlerr"
)

func (st *statement) explain(ctx context.Context, c *ast.Explain) (result, error) {
	query, ok := c.Statement.(*ast.Query)
	if !ok {
		return nil, sqlerr.UnsupportedFeature.New("EXPLAIN of a command is not supported")
	}
	started := time.Now()
	analyzed, err := st.analyze(ctx, query)
	if err != nil {
		return nil, err
	}
	optimized, stages, err := st.compile(analyzed)
	if err != nil {
		return nil, err
	}
	var sections []string
	add := func(title, body string) {
		sections = append(sections, "== "+title+" ==\n"+strings.TrimRight(body, "\n"))
	}
	if c.Mode == ast.ExplainExtended {
		add("Parsed Logical Plan", ast.Format(query))
		add("Analyzed Logical Plan", plan.Format(analyzed.root))
		add("Optimized Logical Plan", plan.Format(optimized))
	}
	if c.Mode == ast.ExplainAnalyze {
		planned := time.Now()
		measured, err := st.profile(ctx, stages)
		if err != nil {
			return nil, err
		}
		add("Physical Plan", measured)
		add("Time", fmt.Sprintf("planning %s, running %s",
			planned.Sub(started).Round(time.Microsecond), time.Since(planned).Round(time.Microsecond)))
	} else {
		add("Physical Plan", stages.Format(nil))
	}
	return result{textColumn("plan", strings.Join(sections, "\n\n"))}, nil
}

// profile runs a plan to its end, and shows it with what each operator did.
func (st *statement) profile(ctx context.Context, stages *physical.Plan) (string, error) {
	cursor := st.start(ctx, stages, true)
	defer cursor.Close()
	for {
		batch, err := cursor.Next()
		if err != nil {
			return "", err
		}
		if batch == nil {
			return stages.Format(func(node int) string { return cursor.Metrics(node).String() }), nil
		}
	}
}
