package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// suite is a benchmark that DuckDB has built in.
type suite struct {
	generator, queryTable string
	queries               int
}

var suites = map[string]suite{
	"tpch":  {generator: "dbgen", queryTable: "tpch_queries()", queries: 22},
	"tpcds": {generator: "dsdgen", queryTable: "tpcds_queries()", queries: 99},
}

type workload struct {
	tables  []string // the paths of the Parquet files, each named after its table, or of one text file
	queries []query
}

type query struct {
	number int
	text   string // with names quoted as in Spark
}

// loadWorkload reads <data>/<suite>-<scale> and <data>/<suite>-q, generating whichever is missing.
func loadWorkload(ctx context.Context, o options) (*workload, error) {
	if o.suite == filesSuite {
		return loadExports(ctx, o)
	}
	s, known := suites[o.suite]
	_, readsText := textSuites[o.suite]
	if !known && !readsText {
		return nil, fmt.Errorf("-suite must be tpch, tpcds, csv, json or files, not %q", o.suite)
	}
	scale, err := strconv.ParseFloat(o.scale, 64)
	if err != nil || scale <= 0 {
		return nil, fmt.Errorf("-scale must be a positive number, not %q", o.scale)
	}
	if readsText {
		return loadTextWorkload(ctx, o, scale)
	}
	numbers, err := parseNumbers(o.queries, s.queries)
	if err != nil {
		return nil, err
	}
	tableFolder := filepath.Join(o.data, fmt.Sprintf("%s-%g", o.suite, scale))
	queryFolder := filepath.Join(o.data, o.suite+"-q")
	if err := generate(ctx, queryFolder, s.writeQueries); err != nil {
		return nil, err
	}
	err = generate(ctx, tableFolder, func(ctx context.Context, db *sql.DB, folder string) error {
		_, err := db.ExecContext(ctx, fmt.Sprintf("CALL %s(sf = %g); EXPORT DATABASE %s (FORMAT parquet)",
			s.generator, scale, duckString(folder)))
		return err
	})
	if err != nil {
		return nil, err
	}
	w := &workload{}
	for _, n := range numbers {
		text, err := os.ReadFile(queryPath(queryFolder, n))
		if err != nil {
			return nil, err
		}
		w.queries = append(w.queries, query{n, strings.TrimRight(string(text), "; \n")})
	}
	w.tables, err = filepath.Glob(filepath.Join(tableFolder, "*.parquet"))
	return w, err
}

func queryPath(folder string, number int) string {
	return filepath.Join(folder, fmt.Sprintf("%02d.sql", number))
}

// generate has fill make a folder that does not exist. It gets its name only once it is complete.
func generate(ctx context.Context, folder string, fill func(context.Context, *sql.DB, string) error) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	fmt.Fprintln(os.Stderr, "generating", folder)
	partial := folder + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o750)); err != nil {
		return err
	}
	db, err := sql.Open("duckdb", duckDSN)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := fill(ctx, db, partial); err != nil {
		return fmt.Errorf("generating %s: %w", folder, err)
	}
	return os.Rename(partial, folder)
}

func (s suite) writeQueries(ctx context.Context, db *sql.DB, folder string) error {
	for n := 1; n <= s.queries; n++ {
		var text string
		if err := db.QueryRowContext(ctx, "SELECT query FROM "+s.queryTable+" WHERE query_nr = ?", n).Scan(&text); err != nil {
			return err
		}
		// In these queries a double quote is always around a name.
		if err := os.WriteFile(queryPath(folder, n), []byte(strings.ReplaceAll(text, `"`, "`")), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// parseNumbers reads a list such as "1,3,10-12". An empty one means all from 1 to last.
func parseNumbers(list string, last int) ([]int, error) {
	if list == "" {
		list = fmt.Sprintf("1-%d", last)
	}
	var numbers []int
	for item := range strings.SplitSeq(list, ",") {
		low, high, isRange := strings.Cut(item, "-")
		if !isRange {
			high = low
		}
		from, errFrom := strconv.Atoi(low)
		to, errTo := strconv.Atoi(high)
		if errFrom != nil || errTo != nil || from < 1 || to < from || to > last {
			return nil, fmt.Errorf("-queries: %q is not a number or a range from 1 to %d", item, last)
		}
		for n := from; n <= to; n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}
