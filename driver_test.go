package glint_test

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
)

func openDB(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("glint", dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestDriverScansAndDescribesColumns(t *testing.T) {
	db := openDB(t, "threads=2&memory=64MB&spark.sql.session.timeZone=+05:45")
	rows, err := db.QueryContext(t.Context(), "SELECT ? AS n, 1.50 AS price, timestamp_seconds(0) AS at, ? AS note", 7, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		t.Fatal(err)
	}
	if precision, scale, _ := columns[1].DecimalSize(); columns[1].DatabaseTypeName() != "DECIMAL" || precision != 3 || scale != 2 {
		t.Errorf("price is %s(%d,%d)", columns[1].DatabaseTypeName(), precision, scale)
	}
	if c := columns[2]; c.Name() != "at" || c.ScanType() != reflect.TypeFor[time.Time]() {
		t.Errorf("the third column is %s of %s", c.Name(), c.ScanType())
	}
	var (
		n     int
		price float64
		at    time.Time
		note  sql.NullString
	)
	if !rows.Next() {
		t.Fatal(rows.Err())
	}
	if err := rows.Scan(&n, &price, &at, &note); err != nil || n != 7 || price != 1.5 || at.Format(time.TimeOnly) != "05:45:00" || note.Valid {
		t.Errorf("got %v, %v, %v, %v: %v", n, price, at, note, err)
	}
	if rows.Next() || rows.Err() != nil {
		t.Errorf("a second row, or %v", rows.Err())
	}
}

func TestDriverConnectionsShareViews(t *testing.T) {
	db := openDB(t, "")
	db.SetMaxIdleConns(0) // every call gets a new connection
	if _, err := db.ExecContext(t.Context(), "CREATE TEMPORARY VIEW v AS SELECT id FROM range(10)"); err != nil {
		t.Fatal(err)
	}
	statement, err := db.PrepareContext(t.Context(), "SELECT sum(id) FROM v WHERE id < :n")
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	for n, want := range map[int]int{3: 3, 5: 10} {
		var sum int
		if err := statement.QueryRowContext(t.Context(), sql.Named("n", n)).Scan(&sum); err != nil || sum != want {
			t.Errorf("below %d: %d, %v; want %d", n, sum, err, want)
		}
	}
	_, err = openDB(t, "").ExecContext(t.Context(), "TABLE v")
	wantError(t, err, sqlerr.TableOrViewNotFound)
}

func TestDriverErrors(t *testing.T) {
	_, err := sql.Open("glint", "memory=lots")
	wantError(t, err, sqlerr.InvalidConfValue, "lots")
	_, err = sql.Open("glint", "colour=blue")
	wantError(t, err, sqlerr.SQLConfNotFound, "colour")
	db := openDB(t, "")
	_, err = db.BeginTx(t.Context(), nil)
	wantError(t, err, sqlerr.UnsupportedFeature, "transactions")
	_, err = db.ExecContext(t.Context(), "SELECT 1 / (id - 99999) FROM range(100000)")
	wantError(t, err, sqlerr.DivideByZero)
}

func TestDriverCancelsAndCloses(t *testing.T) {
	before := runtime.NumGoroutine()
	db := openDB(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows, err := db.QueryContext(ctx, endless)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		cancel()
	}
	if !errors.Is(rows.Err(), context.Canceled) {
		t.Errorf("the rows ended with %v", rows.Err())
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	wantGoroutines(t, before)
}
