package glint_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

// endless gives rows for far longer than any test runs.
const endless = "SELECT id FROM range(1000000000000000)"

func newEngine(t *testing.T, config glint.Config) *glint.Engine {
	t.Helper()
	engine, err := glint.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return engine
}

// runner is an engine or a session.
type runner interface {
	SQL(ctx context.Context, statement string, args ...any) (*glint.DataFrame, error)
}

func mustSQL(t *testing.T, r runner, statement string, args ...any) *glint.DataFrame {
	t.Helper()
	df, err := r.SQL(t.Context(), statement, args...)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return df
}

func collect[T any](t *testing.T, r runner, statement string, args ...any) ([]T, error) {
	t.Helper()
	df, err := r.SQL(t.Context(), statement, args...)
	if err != nil {
		return nil, err
	}
	return glint.Collect[T](t.Context(), df)
}

func wantRows[T any](t *testing.T, r runner, want []T, statement string, args ...any) {
	t.Helper()
	if got, err := collect[T](t, r, statement, args...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n got: %#v, %v\nwant: %#v", statement, got, err, want)
	}
}

// wantError checks err's class, and that its message has each of the words.
func wantError(t *testing.T, err error, class sqlerr.Class, words ...string) {
	t.Helper()
	if !errors.Is(err, class) {
		t.Errorf("got %v, want an error of class %s", err, class)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%v does not mention %q", err, word)
		}
	}
}

// wantGoroutines waits for the number of goroutines to fall to limit.
func wantGoroutines(t *testing.T, limit int) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); runtime.NumGoroutine() > limit; runtime.GC() {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<16)
			t.Fatalf("%d goroutines are left, want %d:\n%s", runtime.NumGoroutine(), limit, stacks[:runtime.Stack(stacks, true)])
		}
		time.Sleep(time.Millisecond)
	}
}
