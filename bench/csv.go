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

// csvSuite reads TPC-H's lineitem as CSV: about 750 MB for each unit of scale.
const csvSuite = "csv"

const lineitemColumns = "l_orderkey BIGINT, l_partkey BIGINT, l_suppkey BIGINT, l_linenumber INT, l_quantity DECIMAL(15,2), " +
	"l_extendedprice DECIMAL(15,2), l_discount DECIMAL(15,2), l_tax DECIMAL(15,2), l_returnflag STRING, l_linestatus STRING, " +
	"l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE, l_shipinstruct STRING, l_shipmode STRING, l_comment STRING"

// csvQueries are asked of the file with a schema, and then with types that are inferred from all of it.
var csvQueries = []string{
	"SELECT count(*) FROM %s",
	"SELECT l_returnflag, count(*), max(l_extendedprice) FROM %s WHERE l_shipdate < DATE '1993-01-01' GROUP BY 1 ORDER BY 1",
	"SELECT max(l_orderkey), max(l_partkey), max(l_suppkey), max(l_linenumber), max(l_quantity), max(l_extendedprice), " +
		"max(l_discount), max(l_tax), max(l_returnflag), max(l_linestatus), max(l_shipdate), max(l_commitdate), " +
		"max(l_receiptdate), max(l_shipinstruct), max(l_shipmode), max(l_comment) FROM %s",
}

func loadCSVWorkload(ctx context.Context, o options, scale float64) (*workload, error) {
	numbers, err := parseNumbers(o.queries, 2*len(csvQueries))
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(o.data, fmt.Sprintf("%s-%g", csvSuite, scale))
	w := &workload{tables: []string{filepath.Join(folder, "lineitem.csv")}}
	for _, n := range numbers {
		view := []string{"declared", "inferred"}[(n-1)/len(csvQueries)]
		w.queries = append(w.queries, query{n, fmt.Sprintf(csvQueries[(n-1)%len(csvQueries)], view)})
	}
	return w, generate(ctx, folder, func(ctx context.Context, db *sql.DB, folder string) error {
		_, err := db.ExecContext(ctx, fmt.Sprintf("CALL dbgen(sf = %g); COPY lineitem TO %s", scale, duckString(filepath.Join(folder, "lineitem.csv"))))
		return err
	})
}

func isCSV(path string) bool { return filepath.Ext(path) == ".csv" }

func glintCSVViews(literal string) []string {
	return []string{
		fmt.Sprintf("CREATE TEMPORARY VIEW declared (%s) USING csv OPTIONS (path %s, header true, sep ',')", lineitemColumns, literal),
		fmt.Sprintf("CREATE TEMPORARY VIEW inferred USING csv OPTIONS (path %s)", literal),
	}
}

func duckCSVViews(literal string) []string {
	columns := "{" + strings.NewReplacer(", ", "', ", " ", ": '").Replace(lineitemColumns) + "'}"
	return []string{
		fmt.Sprintf("CREATE VIEW declared AS SELECT * FROM read_csv(%s, auto_detect = false, header = true, quote = '\"', columns = %s)", literal, columns),
		fmt.Sprintf("CREATE VIEW inferred AS SELECT * FROM read_csv(%s, sample_size = -1)", literal),
	}
}

// touchCSV makes each CSV file look new, so that no run gains by what an engine kept from the last.
func touchCSV(paths []string) (err error) {
	for _, path := range paths {
		if isCSV(path) {
			err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now()))
		}
	}
	return err
}
