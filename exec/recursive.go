package exec

import (
	"github.com/glintsql/glint/exec/internal/memory"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// recursion is the source of a recursive query. It emits each round before it runs the next, so a
// LIMIT above ends a recursion that would not end by itself.
type recursion struct {
	query *query
	op    *physical.Recursive
}

func (recursion) Splits() int { return 1 }

func (r recursion) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	return pipeline.ReaderFunc(func(_ int, emit pipeline.Emit) error {
		q := r.query
		round := q.stages[r.op.Anchor].rows
		for level := 1; ; level++ {
			rows, err := r.emitRound(w, round, level, emit)
			if err != nil || rows == 0 {
				return err
			}
			q.stages[r.op.Work].rows = round
			if err := w.Block(r.runRound); err != nil {
				return err
			}
			round = q.stages[r.op.Loop[len(r.op.Loop)-1]].rows
		}
	}), nil
}

func (r recursion) emitRound(w *pipeline.Worker, round readable, level int, emit pipeline.Emit) (rows int, _ error) {
	columns := r.query.plan.Stages[r.op.Work].Root.Output
	source := round.Source(positionsOf(columns, columns))
	reader, err := source.NewReader(w)
	for split := 0; err == nil && split < source.Splits(); split++ {
		err = reader.Read(split, func(b *vector.Batch) error {
			if rows += b.Rows; level > r.op.MaxLevel {
				return sqlerr.RecursionLevelLimitExceeded.New("`%s` has not ended after %d levels; MAX RECURSION LEVEL allows more", r.op.Name, r.op.MaxLevel)
			}
			return emit(b)
		})
	}
	return rows, err
}

// runRound runs the loop's stages, and then frees what they gave in the round before.
func (r recursion) runRound() error {
	q := r.query
	var previous []*memory.Account
	for _, id := range r.op.Loop {
		previous = append(previous, q.account(q.plan.Stages[id].Root).Detach())
	}
	defer func() {
		for _, account := range previous {
			account.Release()
		}
	}()
	for _, id := range r.op.Loop {
		if err := q.runStage(id); err != nil {
			return err
		}
	}
	return nil
}
