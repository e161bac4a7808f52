package fold

import (
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func bindCount(c *function.Call) (*function.Aggregate, error) {
	return &function.Aggregate{
		Signature: function.Signature{Params: c.Types(), Result: types.BigInt}, State: types.BigInt,
		New: func(a vector.Allocator) function.Accumulator { return &counter{allocator: a} },
	}, nil
}

type counter struct {
	allocator vector.Allocator
	counts    []int64
	absent    []bool
}

func (c *counter) Resize(groups int) { c.counts = vector.Grow(c.allocator, c.counts, groups) }

func (c *counter) Update(groups []int32, args []*vector.Vector) error {
	counts, absent := c.counts, scratch.Bytes(c.anyNull(args))
	switch {
	case absent != nil:
		for i, g := range groups {
			counts[g] += int64(absent[i] ^ 1)
		}
	case len(counts) == 1:
		counts[0] += int64(len(groups))
	case len(counts) <= 2*simd.FewGroups():
		for g := range counts {
			counts[g] += simd.CountOfGroup(groups, int32(g))
		}
	default:
		for _, g := range groups {
			counts[g]++
		}
	}
	return nil
}

func (c *counter) anyNull(args []*vector.Vector) (mask []bool) {
	for _, arg := range args {
		if nulls := arg.Nulls(); mask == nil {
			mask = nulls
		} else if nulls != nil {
			c.absent = append(c.absent[:0], mask...)
			mask = c.absent
			for i, null := range nulls {
				mask[i] = mask[i] || null
			}
		}
	}
	return mask
}

func (c *counter) Merge(groups []int32, states *vector.Vector) error {
	for i, count := range vector.Values[int64](states) {
		c.counts[groups[i]] += count
	}
	return nil
}

func (c *counter) Export(out *vector.Vector, first int) {
	copy(vector.Values[int64](out), c.counts[first:])
}

func (c *counter) Finish(out *vector.Vector, first int) error {
	c.Export(out, first)
	return nil
}
