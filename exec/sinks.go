package exec

import (
	"fmt"

	"github.com/glintsql/glint/exec/internal/join"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/exec/internal/store"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// sink is the end of a stage.
type sink struct {
	pipeline.Sink
	// finish is called once, after every writer, without a CPU token.
	finish func() (output, error)
	inRuns bool // see [pipeline.Query.Run]
}

func (q *query) newSink(n *physical.Node) sink {
	if _, ok := n.Op.(*physical.Result); ok {
		s := sink{Sink: q.results, finish: func() (output, error) { return output{}, nil }}
		if q.target != nil {
			s.Sink, s.inRuns = writeSink{q.target, q.account(n)}, true
		}
		return s
	}
	input, account := n.Inputs[0].Output, q.account(n)
	rows := store.New(account, n.Output, positionsOf(n.Output, input))
	sealed := func(s pipeline.Sink, finish func() (output, error)) sink {
		return sink{Sink: s, finish: func() (output, error) {
			rows.Seal()
			return finish()
		}}
	}
	switch op := n.Op.(type) {
	case *physical.Collect:
		return sealed(&store.Limited{Store: rows, Rows: op.End()}, func() (output, error) {
			rows.Trim(op.Offset, op.End())
			return output{rows: rows}, nil
		})
	case *physical.Shuffle:
		shuffle, positions := store.Shuffle{Store: rows}, eval.Positions(input)
		for _, id := range op.Keys {
			shuffle.Keys = append(shuffle.Keys, positions[id])
		}
		return sealed(shuffle, func() (output, error) { return output{rows: shuffle}, nil })
	case *physical.Sort:
		return sealed(rows, func() (output, error) {
			ranges, err := sorting.NewRanges(&q.Query, account, op, n.Output, rows)
			return output{rows: ranges}, err
		})
	case *physical.Index:
		return sealed(rows, func() (output, error) {
			table, err := join.Build(&q.Query, account, op, n.Output, rows)
			return output{table: table}, err
		})
	case *physical.Value:
		return sealed(&store.Limited{Store: rows, Rows: 2}, func() (output, error) { return q.soleValue(n, rows) })
	default:
		panic(fmt.Sprintf("%T is not a sink", op))
	}
}

func (q *query) soleValue(n *physical.Node, rows *store.Store) (output, error) {
	switch rows.Rows() {
	case 0:
		return output{value: vector.Null(n.Output[0].Type)}, nil
	case 1:
		columns, err := rows.Concat(&q.Query)
		if err != nil {
			return output{}, err
		}
		return output{value: columns[0].Clone()}, nil
	default:
		return output{}, join.ErrTooManyRows()
	}
}

// positionsOf returns where each of the columns is in the input.
func positionsOf(columns, input []plan.Column) []int {
	all, positions := eval.Positions(input), make([]int, len(columns))
	for i, c := range columns {
		positions[i] = all[c.ID]
	}
	return positions
}
