package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"time"
)

// race prints each query's time in milliseconds on one or two engines, and then the geometric means.
// It goes on past a query that fails or whose rows differ, and reports those at the end.
func race(ctx context.Context, w io.Writer, engines []*engine, queries []query, runs int) error {
	fmt.Fprintf(w, "%-8s%s\n", "query", heading(engines, " ms"))
	var failed []int
	logSums := make([]float64, len(engines))
	for _, q := range queries {
		times, err := measure(ctx, engines, q.text, runs)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Fprintf(w, "q%-7dFAILED: %v\n", q.number, err)
			failed = append(failed, q.number)
			continue
		}
		printTimes(w, fmt.Sprint("q", q.number), times)
		for i, t := range times {
			logSums[i] += math.Log(t)
		}
	}
	if failed != nil {
		return fmt.Errorf("%d of %d queries failed: %v", len(failed), len(queries), failed)
	}
	for i, sum := range logSums {
		logSums[i] = math.Exp(sum / float64(len(queries)))
	}
	printTimes(w, "geomean", logSums)
	return nil
}

func heading(engines []*engine, unit string) (line string) {
	for _, e := range engines {
		line += fmt.Sprintf("%14s", e.name+unit)
	}
	if len(engines) == 2 {
		line += fmt.Sprintf("%8s", "ratio")
	}
	return line
}

func printTimes(w io.Writer, label string, times []float64) {
	fmt.Fprintf(w, "%-8s", label)
	for _, t := range times {
		fmt.Fprintf(w, "%14.1f", t)
	}
	if len(times) == 2 {
		fmt.Fprintf(w, "%8.2f", times[0]/times[1])
	}
	fmt.Fprintln(w)
}

// measure times a query, and checks its rows if there are two engines.
func measure(ctx context.Context, engines []*engine, text string, runs int) ([]float64, error) {
	times, first, err := takeTurns(engines, runs, func(e *engine) (answer, error) { return e.run(ctx, text) })
	if err == nil && len(engines) == 2 {
		err = verify(ctx, engines[1], text, first[0], first[1])
	}
	return times, err
}

// takeTurns returns each engine's median time in milliseconds, or with no runs its time to warm up, and its first answer.
func takeTurns(engines []*engine, runs int, do func(*engine) (answer, error)) ([]float64, []answer, error) {
	times, first := make([][]time.Duration, len(engines)), make([]answer, len(engines))
	for run := range runs + 1 {
		for i, e := range engines {
			runtime.GC() // so that neither engine pays for the other's garbage
			a, err := do(e)
			if err != nil {
				return nil, nil, err
			}
			if times[i] = append(times[i], a.elapsed); run == 0 {
				first[i] = a
			}
		}
	}
	medians := make([]float64, len(engines))
	for i, all := range times {
		timed := slices.Sorted(slices.Values(all[min(1, runs):]))
		medians[i] = (timed[len(timed)/2] + timed[(len(timed)-1)/2]).Seconds() * 1000 / 2
	}
	return medians, first, nil
}

// explain prints each query's plan with its measurements, from a second run.
func explain(ctx context.Context, w io.Writer, e *engine, queries []query) error {
	for _, q := range queries {
		if _, err := e.run(ctx, q.text); err != nil {
			return fmt.Errorf("q%d: %w", q.number, err)
		}
		a, err := e.run(ctx, "EXPLAIN ANALYZE "+q.text)
		if err != nil {
			return fmt.Errorf("q%d: %w", q.number, err)
		}
		fmt.Fprintf(w, "q%d\n%s\n\n", q.number, a.rows[0][0])
	}
	return nil
}
