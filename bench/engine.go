package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/glintsql/glint" // the driver "glint"
)

const duckDSN = "?autoinstall_known_extensions=false"

// engine is one side of a comparison.
type engine struct {
	name, driver string
	db           *sql.DB
	timeout      time.Duration
	// quote is the character around a quoted name.
	quote  string
	tables []string
}

// openEngines returns the engines of a mode. Ratios are the first one's time over the second's.
// The caller closes those that are returned, also beside an error.
func openEngines(ctx context.Context, o options, tables []string) ([]*engine, error) {
	var setups []setup
	switch o.mode {
	case "duckdb":
		setups = []setup{glintSetup("Glint", o.threads, tables), duckSetup(o.threads, tables)}
	case "threads":
		setups = []setup{glintSetup("1 thread", 1, tables), glintSetup(fmt.Sprint(o.threads, " threads"), o.threads, tables)}
	case "glint", "explain":
		setups = []setup{glintSetup("Glint", o.threads, tables)}
	default:
		return nil, fmt.Errorf("-mode must be duckdb, threads, glint, explain or random, not %q", o.mode)
	}
	return openAll(ctx, o.timeout, setups)
}

func openAll(ctx context.Context, timeout time.Duration, setups []setup) (engines []*engine, _ error) {
	for _, s := range setups {
		db, err := sql.Open(s.driver, s.dsn)
		if err != nil {
			return engines, err
		}
		engines = append(engines, &engine{name: s.name, driver: s.driver, db: db, timeout: timeout, quote: s.quote, tables: s.tables})
		for _, statement := range s.statements {
			if _, err := db.ExecContext(ctx, statement); err != nil {
				return engines, fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return engines, nil
}

// setup says how to open an engine and show it the tables.
type setup struct {
	name, driver, dsn, quote string
	statements, tables       []string
}

func glintSetup(name string, threads int, tables []string) setup {
	s := setup{name: name, driver: "glint", dsn: fmt.Sprintf("threads=%d", threads), quote: "`", tables: tables}
	for _, path := range tables {
		if isText(path) {
			s.statements = append(s.statements, glintTextViews(path)...)
			continue
		}
		s.statements = append(s.statements,
			fmt.Sprintf("CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)", tableName(path), glintString(path)))
	}
	return s
}

func duckSetup(threads int, tables []string) setup {
	s := setup{name: "DuckDB", driver: "duckdb", dsn: duckDSN, quote: `"`, tables: tables, statements: []string{
		fmt.Sprintf("SET GLOBAL threads = %d", threads),
		"SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'", // Spark's
		"SET GLOBAL parquet_metadata_cache = true",                          // Glint keeps footers too
	}}
	for _, path := range tables {
		if isText(path) {
			s.statements = append(s.statements, duckTextViews(path)...)
			continue
		}
		s.statements = append(s.statements,
			fmt.Sprintf("CREATE VIEW %s AS SELECT * FROM read_parquet(%s)", tableName(path), duckString(path)))
	}
	return s
}

func tableName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".parquet") }

func duckString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// answer is a query's rows as its driver gave them, and the time from its text to its last row.
type answer struct {
	columns []*sql.ColumnType
	rows    [][]any
	elapsed time.Duration
}

func (e *engine) run(ctx context.Context, text string) (a answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	text = strings.ReplaceAll(text, "`", e.quote)
	if err := touchText(e.tables); err != nil {
		return a, err
	}
	started := time.Now()
	if a, err = e.fetch(ctx, text); err != nil {
		return a, fmt.Errorf("%s: %w", e.name, err)
	}
	a.elapsed = time.Since(started)
	return a, nil
}

func (e *engine) fetch(ctx context.Context, text string) (a answer, _ error) {
	rows, err := e.db.QueryContext(ctx, text)
	if err != nil {
		return a, err
	}
	defer rows.Close()
	if a.columns, err = rows.ColumnTypes(); err != nil {
		return a, err
	}
	targets := make([]any, len(a.columns))
	for rows.Next() {
		row := make([]any, len(targets))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return a, err
		}
		a.rows = append(a.rows, row)
	}
	return a, rows.Err()
}
