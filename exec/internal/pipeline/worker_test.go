package pipeline

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/glintsql/glint/sql/sqlerr"
)

func newQuery(t *testing.T, tokens *Tokens) *Query {
	t.Helper()
	q := &Query{Tokens: tokens, Threads: 4}
	q.Context, q.Fail = context.WithCancelCause(t.Context())
	return q
}

func TestQueriesShareTheTokens(t *testing.T) {
	tokens := NewTokens(2)
	var running, done atomic.Int32
	var queries sync.WaitGroup
	for range 4 {
		queries.Go(func() {
			if err := newQuery(t, tokens).Each(100, 1<<20, func(*Worker, int) error {
				if running.Add(1) > 2 {
					t.Error("more than two workers run at once")
				}
				runtime.Gosched()
				running.Add(-1)
				done.Add(1)
				return nil
			}); err != nil {
				t.Error(err)
			}
		})
	}
	if queries.Wait(); done.Load() != 400 || len(tokens.taken) != 0 {
		t.Errorf("%d jobs ran, and %d tokens are still taken", done.Load(), len(tokens.taken))
	}
}

func TestAPanicFailsTheQueryAndStopsItsOtherWorkers(t *testing.T) {
	tokens := NewTokens(1)
	var started atomic.Int32
	err := newQuery(t, tokens).Workers(3, func(w *Worker) error {
		if started.Add(1) == 3 { // reached only because Check gives the token up
			panic("a bug")
		}
		for {
			if err := w.Check(); err != nil {
				return err
			}
		}
	})
	if !errors.Is(err, sqlerr.Internal) || len(tokens.taken) != 0 {
		t.Errorf("got %v, with %d tokens still taken", err, len(tokens.taken))
	}
}
