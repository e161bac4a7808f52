package glint_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

func TestContextStopsAQuery(t *testing.T) {
	engine := newEngine(t, glint.Config{})
	df := mustSQL(t, engine, "SELECT max(id % 7) FROM ("+endless+")")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, running := glint.Collect[int](ctx, df)
	_, planning := engine.SQL(ctx, "CREATE TEMPORARY VIEW v AS SELECT 1")
	for _, err := range []error{running, planning} {
		if wantError(t, err, sqlerr.Canceled); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v does not wrap the context's error", err)
		}
	}
	wantRows(t, engine, [][]any(nil), "SHOW VIEWS")
}

func TestAbandonedResultsLeaveNoGoroutine(t *testing.T) {
	engine := newEngine(t, glint.Config{Threads: 4})
	df := mustSQL(t, engine, endless)
	idle := runtime.NumGoroutine()
	for name, abandon := range map[string]func(context.Context) error{
		"leaving the loop": func(ctx context.Context) error {
			for _, err := range glint.Rows[int](ctx, df) {
				return err
			}
			return errors.New("no row")
		},
		"a failed conversion": func(ctx context.Context) error {
			_, err := glint.Collect[int8](ctx, df)
			wantError(t, err, sqlerr.CastOverflow)
			return nil
		},
		"releasing the reader": func(ctx context.Context) error {
			records, err := df.Records(ctx)
			if err == nil {
				records.Next()
				records.Release()
			}
			return err
		},
		"dropping the reader": func(ctx context.Context) error {
			records, err := df.Records(ctx)
			if err == nil {
				records.Next()
			}
			return err
		},
	} {
		if err := abandon(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		wantGoroutines(t, idle)
	}
}

func TestCloseStopsEverything(t *testing.T) {
	before := runtime.NumGoroutine()
	engine := newEngine(t, glint.Config{})
	df := mustSQL(t, engine, endless)
	records, err := df.Records(t.Context())
	if err != nil || !records.Next() {
		t.Fatal(err)
	}
	defer records.Release()
	if err := engine.Close(); err != nil {
		t.Fatal(err)
	}
	wantGoroutines(t, before)
	if got := records.Record().Column(0).ValueStr(5); got != "5" {
		t.Errorf("a record holds %s after Close, want 5", got)
	}
	for records.Next() {
		continue // batches that were ready may still arrive
	}
	wantError(t, records.Err(), sqlerr.Canceled)
	_, err = glint.Collect[int](t.Context(), df)
	wantError(t, err, sqlerr.EngineClosed)
	_, err = engine.SQL(t.Context(), "SELECT 1")
	wantError(t, err, sqlerr.EngineClosed)
}

func TestAPanicInTheCallersLoopStaysTheCallers(t *testing.T) {
	df := mustSQL(t, newEngine(t, glint.Config{}), endless)
	idle := runtime.NumGoroutine()
	defer func() {
		if recovered := recover(); recovered != "mine" {
			t.Errorf("recovered %v", recovered)
		}
		wantGoroutines(t, idle)
	}()
	for _, err := range glint.Rows[int](t.Context(), df) {
		if err != nil {
			t.Fatal(err)
		}
		panic("mine")
	}
}
