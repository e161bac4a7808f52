package statistic

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/internal/fold"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// pairedMean binds the mean of one of two arguments, over the rows in which the other is not NULL.
func pairedMean(arg int) function.Binder[function.Aggregate] {
	return func(c *function.Call) (*function.Aggregate, error) {
		params, err := c.Expect(2, types.Double, types.Double)
		if err != nil {
			return nil, err
		}
		mean, err := fold.BindMean(&function.Call{Name: c.Name, Args: c.Args[arg : arg+1], Env: c.Env})
		if err != nil {
			return nil, err
		}
		bound := *mean
		params[arg], bound.Params = mean.Params[0], params
		bound.New = func(a vector.Allocator) function.Accumulator { return &paired{Accumulator: mean.New(a), arg: arg} }
		return &bound, nil
	}
}

type paired struct {
	function.Accumulator
	arg    int
	values vector.Vector
}

func (p *paired) Update(groups []int32, args []*vector.Vector) error {
	p.values.Alias(args[p.arg])
	p.values.AddNulls(args[1-p.arg].Nulls())
	return p.Accumulator.Update(groups, []*vector.Vector{&p.values})
}
