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
	return &source{s, positions, len(splits), func(split int, each func(piece) error) error {
		for _, p := range splits[split] {
			if err := each(p); err != nil {
				return err
			}
		}
		return nil
	}}
}

type source struct {
	store     *Store
	positions []int
	splits    int
	pieces    func(split int, each func(piece) error) error
}

func (s *source) Splits() int { return s.splits }

func (s *source) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	r := &reader{source: s, worker: w, chosen: make([]*vector.Vector, len(s.positions))}
	for _, position := range s.positions {
		r.pending.Columns = append(r.pending.Columns, vector.New(s.store.columns[position].Type, 0))
	}
	return r, nil
}

// reader emits long pieces where they lie, and gathers short ones into full batches.
type reader struct {
	*source
	worker  *pipeline.Worker
	chosen  []*vector.Vector
	sliced  pipeline.Sliced
	pending vector.Batch
}

func (r *reader) Read(split int, emit pipeline.Emit) error {
	err := r.pieces(split, func(p piece) error {
		rows := p.to - p.from
		long := rows > r.worker.BatchRows/4
		if long || r.pending.Rows+rows > r.worker.BatchRows {
			if err := r.flush(emit); err != nil {
				return err
			}
		}
		for i, position := range r.positions {
			if r.chosen[i] = p.segment[position]; !long {
				r.pending.Columns[i].AppendRange(r.chosen[i], p.from, p.to)
			}
		}
		if long {
			return r.sliced.Emit(r.worker, r.chosen, p.from, p.to, emit)
		}
		r.pending.Rows += rows
		return nil
	})
	if err != nil {
		return err
	}
	return r.flush(emit)
}

func (r *reader) flush(emit pipeline.Emit) error {
	if r.pending.Rows == 0 {
		return nil
	}
	err := emit(&r.pending)
	r.pending.Rows = 0
	for _, column := range r.pending.Columns {
		column.Reset(column.Type(), 0)
	}
	return err
}
