package csv

import (
	"context"
	"math"

	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/parallel"
	"github.com/glintsql/glint/storage/internal/textfile"
)

// survey is what one pass over a whole file finds. It is not changed afterwards.
type survey struct {
	*textfile.Source
	*layout
	bounds  []int64 // where each split starts, and then where the last one ends
	rows    int64
	columns []evidence // for each field, unless types are not inferred
}

func (s *survey) memory() int64 {
	bytes := 1024 + 8*len(s.bounds) + 64*s.width
	for _, name := range s.names {
		bytes += len(name)
	}
	return int64(bytes)
}

// stretch is the records that start between two offsets, and what was found in them.
type stretch struct {
	start, end int64
	stop       int64 // the first record that starts here or later belongs to the next stretch
	rows       int64
	columns    []evidence
	err        error // it counts only if start proves right
}

// surveyor surveys the files of one table.
type surveyor struct {
	*options
	declared   []string // the names of a given schema
	splitBytes int64    // zero to go by the file's size
}

func (v *surveyor) infers() bool { return v.declared == nil && v.inferSchema != no }

func (v *surveyor) survey(ctx context.Context, f files.File, threads int) (*survey, error) {
	src, err := textfile.NewSource(ctx, f, v.encoding)
	if err != nil {
		return nil, err
	}
	s := &survey{Source: src}
	if s.layout, err = sniff(ctx, src, v.options, v.declared); err == nil && s.start >= 0 {
		err = v.readAll(ctx, s, threads)
	}
	if err != nil {
		return nil, src.Report(ctx, err)
	}
	return s, nil
}

// readAll reads the stretches of a file in parallel. Each supposes that its first line end is not
// within quotes, and is believed only if the one before it ends there. Even a stretch that starts
// wrongly tends to end rightly, so a second parallel round mends most; a last one, in order, mends all.
func (v *surveyor) readAll(ctx context.Context, s *survey, threads int) error {
	stretches := v.divide(s)
	workers := make([]surveyWorker, min(threads, len(stretches)))
	err := parallel.Do(ctx, len(workers), len(stretches), func(worker, i int) error {
		workers[worker].read(ctx, v, s, &stretches[i], i > 0)
		return nil
	})
	if err != nil {
		return err
	}
	var wrong []*stretch
	for i := 1; i < len(stretches); i++ {
		if before := stretches[i-1]; before.err == nil && stretches[i].start != before.end {
			stretches[i].start, wrong = before.end, append(wrong, &stretches[i])
		}
	}
	err = parallel.Do(ctx, len(workers), len(wrong), func(worker, i int) error {
		workers[worker].read(ctx, v, s, wrong[i], false)
		return nil
	})
	s.bounds = []int64{s.start}
	if v.infers() {
		s.columns = make([]evidence, s.width)
	}
	for i := 0; i < len(stretches) && err == nil; i++ {
		if proven := s.bounds[len(s.bounds)-1]; stretches[i].start != proven {
			stretches[i].start = proven
			workers[0].read(ctx, v, s, &stretches[i], false)
		}
		s.add(stretches[i])
		err = stretches[i].err
	}
	return err
}

func (s *survey) add(part stretch) {
	if part.end > part.start {
		s.bounds = append(s.bounds, part.end)
	}
	s.rows += part.rows
	for k, e := range part.columns {
		s.columns[k].add(e)
	}
}

func (v *surveyor) divide(s *survey) []stretch {
	size := v.splitBytes
	if size == 0 {
		size = files.SplitBytes(s.Size)
	}
	var stretches []stretch
	start := s.start
	for ; s.Seekable && start+size < s.TextSize(); start += size {
		stretches = append(stretches, stretch{start: start, stop: start + size})
	}
	return append(stretches, stretch{start: start, stop: math.MaxInt64})
}

// surveyWorker holds the buffers of one goroutine.
type surveyWorker struct {
	scanner
	values    vector.Vector
	inference *inference
}

// read fills in a stretch. If isGuess, it first moves the start on to that of a line.
func (w *surveyWorker) read(ctx context.Context, v *surveyor, s *survey, part *stretch, isGuess bool) {
	defer w.close()
	*part = stretch{start: part.start, stop: part.stop}
	if isGuess {
		part.start--
	}
	if part.err = w.open(ctx, s.Source, s.dialect, part.start, max(part.stop, part.start)); part.err == nil && isGuess {
		part.err = w.skipLine(ctx)
		part.start = w.position()
	}
	if v.infers() && part.err == nil {
		if part.columns = make([]evidence, s.width); w.inference == nil {
			w.inference, part.err = newInference(v.options, s.separator)
		}
	}
	for more := true; more && part.err == nil; {
		if more, part.err = w.next(ctx); more {
			part.err = w.observe(v, s, part)
		}
	}
	part.end = w.position()
}

func (w *surveyWorker) observe(v *surveyor, s *survey, part *stretch) error {
	if err := textfile.CheckUTF8(view(w.buffer[:w.used]), w.offset); err != nil {
		return err
	}
	rows, _ := s.layout.rows(&w.scanner, max(v.mode, textfile.Permissive)) // a malformed record is for the scan to report
	part.rows += int64(len(rows))
	for k := range part.columns {
		if e := &part.columns[k]; ^e.excluded != 0 {
			w.cells(&w.values, rows, k, v.options)
			w.inference.observe(e, &w.values)
		}
	}
	return nil
}
