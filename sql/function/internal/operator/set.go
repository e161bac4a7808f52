package operator

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// fewStrings is how many strings are compared in turn faster than one is hashed.
	fewStrings = 4
	// smallRange is the span of integers that gets a table, however few they are.
	smallRange = 1 << 14
	// sparsest is the most entries of a larger table for each member.
	sparsest = 32
)

// valueSet is an immutable set of values that are not NULL.
type valueSet struct {
	values *vector.Vector

	// slots is an open-addressed hash table.
	slots []slot
	shift int

	// table, for integers that lie close together, has an entry for each from lowest on, and a last one
	// that is false.
	table  []bool
	lowest int64
}

type slot struct {
	hash uint64
	row  int // in values, plus one; zero for an empty slot
}

// newValueSet returns the set of the constants among args, which are of type t.
func newValueSet(t types.Type, args []function.Arg) *valueSet {
	size := bits.Len(uint(len(args))) + 2
	s := &valueSet{values: vector.New(t, 0), slots: make([]slot, 1<<size), shift: 64 - size}
	for _, arg := range args {
		if arg.Const == nil || arg.Const.IsNull(0) {
			continue
		}
		hash := vector.HashRow(arg.Const, 0)
		if at := s.find(hash, arg.Const, 0, false); at.row == 0 {
			s.values.Append(arg.Const)
			*at = slot{hash, s.values.Len()}
		}
	}
	if s.values.Layout().IsInteger() && s.values.Len() > 0 {
		s.tabulate()
	}
	return s
}

func (s *valueSet) tabulate() {
	lowest, highest := int64(math.MaxInt64), int64(math.MinInt64)
	for i := range s.values.Len() {
		lowest, highest = min(lowest, s.values.Int64(i)), max(highest, s.values.Int64(i))
	}
	if uint64(highest-lowest) > uint64(max(smallRange, sparsest*s.values.Len())) {
		return
	}
	s.table, s.lowest = make([]bool, highest-lowest+2), lowest
	for i := range s.values.Len() {
		s.table[s.values.Int64(i)-lowest] = true
	}
}

// find returns the slot that holds row i of v, or the empty one where it belongs. If exact is set,
// equal hashes mean equal values.
func (s *valueSet) find(hash uint64, v *vector.Vector, i int, exact bool) *slot {
	for at := hash >> s.shift; ; at++ {
		found := &s.slots[at&uint64(len(s.slots)-1)]
		if found.row == 0 || found.hash == hash && (exact || vector.Compare(s.values, found.row-1, v, i) == 0) {
			return found
		}
	}
}

// contains sets out, which is all false, to whether each row of v is in the set. It may grow hashes.
func (s *valueSet) contains(out []bool, v *vector.Vector, hashes *[]uint64) {
	switch {
	case s.values.Len() == 0:
	case s.table != nil && v.Layout().IsInteger():
		byWidth(v.Type(), lookUp[int8], lookUp[int16], lookUp[int32], lookUp[int64])(s, out, v)
	case v.Layout() == vector.BytesLayout && s.values.Len() <= fewStrings:
		heap, spans := v.Heap(), v.Spans()[:len(out)]
		for k := range s.values.Len() {
			member := s.values.Text(k)
			for i, span := range spans {
				if int(span.Len) == len(member) && string(heap[span.Start:span.End()]) == member {
					out[i] = true
				}
			}
		}
	default:
		*hashes = slices.Grow((*hashes)[:0], len(out))[:len(out)]
		vector.Hash(*hashes, v)
		exact := v.Layout().IsInteger() && s.values.Layout().IsInteger()
		for i, hash := range *hashes {
			out[i] = s.find(hash, v, i, exact).row != 0
		}
	}
}

func lookUp[T simd.Integer](s *valueSet, out []bool, v *vector.Vector) {
	table, lowest, last := s.table, s.lowest, uint64(len(s.table)-1)
	for i, x := range vector.Values[T](v)[:len(out)] {
		// The borrow picks the last entry with no branch; min before a load would compile to one.
		at := uint64(int64(x) - lowest)
		_, inside := bits.Sub64(at, last, 0)
		out[i] = table[last+(at-last)&-inside]
	}
}
