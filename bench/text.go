package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// textFormat is what each engine is told beside a schema.
type textFormat struct{ glintDeclared, duckDeclared string }

// textSuites read TPC-H's lineitem from one file: about 750 MB of CSV, or 2.2 GB of JSON, for each unit of scale.
var textSuites = map[string]textFormat{
	"csv":  {", header true, sep ','", `auto_detect = false, header = true, quote = '"'`},
	"json": {"", "format = 'newline_delimited'"},
}

const lineitemColumns = "l_orderkey BIGINT, l_partkey BIGINT, l_suppkey BIGINT, l_linenumber INT, l_quantity DECIMAL(15,2), " +
	"l_extendedprice DECIMAL(15,2), l_discount DECIMAL(15,2), l_tax DECIMAL(15,2), l_returnflag STRING, l_linestatus STRING, " +
	"l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE, l_shipinstruct STRING, l_shipmode STRING, l_comment STRING"

// textQueries are asked of the file with a schema, and then with types that are inferred from all of it.
var textQueries = []string{
	"SELECT count(*) FROM %s",
	"SELECT l_returnflag, count(*), max(l_extendedprice) FROM %s WHERE CAST(l_shipdate AS DATE) < DATE '1993-01-01' GROUP BY 1 ORDER BY 1",
	"SELECT max(l_orderkey), max(l_partkey), max(l_suppkey), max(l_linenumber), max(l_quantity), max(l_extendedprice), " +
		"max(l_discount), max(l_tax), max(l_returnflag), max(l_linestatus), max(l_shipdate), max(l_commitdate), " +
		"max(l_receiptdate), max(l_shipinstruct), max(l_shipmode), max(l_comment) FROM %s",
}

func loadTextWorkload(ctx context.Context, o options, scale float64) (*workload, error) {
	numbers, err := parseNumbers(o.queries, 2*len(textQueries))
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(o.data, fmt.Sprintf("%s-%g", o.suite, scale))
	w := &workload{tables: []string{filepath.Join(folder, "lineitem."+o.suite)}}
	for _, n := range numbers {
		view := []string{"declared", "inferred"}[(n-1)/len(textQueries)]
		w.queries = append(w.queries, query{n, fmt.Sprintf(textQueries[(n-1)%len(textQueries)], view)})
	}
	return w, generate(ctx, folder, func(ctx context.Context, db *sql.DB, folder string) error {
		_, err := db.ExecContext(ctx, fmt.Sprintf("CALL dbgen(sf = %g); COPY lineitem TO %s", scale, duckString(filepath.Join(folder, "lineitem."+o.suite))))
		return err
	})
}

func formatOf(path string) string { return strings.TrimPrefix(filepath.Ext(path), ".") }

func isText(path string) bool {
	_, ok := textSuites[formatOf(path)]
	return ok
}

func glintTextViews(path string) []string {
	format := formatOf(path)
	return []string{
		fmt.Sprintf("CREATE TEMPORARY VIEW declared (%s) USING %s OPTIONS (path %s%s)", lineitemColumns, format, glintString(path), textSuites[format].glintDeclared),
		fmt.Sprintf("CREATE TEMPORARY VIEW inferred USING %s OPTIONS (path %s)", format, glintString(path)),
	}
}

func duckTextViews(path string) []string {
	format, columns := formatOf(path), "{"+strings.NewReplacer(", ", "', ", " ", ": '").Replace(lineitemColumns)+"'}"
	inferred := "*"
	if format == "json" { // Glint, like Spark, infers no dates from JSON
		inferred = "* REPLACE (l_shipdate::TEXT AS l_shipdate, l_commitdate::TEXT AS l_commitdate, l_receiptdate::TEXT AS l_receiptdate)"
	}
	return []string{
		fmt.Sprintf("CREATE VIEW declared AS SELECT * FROM read_%s(%s, %s, columns = %s)", format, duckString(path), textSuites[format].duckDeclared, columns),
		fmt.Sprintf("CREATE VIEW inferred AS SELECT %s FROM read_%s(%s, sample_size = -1)", inferred, format, duckString(path)),
	}
}

// touchText makes each text file look new, so that no run gains by what an engine kept from the last.
func touchText(paths []string) (err error) {
	for _, path := range paths {
		if isText(path) {
			err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now()))
		}
	}
	return err
}
