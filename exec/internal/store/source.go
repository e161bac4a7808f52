package store

import (
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/sql/vector"
)

// splitRows is the size of the splits in which stored rows are read.
const splitRows = 16 << 10

// piece is a stretch of a segment.
type piece struct {
	segment  []*vector.Vector
	from, to int
}

// Source reads the columns at the positions of a sealed store, in order.
func (s *Store) Source(positions []int) pipeline.Source {
	var splits [][]piece
	rows := splitRows
	for _, run := range s.runs(splitRows) {
		if rows >= splitRows {
			splits, rows = append(splits, nil), 0
		}
		last := &splits[len(splits)-1]
		*last, rows = append(*last, piece{run.segment, run.from, run.to}), rows+run.to-run.from
	}
	return &source{positions, len(splits), func(split int, each func(piece) error) error {
		for _, p := range splits[split] {
			if err := each(p); err != nil {
				return err
			}
		}
		return nil
	}}
}

type source struct {
	positions []int
	splits    int
	pieces    func(split int, each func(piece) error) error
}

func (s *source) Splits() int { return s.splits }

func (s *source) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	r := &reader{source: s, worker: w}
	r.views, r.out.Columns = pipeline.Views(len(s.positions))
	return r, nil
}

// reader emits long pieces where they lie, and gathers the short ones of a segment into one batch.
// Neither copies strings.
type reader struct {
	*source
	worker *pipeline.Worker

	segment []*vector.Vector
	rows    []int32 // of segment, yet to be emitted
	views   []vector.Vector
	out     vector.Batch
}

func (r *reader) Read(split int, emit pipeline.Emit) error {
	size := r.worker.BatchRows
	err := r.pieces(split, func(p piece) error {
		long := p.to-p.from > size/4
		if long || len(r.rows)+p.to-p.from > size || !sameSegment(r.segment, p.segment) {
			if err := r.flush(emit); err != nil {
				return err
			}
		}
		if r.segment = p.segment; !long {
			for row := p.from; row < p.to; row++ {
				r.rows = append(r.rows, int32(row))
			}
			return nil
		}
		for ; p.from < p.to; p.from += size {
			r.out.Rows = min(size, p.to-p.from)
			for i, position := range r.positions {
				r.views[i].Slice(p.segment[position], p.from, p.from+r.out.Rows)
			}
			if err := emit(&r.out); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.flush(emit)
}

func (r *reader) flush(emit pipeline.Emit) error {
	if r.out.Rows = len(r.rows); r.out.Rows == 0 {
		return nil
	}
	for i, position := range r.positions {
		r.views[i].Gather(r.segment[position], r.rows)
	}
	r.rows = r.rows[:0]
	return emit(&r.out)
}
