package fold

import (
	"bytes"
	"math"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// extreme is max if it is 1 and min if it is -1: how the better value compares to the worse.
type extreme int

func (e extreme) bind(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	if !t.IsOrderable() {
		return nil, c.Mismatch("values of %s have no order", t)
	}
	return &function.Aggregate{
		Signature: function.Signature{Params: []types.Type{t}, Result: t}, State: t, IgnoresDuplicates: true,
		New: func(a vector.Allocator) function.Accumulator {
			switch layout := vector.LayoutOf(t); {
			case layout == vector.Int32Layout:
				return selfMerging{&bestInteger[int32]{flip: int32(min(e, 0)), lowest: math.MinInt32, allocator: a}}
			case layout == vector.Int64Layout && (t.Kind() != types.DecimalKind || t.Precision() <= decimal.MaxDigits64):
				return selfMerging{&bestInteger[int64]{flip: int64(min(e, 0)), lowest: math.MinInt64, allocator: a}}
			case t.Kind() == types.DecimalKind:
				return selfMerging{&bestDecimal{extreme: e, allocator: a}}
			case layout == vector.Float64Layout:
				return selfMerging{&bestDouble{extreme: e, allocator: a}}
			default:
				return selfMerging{&bestValue{e, NewKeeper(a, t)}}
			}
		},
	}, nil
}

// chooser is an aggregate whose state and result are both one of its values.
type chooser interface {
	Resize(groups int)
	choose(groups []int32, values *vector.Vector)
	Export(out *vector.Vector, first int)
}

// selfMerging makes an accumulator of a chooser.
type selfMerging struct{ chooser }

func (s selfMerging) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[0])
}

func (s selfMerging) Merge(groups []int32, states *vector.Vector) error {
	s.choose(groups, states)
	return nil
}

func (s selfMerging) Finish(out *vector.Vector, first int) error {
	s.Export(out, first)
	return nil
}

// candidate is a group's best value so far, if it has seen one.
type candidate[T any] struct {
	value T
	seen  bool
}

// bestInteger keeps maxima. For minima it keeps the maxima of the values with all bits flipped.
type bestInteger[T int32 | int64] struct {
	flip, lowest T
	allocator    vector.Allocator
	best         []candidate[T]
}

func (b *bestInteger[T]) Resize(groups int) {
	old := len(b.best)
	b.best = vector.Grow(b.allocator, b.best, groups)
	for g := old; g < groups; g++ {
		b.best[g].value = b.lowest
	}
}

func (b *bestInteger[T]) choose(groups []int32, v *vector.Vector) {
	values, nulls, best, flip := vector.Values[T](v), v.Nulls(), b.best, b.flip
	if len(best) == 1 && nulls == nil && len(values) > 0 {
		most := best[0].value
		for _, x := range values {
			most = max(most, x^flip)
		}
		best[0] = candidate[T]{most, true}
		return
	}
	for i, g := range groups {
		if nulls == nil || !nulls[i] {
			c := &best[g]
			c.value, c.seen = max(c.value, values[i]^flip), true
		}
	}
}

func (b *bestInteger[T]) Export(out *vector.Vector, first int) {
	values := exportCandidates(out, b.best[first:])
	for i := range values {
		values[i] ^= b.flip
	}
}

func exportCandidates[T any](out *vector.Vector, best []candidate[T]) []T {
	values := vector.Values[T](out)
	for i := range values {
		if values[i] = best[i].value; !best[i].seen {
			out.SetNull(i)
		}
	}
	return values
}

type bestDouble struct {
	extreme
	allocator vector.Allocator
	best      []candidate[float64]
}

func (b *bestDouble) Resize(groups int) { b.best = vector.Grow(b.allocator, b.best, groups) }

func (b *bestDouble) choose(groups []int32, v *vector.Vector) {
	values, nulls := vector.Values[float64](v), v.Nulls()
	for i, g := range groups {
		if c := &b.best[g]; (nulls == nil || !nulls[i]) && (!c.seen || vector.CompareFloats(values[i], c.value) == int(b.extreme)) {
			*c = candidate[float64]{values[i], true}
		}
	}
}

func (b *bestDouble) Export(out *vector.Vector, first int) { exportCandidates(out, b.best[first:]) }

// bestDecimal serves decimals that may be wide.
type bestDecimal struct {
	extreme
	allocator vector.Allocator
	best      []candidate[decimal.Int128]
	reader    function.Reader[decimal.Int128]
}

func (b *bestDecimal) Resize(groups int) { b.best = vector.Grow(b.allocator, b.best, groups) }

func (b *bestDecimal) choose(groups []int32, v *vector.Vector) {
	values, nulls := b.reader.Read(v), v.Nulls()
	for i, g := range groups {
		if c := &b.best[g]; (nulls == nil || !nulls[i]) && (!c.seen || values[i].Cmp(c.value) == int(b.extreme)) {
			*c = candidate[decimal.Int128]{values[i], true}
		}
	}
}

func (b *bestDecimal) Export(out *vector.Vector, first int) {
	out.Widen()
	exportCandidates(out, b.best[first:])
	out.Narrow()
}

// bestValue serves every other type.
type bestValue struct {
	extreme
	*Keeper
}

func (b *bestValue) choose(groups []int32, v *vector.Vector) {
	compare := func(i int, kept *vector.Vector, row int) int { return vector.Compare(v, i, kept, row) }
	if v.Layout() == vector.BytesLayout {
		spans, heap := v.Spans(), v.Heap()
		compare = func(i int, kept *vector.Vector, row int) int {
			return bytes.Compare(heap[spans[i].Start:spans[i].End()], kept.Bytes(row))
		}
	}
	nulls := v.Nulls()
	for i, g := range groups {
		if kept, row := b.Get(g); (nulls == nil || !nulls[i]) && (row == 0 || compare(i, kept, row) == int(b.extreme)) {
			b.Set(g, v, i)
		}
	}
}
