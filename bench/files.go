package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// filesSuite writes the results of queries over TPC-H to files. As Parquet, lineitem takes about 200 MB for each unit of scale.
const filesSuite = "files"

// export is a query whose rows go to files.
type export struct {
	name, format, query string
	// The options of each engine, as it spells them after the format.
	glintOptions, duckOptions string
}

var exports = []export{
	{name: "lineitem", format: "parquet", query: "SELECT * FROM lineitem"},
	{name: "orders", format: "parquet", query: "SELECT * FROM orders"},
	{name: "zstd", format: "parquet", query: "SELECT * FROM lineitem", glintOptions: "OPTIONS (compression 'zstd')", duckOptions: ", COMPRESSION zstd"},
	{name: "computed", format: "parquet", query: "SELECT l_orderkey + l_linenumber AS a, l_suppkey % 1000 AS b, nullif(l_quantity, 7) AS c, " +
		"CAST(l_partkey AS DOUBLE) / 8 AS d, substring(l_comment, 1, 3) AS e, l_shipdate < l_commitdate AS f FROM lineitem WHERE l_linenumber <> 3"},
	{name: "csv", format: "csv", query: "SELECT * FROM lineitem"},
}

// loadExports returns the tables of TPC-H, and the queries of the chosen exports.
func loadExports(ctx context.Context, o options) (*workload, error) {
	numbers, err := parseNumbers(o.queries, len(exports))
	if err != nil {
		return nil, err
	}
	o.suite, o.queries = "tpch", ""
	w, err := loadWorkload(ctx, o)
	if err != nil {
		return nil, err
	}
	w.queries = nil
	for _, n := range numbers {
		w.queries = append(w.queries, query{n, exports[n-1].query})
	}
	return w, nil
}

// statement writes the rows to files in a new folder.
func (x export) statement(e *engine, folder string) string {
	if e.driver == "duckdb" {
		return fmt.Sprintf("COPY (%s) TO %s (FORMAT %s%s)", x.query, duckString(filepath.Join(folder, "all."+x.format)), x.format, x.duckOptions)
	}
	return fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING %s %s %s", glintString(folder), x.format, x.glintOptions, x.query)
}

// raceExports prints each export's time in milliseconds and its size in megabytes, on one or two engines.
func raceExports(ctx context.Context, w io.Writer, engines []*engine, queries []query, o options) error {
	root, err := os.MkdirTemp(o.data, "written")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root) //nolint:errcheck // nothing reads what is left
	fmt.Fprintf(w, "%-12s%s\n", "", heading(engines, ""))
	for _, q := range queries {
		x := exports[q.number-1]
		folder := func(e *engine) string { return filepath.Join(root, fmt.Sprint(slices.Index(engines, e))) }
		times, _, err := takeTurns(engines, o.runs, func(e *engine) (answer, error) {
			if err := emptyFolder(folder(e)); err != nil {
				return answer{}, err
			}
			return e.run(ctx, x.statement(e, folder(e)))
		})
		sizes := make([]float64, len(engines))
		for i := 0; err == nil && i < len(engines); i++ {
			sizes[i], err = megabytes(folder(engines[i]))
		}
		if last := engines[len(engines)-1]; err == nil && last.driver == "duckdb" {
			err = x.verify(ctx, last, folder(engines[0]), folder(last))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", x.name, err)
		}
		printTimes(w, fmt.Sprintf("%-9s ms", x.name), times)
		printTimes(w, fmt.Sprintf("%-9s MB", ""), sizes)
	}
	return nil
}

func emptyFolder(folder string) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Mkdir(folder, 0o750)
}

func megabytes(folder string) (size float64, _ error) {
	err := filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += float64(info.Size()) / 1e6
		}
		return err
	})
	return size, err
}

// verify has DuckDB read both folders, and compares the number of rows and the sum of their hashes.
func (x export) verify(ctx context.Context, duck *engine, got, want string) error {
	var digests [2]string
	for i, folder := range []string{got, want} {
		query := fmt.Sprintf("SELECT count(*) || ' rows that hash to ' || sum(hash(t)) FROM read_%s(%s) t", x.format, duckString(filepath.Join(folder, "*."+x.format))) //nolint:gosec // the format is a constant and the path is quoted
		if err := duck.db.QueryRowContext(ctx, query).Scan(&digests[i]); err != nil {
			return err
		}
	}
	if digests[0] != digests[1] {
		return fmt.Errorf("the files have %s, but DuckDB's have %s", digests[0], digests[1])
	}
	return nil
}

func glintString(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s) + "'"
}
