package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/glintsql/glint"
	"github.com/glintsql/glint/sql/sqlerr"
)

// runner runs statements one after another and prints their results.
type runner struct {
	engine            *glint.Engine
	format            glint.Format
	timing, keepGoing bool
	// interactive prompts for each line, and lets no failure end the session.
	interactive    bool
	stdout, stderr io.Writer
}

func (r *runner) run(ctx context.Context, input io.Reader) error {
	var prompts io.Writer
	if r.interactive {
		prompts = r.stderr
		fmt.Fprintln(prompts, "End each statement with a semicolon. Ctrl-C cancels a query, and Ctrl-D leaves.")
		defer fmt.Fprintln(prompts)
		// At the prompt Ctrl-C only drops the line, which the terminal does by itself.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
	}
	var outcome error
	script := newScript(input, prompts)
	for script.next() {
		started := time.Now()
		err := r.execute(ctx, script.statement())
		elapsed := time.Since(started)
		if err != nil {
			printError(r.stderr, script.place(err))
		}
		if r.timing {
			fmt.Fprintf(r.stderr, "Time: %.6f s\n", elapsed.Seconds())
		}
		if err == nil || r.interactive {
			continue
		}
		if outcome = errReported; !r.keepGoing || errors.Is(err, sqlerr.Canceled) {
			return outcome
		}
	}
	return cmp.Or(script.err(), outcome)
}

func (r *runner) execute(ctx context.Context, statement string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	df, err := r.engine.SQL(ctx, statement)
	if err != nil {
		return err
	}
	return df.Print(ctx, r.stdout, r.format)
}
