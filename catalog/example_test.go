package catalog_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync/atomic"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/catalog/catalogtest"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// station is a catalog with one table.
type station struct{ readings *readings }

func (s station) Tables(context.Context, string) ([]string, error) { return []string{"readings"}, nil }

func (s station) Table(_ context.Context, name catalog.Name) (catalog.Table, error) {
	if name.Table != "readings" {
		return nil, sqlerr.TableOrViewNotFound.New("no table named %s", name.Table)
	}
	return s.readings, nil
}

// readings is a table of temperatures, in which each day is a split.
type readings struct {
	days   [][]float64
	opened atomic.Int32
}

func (*readings) Schema() types.Schema {
	return types.Schema{{Name: "day", Type: types.Int}, {Name: "celsius", Type: types.Double}}
}

// Splits leaves out the days that a predicate rules out. The engine tests the rows of the others.
func (t *readings) Splits(_ context.Context, predicates []catalog.Predicate) (splits []catalog.Split, _ error) {
	for day, values := range t.days {
		bound := vector.Of(types.Int, int32(day))
		rulesOut := func(p catalog.Predicate) bool {
			return p.Column == 0 && !p.MayHold(catalog.ColumnStats{Min: bound, Max: bound}, int64(len(values)))
		}
		if !slices.ContainsFunc(predicates, rulesOut) {
			splits = append(splits, catalog.Split{Index: day})
		}
	}
	return splits, nil
}

func (t *readings) NewReader(options catalog.ReadOptions) catalog.Reader {
	return &dayReader{table: t, options: options}
}

type dayReader struct {
	table       *readings
	options     catalog.ReadOptions
	day         int32
	batch, rest []float64
}

func (r *dayReader) Open(_ context.Context, split catalog.Split) error {
	r.table.opened.Add(1)
	r.day, r.rest = int32(split.Index), r.table.days[split.Index]
	return nil
}

func (r *dayReader) Next(context.Context) (int, error) {
	rows := min(len(r.rest), r.options.BatchRows)
	r.batch, r.rest = r.rest[:rows], r.rest[rows:]
	return rows, nil
}

// Column is called only for the columns that the query uses.
func (r *dayReader) Column(i int, rows []int32) (*vector.Vector, error) {
	values := vector.Of(types.Double, r.batch...)
	if r.options.Columns[i] == 0 {
		values = vector.Of(types.Int, slices.Repeat([]int32{r.day}, len(r.batch))...)
	}
	if rows == nil {
		return values, nil
	}
	selected := new(vector.Vector)
	selected.Select(values, rows)
	return selected, nil
}

func (*dayReader) Close() error { return nil }

// A catalog and a table of your own, which reads only the days that a query asks for.
func Example() {
	ctx := context.Background()
	tables := station{&readings{days: [][]float64{{3, 5}, {4, 9, 8}, {7, 12}}}}
	engine, err := glint.Open(glint.Config{Catalog: tables})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	df, err := engine.SQL(ctx, "SELECT avg(celsius) FROM readings WHERE day = 1")
	if err != nil {
		log.Fatal(err)
	}
	mean, err := glint.Collect[float64](ctx, df)
	fmt.Println(mean, err, "days read:", tables.readings.opened.Load())

	// This belongs in your tests.
	fmt.Println(catalogtest.CheckCatalog(ctx, tables, catalog.DefaultDatabase))
	// Output:
	// [7] <nil> days read: 1
	// <nil>
}
