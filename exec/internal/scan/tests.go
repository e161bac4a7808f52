package scan

import (
	"cmp"
	"slices"
	"time"

	"github.com/glintsql/glint/exec/internal/join"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// reviewEvery is the number of batches between two looks at the order of the tests, after the first few.
	reviewEvery = 16
	// loadNanos stands for the cost of loading a row's value, which is not measured: it comes in lumps, a page at a time.
	loadNanos = 1.0
	// An optional test that passes more than this share of the rows is set aside for idleReviews reviews.
	uselessShare = 0.9
	idleReviews  = 8
)

// test is one step of a scan's filter.
type test struct {
	columns  []int // positions among the columns that are read
	selector func(*vector.Batch) ([]int32, error)
	optional bool // a join or a top-N drops the same rows later

	in, out, nanos float64 // recent rows and time
	idle           int
}

func (t *test) run(in *vector.Batch) ([]int32, error) {
	start := time.Now()
	passed, err := t.selector(in)
	t.in, t.out, t.nanos = t.in+float64(in.Rows), t.out+float64(len(passed)), t.nanos+float64(time.Since(start))
	return passed, err
}

// rank is the cost of dropping one row. A test that no row has reached yet goes last.
func (t *test) rank() float64 {
	return (t.nanos + loadNanos*t.in*float64(len(t.columns)) + 1e3) / (t.in - t.out + 1e-3)
}

// tests orders a scan's tests by what they have cost and dropped so far. Those that can fail stay
// last and as written, so that they see no row that their guards reject.
type tests struct {
	all     []*test
	movable int // the leading part of all
	active  []*test
	batches int
}

func (s *Source) newTests(w *pipeline.Worker) (*tests, error) {
	compiler := w.Compiler(s.Op.Columns)
	var movable, fixed []*test
	if s.Op.Condition != nil {
		for _, term := range eval.Terms(s.Op.Condition) {
			filter, err := compiler.Filter(term)
			if err != nil {
				return nil, err
			}
			t := &test{selector: filter.Select}
			for _, id := range term.Columns() {
				t.columns = append(t.columns, compiler.Input[id])
			}
			if term.CanFail() {
				fixed = append(fixed, t)
			} else {
				movable = append(movable, t)
			}
		}
	}
	for i, f := range s.Op.JoinFilters {
		tester := &join.Tester{Filter: s.Filters[i]}
		movable = append(movable, optionalTest(compiler.Input[f.Column], tester.Select))
	}
	if c := s.Op.Cutoff; c != nil {
		contenders := &sorting.Contenders{Cutoff: s.Cutoff, Order: c.Order}
		movable = append(movable, optionalTest(compiler.Input[c.Column], contenders.Select))
	}
	all := slices.Concat(movable, fixed)
	return &tests{all: all, movable: len(movable), active: slices.Clone(all)}, nil
}

func optionalTest(position int, selector func(*vector.Vector) []int32) *test {
	return &test{columns: []int{position}, optional: true, selector: func(in *vector.Batch) ([]int32, error) {
		return selector(in.Columns[position]), nil
	}}
}

// next returns the tests for the next batch, in order.
func (ts *tests) next() []*test {
	if ts.batches++; ts.batches == 3 || ts.batches%reviewEvery == 0 {
		ts.review()
	}
	return ts.active
}

func (ts *tests) review() {
	slices.SortStableFunc(ts.all[:ts.movable], func(a, b *test) int { return cmp.Compare(a.rank(), b.rank()) })
	ts.active = ts.active[:0]
	for _, t := range ts.all {
		if t.idle > 0 {
			t.idle--
		} else if t.optional && t.in > 1000 && t.out > uselessShare*t.in {
			t.idle = idleReviews
		}
		if t.idle == 0 {
			ts.active = append(ts.active, t)
		}
		t.in, t.out, t.nanos = t.in/2, t.out/2, t.nanos/2
	}
}
