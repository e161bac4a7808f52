package session

import (
	"context"
	"errors"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// complete runs input, whose columns match the table's by position and type, into a write that has begun.
// It commits or aborts the write, and returns the number of rows.
func (st *statement) complete(ctx context.Context, input *logical, w catalog.Write) (int64, error) {
	rows, err := Guard(func() (int64, error) {
		rows, err := st.fill(ctx, input, w)
		if err != nil {
			return 0, err
		}
		return rows, w.Commit(ctx)
	})
	if err == nil {
		return rows, nil
	}
	if abortErr := w.Abort(context.WithoutCancel(ctx)); abortErr != nil {
		err = errors.Join(err, abortErr)
	}
	return 0, err
}

func (st *statement) fill(ctx context.Context, input *logical, w catalog.Write) (int64, error) {
	arranged, err := arrange(input, w.Layout())
	if err != nil {
		return 0, err
	}
	_, stages, err := st.compile(arranged)
	if err != nil {
		return 0, err
	}
	options := st.execOptions()
	options.Target = w
	cursor := st.engine.Runtime.Start(ctx, stages, options)
	defer cursor.Close()
	_, err = cursor.Next()
	return cursor.Metrics(stages.Root().ID).Rows, err
}

// arrange sorts input as a layout asks.
func arrange(input *logical, layout catalog.Layout) (*logical, error) {
	c, output := input.context, input.root.Output()
	refs := func(positions []int) (exprs []*plan.Expr) {
		for _, position := range positions {
			exprs = append(exprs, output[position].Ref())
		}
		return exprs
	}
	exprs := refs(layout.Partition)
	if layout.Buckets > 0 {
		bucket, err := c.Call("hash", refs(layout.BucketBy)...)
		if err == nil {
			bucket, err = c.Call("pmod", bucket, plan.Literal(vector.Of(types.Int, int32(layout.Buckets))))
		}
		if err != nil {
			return nil, err
		}
		exprs = append(exprs, bucket)
	}
	sort := &plan.Sort{Input: input.root}
	for _, e := range slices.Concat(exprs, refs(layout.SortBy)) {
		sort.Keys = append(sort.Keys, plan.SortKey{Expr: e})
	}
	if sort.Keys == nil {
		return input, nil
	}
	return &logical{c, sort}, nil
}
