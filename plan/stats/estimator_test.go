package stats_test

import (
	"testing"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/stats"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// table has columns of integers, of which it knows only the ranges. A range of zeros is unknown.
type table struct {
	catalog.Table
	rows   int64
	ranges [][2]int64
}

func (t *table) RowCount() int64 { return t.rows }

func (t *table) ColumnStats(i int) catalog.ColumnStats {
	s := catalog.ColumnStats{Distinct: catalog.Unknown}
	if r := t.ranges[i]; r != [2]int64{} {
		s.Min, s.Max = vector.Of(types.BigInt, r[0]), vector.Of(types.BigInt, r[1])
	}
	return s
}

func scan(ids *plan.IDs, rows int64, ranges ...[2]int64) *plan.Scan {
	n := &plan.Scan{Table: &table{rows: rows, ranges: ranges}}
	for i := range ranges {
		n.Columns, n.Ordinals = append(n.Columns, ids.Column("c", types.BigInt)), append(n.Ordinals, i)
	}
	return n
}

func call(name string, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.CallExpr, Type: types.Boolean, Name: name, Args: args}
}

func test(n plan.Node, column int, name string, value int64) *plan.Expr {
	return call(name, n.Output()[column].Ref(), plan.Literal(vector.Of(types.BigInt, value)))
}

func where(n plan.Node, terms ...*plan.Expr) plan.Node {
	return &plan.Filter{Input: n, Condition: plan.And(terms...)}
}

// join equates the given columns of left with the first ones of right.
func join(kind plan.JoinKind, left, right plan.Node, columns ...int) plan.Node {
	var terms []*plan.Expr
	for i, column := range columns {
		terms = append(terms, call("=", left.Output()[column].Ref(), right.Output()[i].Ref()))
	}
	return &plan.Join{Kind: kind, Left: left, Right: right, Condition: plan.And(terms...)}
}

func TestRows(t *testing.T) {
	var ids plan.IDs
	const day, item, shop, order = 0, 1, 2, 3
	sales := scan(&ids, 1_000_000, [2]int64{50_001, 51_000}, [2]int64{1, 10_000}, [2]int64{1, 100}, [2]int64{1, 8_000_000})
	days := scan(&ids, 100_000, [2]int64{1, 100_000}, [2]int64{1, 1000}, [2]int64{1, 7})
	items := scan(&ids, 10_000, [2]int64{1, 10_000}, [2]int64{1, 10})
	stock := scan(&ids, 40_000, [2]int64{1, 10_000}, [2]int64{1, 100})
	orders := scan(&ids, 250_000, [2]int64{1, 8_000_000})
	blank, blankKeys := scan(&ids, 1_000_000, [2]int64{}), scan(&ids, 1000, [2]int64{})
	someItems := where(items, test(items, 1, "=", 3))
	shared := &plan.Shared{ID: ids.Shared()}

	cases := []struct {
		name string
		node plan.Node
		want float64
	}{
		{"equality", where(sales, test(sales, shop, "=", 7)), 10_000},
		{"the two ends of a range", where(sales, test(sales, day, ">", 50_400), test(sales, day, "<=", 50_500)), 100_000},
		{"or", where(sales, plan.Or(test(sales, shop, "<=", 50), test(sales, item, "<=", 5000))), 750_000},
		{"outside the range", where(items, test(items, 0, ">", 20_000)), 1},
		{"foreign key", join(plan.InnerJoin, sales, someItems, item), 100_000},
		{"sparse foreign key", join(plan.InnerJoin, sales, orders, order), 1_000_000},
		{"foreign key without statistics", join(plan.InnerJoin, blank, blankKeys, 0), 1_000_000},
		{"foreign key of two columns", join(plan.InnerJoin, sales, stock, item, shop), 1_000_000},
		{"a period of a calendar", join(plan.InnerJoin, sales, where(days, test(days, 1, "=", 505)), day), 100_000},
		{"a weekday of a calendar", join(plan.InnerJoin, sales, where(days, test(days, 2, "=", 1)), day), 1_000_000 / 7.0},
		{"semi", join(plan.SemiJoin, sales, someItems, item), 100_000},
		{"anti", join(plan.AntiJoin, sales, someItems, item), 900_000},
		{"left", join(plan.LeftJoin, sales, someItems, item), 1_000_000},
		{"groups", &plan.Aggregate{Input: sales, Keys: plan.Pass([]plan.Column{sales.Columns[day], sales.Columns[shop]})}, 100_000},
		{"groups of one table's columns", &plan.Aggregate{Input: join(plan.InnerJoin, sales, items, item), Keys: plan.Pass(items.Columns)}, 10_000},
		{"limit", &plan.Limit{Input: sales, Count: 5}, 5},
		{"shared", &plan.With{ID: shared.ID, Definition: someItems, Body: &plan.Union{Inputs: []plan.Node{shared, shared}}}, 2000},
	}
	for _, c := range cases {
		if got := stats.NewEstimator().Rows(c.node); got < c.want*0.95 || got > c.want*1.05 {
			t.Errorf("%s: %.0f rows, want about %.0f", c.name, got, c.want)
		}
	}
}
