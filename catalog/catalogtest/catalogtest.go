// Package catalogtest checks that a table or a catalog keeps the promises that the engine relies on.
// It reads each table several times over, so give it small ones, with NULLs and several splits.
package catalogtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// CheckCatalog returns the first broken promise of a catalog, or of the tables in one of its databases.
func CheckCatalog(ctx context.Context, c catalog.Catalog, database string) error {
	names, err := c.Tables(ctx, database)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return fmt.Errorf("the database %s has no table to check", database)
	}
	absent := catalog.Name{Database: database, Table: strings.Join(names, "_") + "_absent"}
	if _, err := catalog.Lookup(ctx, c, absent); !errors.Is(err, sqlerr.TableOrViewNotFound) {
		return errors.Join(errors.New("a name that is not listed must fail with sqlerr.TableOrViewNotFound"), err)
	}
	for _, name := range names {
		if err := checkEntry(ctx, c, catalog.Name{Database: database, Table: name}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func checkEntry(ctx context.Context, c catalog.Catalog, name catalog.Name) error {
	if name.Table != strings.ToLower(name.Table) {
		return errors.New("names must be listed in lower case")
	}
	entry, err := catalog.Lookup(ctx, c, name)
	if err != nil || entry.Kind == catalog.View {
		return err
	}
	table, err := entry.Open(ctx, "")
	if err != nil {
		return err
	}
	if !slices.Equal(table.Schema(), entry.Schema()) {
		return fmt.Errorf("the table has the columns %v, but its definition has %v", table.Schema(), entry.Schema())
	}
	return CheckTable(ctx, table)
}

// CheckTable returns the first broken promise of a table. Above all, no predicate, choice of columns
// or rows, or size of batch may change an answer.
func CheckTable(ctx context.Context, table catalog.Table) error {
	all := make([]int, len(table.Schema()))
	for i := range all {
		all[i] = i
	}
	whole, err := scan{table: table, columns: all, batchRows: 1024}.run(ctx)
	if err != nil {
		return err
	}
	scans := []scan{
		{name: "in batches of one row", columns: all, batchRows: 1},
		{name: "at chosen rows", columns: all, batchRows: 7, sparse: true},
		{name: "with no columns", batchRows: 1024},
	}
	for _, i := range all {
		name := "`" + table.Schema()[i].Name + "`"
		scans = append(scans, scan{name: "column " + name + " alone", columns: []int{i}, batchRows: 1024})
		for _, p := range predicatesOn(i, whole.Columns[i]) {
			scans = append(scans, scan{
				name: fmt.Sprintf("where %s %s", name, opNames[p.Op]), columns: all, batchRows: 1024, predicates: []catalog.Predicate{p},
			})
		}
	}
	// Two goroutines share the table, as a query's do.
	errs := make([]error, len(scans))
	var readers sync.WaitGroup
	for first := range 2 {
		readers.Go(func() {
			for i := first; i < len(scans); i += 2 {
				scans[i].table = table
				errs[i] = scans[i].check(ctx, whole)
			}
		})
	}
	readers.Wait()
	return cmp.Or(errs...)
}

var opNames = [...]string{
	catalog.In: "IN", catalog.Less: "<", catalog.LessOrEqual: "<=", catalog.Greater: ">", catalog.GreaterOrEqual: ">=",
	catalog.IsNull: "IS NULL", catalog.IsNotNull: "IS NOT NULL",
}

// predicatesOn returns every kind of test, at values spread over a column's own.
func predicatesOn(column int, values *vector.Vector) []catalog.Predicate {
	const samples = 8
	predicates := []catalog.Predicate{{Column: column, Op: catalog.IsNull}, {Column: column, Op: catalog.IsNotNull}}
	if values.Type().IsNested() || !values.Type().IsOrderable() {
		return predicates
	}
	several := vector.New(values.Type(), 0)
	for sample := range min(samples, values.Len()) {
		row := sample * (values.Len() - 1) / max(1, min(samples, values.Len())-1)
		if values.IsNull(row) {
			continue
		}
		several.AppendRow(values, row)
		for _, op := range []catalog.Op{catalog.In, catalog.Less, catalog.LessOrEqual, catalog.Greater, catalog.GreaterOrEqual} {
			predicates = append(predicates, catalog.Predicate{Column: column, Op: op, Values: values.Row(row)})
		}
	}
	return append(predicates, catalog.Predicate{Column: column, Op: catalog.In, Values: several})
}
