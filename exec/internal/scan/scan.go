// Package scan reads tables. It filters one column at a time and asks a table's reader for each
// further column only at the rows that are left.
package scan

import (
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec/internal/join"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// Source is one run of a [physical.Scan].
type Source struct {
	Op        *physical.Scan
	Table     catalog.Table
	Output    []plan.Column
	Filters   []*join.Filter  // one for each of Op.JoinFilters
	Cutoff    *sorting.Cutoff // set with Op.Cutoff
	Allocator vector.Allocator

	splits     [][]catalog.Split // the table's splits that make each of ours
	predicates []catalog.Predicate
}

// Open asks the table for its splits, telling it what the condition and the filters allow.
func (s *Source) Open(q *pipeline.Query) error {
	if slices.ContainsFunc(s.Filters, (*join.Filter).RejectsAll) {
		return nil
	}
	positions := eval.Positions(s.Op.Columns)
	var predicates []catalog.Predicate
	if s.Op.Condition != nil {
		for _, term := range s.Op.Condition.Terms(plan.AndExpr) {
			if column, p, ok := eval.AsPredicate(term); ok {
				p.Column = s.Op.Ordinals[positions[column]]
				predicates = append(predicates, p)
			}
		}
	}
	for i, f := range s.Op.JoinFilters {
		predicates = append(predicates, s.Filters[i].Predicates(s.Op.Ordinals[positions[f.Column]])...)
	}
	s.predicates = predicates
	return q.Workers(1, func(*pipeline.Worker) error {
		splits, err := s.Table.Splits(q.Context, predicates)
		if err != nil || !s.Op.ByBucket {
			s.splits = slices.Collect(slices.Chunk(splits, 1))
			return err
		}
		table, ok := s.Table.(catalog.Bucketed)
		if !ok || table.Layout().Buckets == 0 {
			return sqlerr.FailedReadFile.New("the table %s is no longer in buckets", s.Op.Name)
		}
		s.splits = make([][]catalog.Split, table.Layout().Buckets)
		for _, split := range splits {
			s.splits[table.Bucket(split)] = append(s.splits[table.Bucket(split)], split)
		}
		return nil
	})
}

// Splits implements [pipeline.Source].
func (s *Source) Splits() int { return len(s.splits) }

// NewReader implements [pipeline.Source].
func (s *Source) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	tests, err := s.newTests(w)
	if err != nil {
		return nil, err
	}
	r := &reader{source: s, worker: w, tests: tests, columns: make([]column, len(s.Op.Columns))}
	r.batch.Columns, r.out.Columns = make([]*vector.Vector, len(r.columns)), make([]*vector.Vector, len(s.Output))
	positions := eval.Positions(s.Op.Columns)
	for _, c := range s.Output {
		r.output = append(r.output, positions[c.ID])
	}
	r.steps = make([]step, len(tests.all))
	r.Reader = s.Table.NewReader(catalog.ReadOptions{
		Columns: s.Op.Ordinals, Parts: s.Op.Parts, Predicates: s.predicates, BatchRows: w.BatchRows, Allocator: s.Allocator,
	})
	return r, nil
}

type reader struct {
	catalog.Reader
	source *Source
	worker *pipeline.Worker
	tests  *tests
	output []int // positions among the columns that are read

	// The current batch has been narrowed by the first depth of steps.
	steps   []step
	depth   int
	columns []column
	batch   vector.Batch // those columns that are loaded and up to date
	out     vector.Batch
}

// step is a test that dropped some rows.
type step struct {
	passed []int32 // among the rows before it
	rows   []int32 // the same rows, among all of the batch
	buf    []int32
}

// column is a column of the current batch.
type column struct {
	loaded   *vector.Vector // nil until it is first needed
	loadedAt int            // the depth at which that was
	shownAt  int            // the depth for which batch shows it
	view     vector.Vector
	rows     [2][]int32
}

func (r *reader) Read(split int, emit pipeline.Emit) error {
	for _, part := range r.source.splits[split] {
		if err := r.readPart(part, emit); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readPart(split catalog.Split, emit pipeline.Emit) error {
	ctx := r.worker.Context
	r.worker.Task.File = split.Path
	if err := r.Open(ctx, split); err != nil {
		return err
	}
	for {
		rows, err := r.Next(ctx)
		if rows == 0 || err != nil {
			return err
		}
		if err := r.filter(rows); err != nil {
			return err
		}
		if r.out.Rows = r.batch.Rows; r.out.Rows > 0 {
			if err := r.show(r.output); err != nil {
				return err
			}
			for i, position := range r.output {
				r.out.Columns[i] = r.batch.Columns[position]
			}
		}
		if err := emit(&r.out); err != nil {
			return err
		}
	}
}

// filter narrows a new batch to the rows that pass all tests.
func (r *reader) filter(rows int) error {
	r.depth, r.batch.Rows = 0, rows
	for i := range r.columns {
		r.columns[i].loaded = nil
	}
	for _, t := range r.tests.next() {
		if err := r.show(t.columns); err != nil {
			return err
		}
		passed, err := t.run(&r.batch)
		if err != nil {
			return err
		}
		if len(passed) == r.batch.Rows {
			continue
		}
		if r.batch.Rows = len(passed); len(passed) == 0 {
			break
		}
		s := &r.steps[r.depth]
		if s.passed, s.rows = passed, passed; r.depth > 0 {
			s.rows = compose(&s.buf, r.steps[r.depth-1].rows, passed)
		}
		r.depth++
	}
	return nil
}

func compose(buf *[]int32, outer, inner []int32) []int32 {
	*buf = scratch.Resize(*buf, len(inner))
	simd.Gather(*buf, outer, inner)
	return *buf
}

// show makes the batch show the columns at the positions, for the rows that are left.
func (r *reader) show(positions []int) (err error) {
	for _, position := range positions {
		c := &r.columns[position]
		switch {
		case c.loaded == nil:
			var rows []int32
			if r.depth > 0 {
				rows = r.steps[r.depth-1].rows
			}
			if c.loaded, err = r.Column(position, rows); err != nil {
				return err
			}
			c.loadedAt, r.batch.Columns[position] = r.depth, c.loaded
		case c.shownAt < r.depth:
			c.view.Select(c.loaded, r.rowsSince(c))
			r.batch.Columns[position] = &c.view
		}
		c.shownAt = r.depth
	}
	return nil
}

// rowsSince returns the rows that are left, among those at which a column was loaded.
func (r *reader) rowsSince(c *column) []int32 {
	rows := r.steps[r.depth-1].rows
	if c.loadedAt > 0 {
		rows = r.steps[r.depth-1].passed
		for depth := r.depth - 2; depth >= c.loadedAt; depth-- {
			rows = compose(&c.rows[depth%2], r.steps[depth].passed, rows)
		}
	}
	return rows
}
