// Package ranking has the window functions: those that number a row within its partition, and those
// that take a value from another row.
package ranking

import (
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// example shows what a window function gives for 10, 20, 20 and 30, in that order.
func example(call, want string) []function.Example {
	return []function.Example{{Want: want, SQL: "SELECT collect_list(coalesce(x, -1)) FROM (SELECT " + call +
		" OVER (ORDER BY n) AS x FROM VALUES (10), (20), (20), (30) AS t(n))"}}
}

// Family is the window functions.
var Family = function.Family{Name: "Window", Functions: []function.Function{
	{
		Name: "row_number", Usage: "row_number()", Doc: "The row's place in its partition, from 1.",
		Examples: example("row_number()", "[1, 2, 3, 4]"),
		Window: numbering(types.Int, func(row uint32, partition, _ vector.Span) int32 {
			return int32(row - partition.Start + 1)
		}),
	},
	{
		Name: "rank", Usage: "rank()", Doc: "One more than the number of rows of the partition that come before this one and its ties.",
		Examples: example("rank()", "[1, 2, 2, 4]"),
		Window: numbering(types.Int, func(_ uint32, partition, peers vector.Span) int32 {
			return int32(peers.Start - partition.Start + 1)
		}),
	},
	{
		Name: "dense_rank", Usage: "dense_rank()", Doc: "Like `rank`, with no gaps after ties.",
		Examples: example("dense_rank()", "[1, 2, 2, 3]"),
		Window:   ordered(types.Int, denseRank),
	},
	{
		Name: "percent_rank", Usage: "percent_rank()", Doc: "The rank on a scale from 0 to 1.",
		Examples: example("3 * percent_rank()", "[0.0, 1.0, 1.0, 3.0]"),
		Window: numbering(types.Double, func(_ uint32, partition, peers vector.Span) float64 {
			return float64(peers.Start-partition.Start) / float64(max(partition.Len-1, 1))
		}),
	},
	{
		Name: "cume_dist", Usage: "cume_dist()", Doc: "The share of the partition's rows that come before this one or tie with it.",
		Examples: example("cume_dist()", "[0.25, 0.75, 0.75, 1.0]"),
		Window: numbering(types.Double, func(_ uint32, partition, peers vector.Span) float64 {
			return float64(peers.End()-partition.Start) / float64(partition.Len)
		}),
	},
	{
		Name: "ntile", Usage: "ntile(buckets)", Doc: "The row's bucket, from 1, when the partition is cut into equal buckets. The first ones take the remainder.",
		Examples: example("ntile(3)", "[1, 1, 2, 3]"),
		Window:   bindNtile,
	},
	{
		Name: "lag", Usage: "lag(value[, offset[, default]]) [IGNORE NULLS]",
		Doc:      "The value that many rows (by default 1) earlier in the partition, or the default if there is no such row.",
		Examples: example("lag(n)", "[-1, 10, 20, 20]"),
		Window:   shift(-1).bind,
	},
	{
		Name: "lead", Usage: "lead(value[, offset[, default]]) [IGNORE NULLS]", Doc: "Like `lag`, for a later row.",
		Examples: example("lead(n, 2, 0)", "[20, 30, 0, 0]"),
		Window:   shift(1).bind,
	},
	{
		Name: "nth_value", Usage: "nth_value(value, n) [IGNORE NULLS]", Doc: "The value in the frame's nth row, counting from 1, or NULL if the frame is shorter.",
		Examples: example("nth_value(n, 2)", "[-1, 20, 20, 20]"),
		Window:   bindNthValue,
	},
}}

// ordered binds a function of no arguments that needs an ORDER BY.
func ordered(result types.Type, kernel function.WindowKernel) function.Binder[function.Window] {
	return func(c *function.Call) (*function.Window, error) {
		return &function.Window{
			Signature: function.Signature{Result: result}, NeedsOrder: true,
			New: func() function.WindowKernel { return kernel },
		}, c.CheckArity(0, 0)
	}
}

func numbering[T int32 | float64](result types.Type, number func(row uint32, partition, peers vector.Span) T) function.Binder[function.Window] {
	return ordered(result, func(out *vector.Vector, w *function.WindowRows) error {
		values := vector.Values[T](out)
		for i := range values {
			values[i] = number(uint32(i), w.Partitions[i], w.Peers[i])
		}
		return nil
	})
}

func denseRank(out *vector.Vector, w *function.WindowRows) error {
	ranks, rank := vector.Values[int32](out), int32(0)
	for i := range ranks {
		if uint32(i) == w.Partitions[i].Start {
			rank = 0
		}
		if uint32(i) == w.Peers[i].Start {
			rank++
		}
		ranks[i] = rank
	}
	return nil
}

// integerArg returns argument i, which must be a constant integer, or 1 if the call does not have it.
func integerArg(c *function.Call, i int) (int64, error) {
	if i >= len(c.Args) {
		return 1, nil
	}
	if t := c.Args[i].Type; t.IsIntegral() && c.Constant(i, t) != nil {
		return c.Args[i].Const.Int64(0), nil
	}
	return 0, c.Mismatch("argument %d must be a constant integer", i+1)
}

func positiveArg(c *function.Call, i int) (int64, error) {
	n, err := integerArg(c, i)
	if err == nil && n < 1 {
		err = c.Mismatch("argument %d must be positive", i+1)
	}
	return n, err
}

func bindNtile(c *function.Call) (*function.Window, error) {
	if err := c.CheckArity(0, 1); err != nil {
		return nil, err
	}
	buckets, err := positiveArg(c, 0)
	if err != nil {
		return nil, err
	}
	w, err := numbering(types.Int, func(row uint32, partition, _ vector.Span) int32 {
		place, size, larger := int64(row-partition.Start), int64(partition.Len)/buckets, int64(partition.Len)%buckets
		if place < larger*(size+1) {
			return int32(place/(size+1) + 1)
		}
		return int32((place-larger)/size + 1)
	})(&function.Call{})
	w.Params = c.Types()
	return w, err
}
