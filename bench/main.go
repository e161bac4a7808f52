// Command bench times Glint beside DuckDB on TPC-H or TPC-DS, and checks that their rows agree.
//
//	go run . -suite tpch -scale 1
//
// DuckDB generates the data and the queries on first use. Both engines then read the same Parquet
// files on the same number of threads, through database/sql. Both may keep the files' footers, and
// both decode the values on every run. After one run to warm up, whose rows are compared, they take
// turns, and the median of each is reported.
//
// The suites csv and json read TPC-H's lineitem from one file: queries 1 to 3 with a schema, and 4 to 6 with
// types inferred from the whole file. Each run meets the file as if for the first time. At scale 1 the CSV
// takes 0.8 GB and the JSON 2.2 GB. DuckDB's generator rounds scales down: to thousandths below 1, and to whole numbers above.
//
// The suite files writes TPC-H's tables to files, and also compares the sizes. DuckDB reads both engines'
// files to check that they hold the same rows.
//
// Another mode times nothing, and compares the rows of random queries over random tables:
//
//	go run . -mode random -count 20000
//
// Once the data exists, the modes without DuckDB also build with CGO_ENABLED=0, which links faster.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"time"
)

type options struct {
	suite, scale, data, queries string
	mode, cpuProfile            string
	threads, runs, count        int
	seed                        uint64
	timeout                     time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.suite, "suite", "tpch", "tpch, tpcds, csv, json or files")
	flag.StringVar(&o.scale, "scale", "1", "the scale factor")
	flag.StringVar(&o.data, "data", "data", "the `folder` that keeps the generated data and queries")
	flag.StringVar(&o.queries, "queries", "", "the queries to run, such as 1,3,10-12 (default all)")
	flag.StringVar(&o.mode, "mode", "duckdb", "duckdb: Glint against DuckDB\nthreads: Glint on one thread against -threads\n"+
		"glint: Glint alone\nexplain: print Glint's EXPLAIN ANALYZE\nrandom: compare the rows of random queries with DuckDB's")
	flag.IntVar(&o.count, "count", 1000, "the queries of -mode random")
	flag.Uint64Var(&o.seed, "seed", 0, "the first seed of -mode random; each gives a set of tables and 100 queries")
	flag.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to `file`; best with -mode glint")
	flag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "the threads of each engine")
	flag.IntVar(&o.runs, "runs", 5, "the timed runs of each query; 0 only checks the rows")
	flag.DurationVar(&o.timeout, "timeout", 2*time.Minute, "the longest that one run may take")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.threads < 1 || o.runs < 0 || flag.NArg() > 0 {
		return errors.New("-threads must be positive, -runs must not be negative, and there are no other arguments")
	}
	if o.mode == "random" {
		return compareRandom(ctx, os.Stdout, o)
	}
	w, err := loadWorkload(ctx, o)
	if err != nil {
		return err
	}
	engines, err := openEngines(ctx, o, w.tables)
	for _, e := range engines {
		defer e.db.Close()
	}
	if err != nil {
		return err
	}
	if o.cpuProfile != "" {
		profile, err := os.Create(o.cpuProfile)
		if err != nil {
			return err
		}
		defer profile.Close() //nolint:errcheck // pprof does not report errors of writing either
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if o.mode == "explain" {
		return explain(ctx, os.Stdout, engines[0], w.queries)
	}
	fmt.Printf("%s at scale %s, %d threads, median of %d runs, %s %s/%s\n",
		o.suite, o.scale, o.threads, o.runs, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if o.suite == filesSuite {
		return raceExports(ctx, os.Stdout, engines, w.queries, o)
	}
	return race(ctx, os.Stdout, engines, w.queries, o.runs)
}
