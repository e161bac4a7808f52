package session

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan/analyzer"
	"github.com/glintsql/glint/sql/ast"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var rewriteKinds = map[ast.RewriteVerb]catalog.RewriteKind{ast.Delete: catalog.Delete, ast.Update: catalog.Update, ast.Optimize: catalog.Optimize}

// rewrite runs DELETE, UPDATE or OPTIMIZE: one query finds the parts that hold a matching row, and another writes those anew.
func (st *statement) rewrite(ctx context.Context, s *ast.Rewrite) (result, error) {
	config := st.analyzerConfig(ctx)
	analyzed, err := analyzer.AnalyzeRewrite(ctx, config, s)
	if err != nil {
		return nil, err
	}
	request := catalog.Rewrite{Kind: rewriteKinds[s.Verb]}
	if s.Verb != ast.Optimize || s.Where != nil {
		if request.Matches, err = st.countByPart(ctx, &logical{config.Context, analyzed.Matches}); err != nil {
			return nil, err
		}
	}
	old, w, err := analyzed.Table.BeginRewrite(ctx, request)
	if err != nil {
		return nil, err
	}
	defer st.engine.writes.Add(1)
	rows, err := st.complete(ctx, &logical{config.Context, analyzed.Rows(old)}, w)
	if s.Verb == ast.Optimize {
		return result{{"num_rewritten_rows", vector.Of(types.BigInt, rows)}}, err
	}
	var affected int64
	for _, matches := range request.Matches {
		affected += matches
	}
	return result{{"num_affected_rows", vector.Of(types.BigInt, affected)}}, err
}

// countByPart counts the rows of a plan by their only column, the number of a part.
func (st *statement) countByPart(ctx context.Context, matches *logical) (map[int]int64, error) {
	_, stages, err := st.compile(matches)
	if err != nil {
		return nil, err
	}
	cursor, counts := st.start(ctx, stages, false), map[int]int64{}
	defer cursor.Close()
	for {
		batch, err := cursor.Next()
		if batch == nil || err != nil {
			return counts, err
		}
		for parts := vector.Values[int32](batch.Columns[0]); len(parts) > 0; {
			run := 1
			for run < len(parts) && parts[run] == parts[0] {
				run++
			}
			counts[int(parts[0])] += int64(run)
			parts = parts[run:]
		}
	}
}

func (st *statement) vacuum(ctx context.Context, v *ast.Vacuum) (result, error) {
	table, err := analyzer.VersionedTable(ctx, st.analyzerConfig(ctx), v.Table, "VACUUM")
	if err != nil {
		return nil, err
	}
	options := catalog.VacuumOptions{DryRun: v.DryRun}
	if v.Hours != nil {
		options.Retention = new(time.Duration(min(*v.Hours*float64(time.Hour), math.MaxInt64/2)))
	}
	paths, err := table.Vacuum(ctx, options)
	return result{textColumn("path", paths...)}, err
}

func (st *statement) describeHistory(ctx context.Context, d *ast.DescribeHistory) (result, error) {
	table, err := analyzer.VersionedTable(ctx, st.analyzerConfig(ctx), d.Table, "DESCRIBE HISTORY")
	if err != nil {
		return nil, err
	}
	var versions, times []int64
	var operations, engines []string
	var parameters, metrics []map[string]string
	for change, err := range table.History(ctx) {
		if int64(len(versions)) == d.Limit {
			break
		} else if err != nil {
			return nil, err
		}
		versions, times = append(versions, change.Version), append(times, change.Time.UnixMicro())
		operations, engines = append(operations, change.Operation), append(engines, change.Engine)
		parameters, metrics = append(parameters, change.Parameters), append(metrics, change.Metrics)
	}
	return result{
		{"version", vector.Of(types.BigInt, versions...)}, {"timestamp", vector.Of(types.Timestamp, times...)},
		textColumn("operation", operations...), mapColumn("operationParameters", parameters), mapColumn("operationMetrics", metrics),
		textColumn("engineInfo", engines...),
	}, nil
}

func mapColumn(name string, rows []map[string]string) resultColumn {
	column := vector.New(types.Map(types.String, types.String), len(rows))
	entries := column.Elements()
	for i, row := range rows {
		start := entries.Len()
		entries.Resize(start + len(row))
		for j, key := range slices.Sorted(maps.Keys(row)) {
			entries.Fields()[0].SetText(start+j, key)
			entries.Fields()[1].SetText(start+j, row[key])
		}
		column.Spans()[i] = vector.Span{Start: uint32(start), Len: uint32(len(row))}
	}
	return resultColumn{name, column}
}
