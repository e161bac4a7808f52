// Package session carries statements through the engine: it holds a session's temporary views,
// functions and settings, runs commands, and takes queries from analysis to a cursor.
package session

import (
	"log/slog"
	"runtime/debug"
	"sync/atomic"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec"
	"github.com/glintsql/glint/internal/ddl"
	"github.com/glintsql/glint/internal/settings"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
)

// Engine is what sessions share. Its fields are all set before the first session, and never change.
type Engine struct {
	Catalog   catalog.Catalog
	Open      catalog.Opener
	Target    ddl.Target
	Functions *function.Registry
	Runtime   *exec.Runtime
	Logger    *slog.Logger
	// Settings are those that a session starts with, and that RESET goes back to.
	Settings settings.Settings
	Variant  Variant

	closed      atomic.Bool
	caches      caches
	globalViews globalViews
	// writes and refreshes count those commands, for the sake of the caches.
	writes, refreshes atomic.Int64
}

// Variant asks for another way to reach the same answers, so that tests can compare the ways.
type Variant struct {
	// Check validates each plan and overwrites memory when it is freed.
	Check bool
	// RequiredRulesOnly turns the optimizer's optional rules off.
	RequiredRulesOnly bool
	// EncodePlans runs each plan only after encoding and decoding it.
	EncodePlans bool
	// BatchRows is the most rows in a batch, or zero for the default.
	BatchRows int
}

// Close cancels the running queries, waits for them, and refuses further ones.
func (e *Engine) Close() {
	if !e.closed.Swap(true) {
		e.Runtime.Close()
	}
}

func (e *Engine) checkOpen() error {
	if e.closed.Load() {
		return sqlerr.EngineClosed.New("the engine is closed")
	}
	return nil
}

// Guard returns the result of f, or an error if it panics.
func Guard[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = sqlerr.FromPanic(recovered, debug.Stack())
		}
	}()
	return f()
}
