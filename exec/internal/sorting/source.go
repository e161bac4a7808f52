package sorting

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/store"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

const (
	rangeRows = 32 << 10 // the size that ranges aim at
	maxRanges = 256
	// samplesPerRange is how many rows are drawn for each range, to find their borders.
	samplesPerRange = 16
)

// Ranges is rows divided into consecutive ranges of the first key. Each is a split, and is sorted
// by whoever reads it, so the sort runs in parallel and needs no merge.
type Ranges struct {
	allocator vector.Allocator
	columns   []*vector.Vector
	keys      []Key
	wanted    physical.Range
	shared    []byte  // see leadingPrefixes
	rows      []int32 // range by range
	starts    []int   // of each range, and then the end
}

// NewRanges takes the rows of a sealed store whose columns are schema.
func NewRanges(q *pipeline.Query, a vector.Allocator, op *physical.Sort, schema []plan.Column, rows *store.Store) (*Ranges, error) {
	n := rows.Rows()
	if n >= math.MaxInt32 {
		return nil, sqlerr.LimitExceeded.New("a sort has more than %d rows", math.MaxInt32-1)
	}
	columns, err := rows.Concat(q)
	if err != nil {
		return nil, err
	}
	r := &Ranges{allocator: a, columns: columns, keys: Keys(op.Keys, schema, columns), wanted: op.Range, starts: []int{0, n}}
	r.rows = vector.Alloc[int32](a, n)
	if borders := r.sampleBorders(); len(borders) > 0 {
		return r, r.divide(q, borders)
	}
	scratch.Sequence(r.rows, 0, n)
	return r, nil
}

// leadingPrefixes sets the items' prefixes such that they never descend in the sorted order, NULLs
// included. For strings it looks past shared, a start that nearly all have.
func (k Key) leadingPrefixes(items []item, shared []byte) bool {
	if len(shared) > 0 {
		k.prefixesPast(items, shared)
	} else if !k.setPrefixes(items, 0) {
		return false
	}
	var null uint64
	if k.NullsLast {
		null = math.MaxUint64
	}
	if nulls := k.Values.Nulls(); nulls != nil {
		for i, it := range items {
			if nulls[it.row] {
				items[i].prefix = null
			}
		}
	}
	return true
}

func (k Key) prefixesPast(items []item, shared []byte) {
	spans, heap := k.Values.Spans(), k.Values.Heap()
	for i := range items {
		switch value := k.Values.Bytes(int(items[i].row)); {
		case bytes.HasPrefix(value, shared):
			bytePrefixes(items[i:i+1], spans, heap, uint32(len(shared)))
		case bytes.Compare(value, shared) < 0:
			items[i].prefix = 0
		default:
			items[i].prefix = math.MaxUint64
		}
		if k.Descending {
			items[i].prefix = ^items[i].prefix
		}
	}
}

// sharedStart returns the bytes with which all the items' strings start, as URLs and paths do.
func (k Key) sharedStart(items []item) (shared []byte) {
	for _, it := range items {
		if k.Values.Layout() != vector.BytesLayout || k.Values.IsNull(int(it.row)) {
			continue
		}
		value := k.Values.Bytes(int(it.row))
		if shared == nil {
			shared = value
		}
		n := 0
		for n < min(len(shared), len(value)) && shared[n] == value[n] {
			n++
		}
		shared = shared[:n]
	}
	return shared
}

// sampleBorders returns the ascending prefixes at which ranges start, but for the first.
func (r *Ranges) sampleBorders() (borders []uint64) {
	ranges := min(len(r.rows)/rangeRows, maxRanges)
	if ranges < 2 || len(r.keys) == 0 {
		return nil
	}
	samples := make([]item, ranges*samplesPerRange)
	for i := range samples {
		samples[i].row = int32(vector.HashInt64(int64(i)) >> 32 % uint64(len(r.rows)))
	}
	if r.shared = r.keys[0].sharedStart(samples); !r.keys[0].leadingPrefixes(samples, r.shared) {
		return nil
	}
	sortByPrefix(samples, make([]item, len(samples)))
	for i := 1; i < ranges; i++ {
		borders = append(borders, samples[i*samplesPerRange].prefix)
	}
	return slices.Compact(borders)
}

// divide sorts the rows by range, stably: it counts each block's rows by range, and then moves them.
func (r *Ranges) divide(q *pipeline.Query, borders []uint64) error {
	n := len(r.rows)
	rangeOf := vector.Alloc[uint8](r.allocator, n)
	defer vector.Free(r.allocator, rangeOf)
	next := make([][maxRanges]int32, (n+rangeRows-1)/rangeRows)
	block := func(b int) []uint8 { return rangeOf[b*rangeRows : min((b+1)*rangeRows, n)] }
	var tree [maxRanges]uint64 // padded, so that the search has a fixed number of steps and no branch
	for i := copy(tree[1:], borders) + 1; i < len(tree); i++ {
		tree[i] = math.MaxUint64
	}
	if err := q.Each(len(next), n, func(_ *pipeline.Worker, b int) error {
		var items [1024]item
		first := b * rangeRows
		for out := range slices.Chunk(block(b), len(items)) {
			for i := range out {
				items[i].row = int32(first + i)
			}
			r.keys[0].leadingPrefixes(items[:len(out)], r.shared)
			for i := range out {
				out[i] = min(search(&tree, items[i].prefix), uint8(len(borders)))
				next[b][out[i]]++
			}
			first += len(out)
		}
		return nil
	}); err != nil {
		return err
	}
	r.starts = r.starts[:1]
	for p := range len(borders) + 1 {
		at := int32(r.starts[p])
		for b := range next {
			next[b][p], at = at, at+next[b][p]
		}
		r.starts = append(r.starts, int(at))
	}
	return q.Each(len(next), n, func(_ *pipeline.Worker, b int) error {
		for i, p := range block(b) {
			r.rows[next[b][p]] = int32(b*rangeRows + i)
			next[b][p]++
		}
		return nil
	})
}

// search returns the last position of tree whose value is at most prefix.
func search(tree *[maxRanges]uint64, prefix uint64) (at uint8) {
	for step := uint8(maxRanges / 2); step > 0; step /= 2 {
		_, below := bits.Sub64(prefix, tree[at+step], 0)
		at += step & uint8(below-1)
	}
	return at
}

// Source reads the columns at the positions, in order. One source may be read at a time.
func (r *Ranges) Source(positions []int) pipeline.Source { return source{r, positions} }

type source struct {
	*Ranges
	positions []int
}

func (s source) Splits() int { return len(s.starts) - 1 }

func (s source) NewReader(w *pipeline.Worker) (pipeline.Reader, error) {
	sorter := Sorter{Allocator: s.allocator, Check: w.Check}
	var selected pipeline.Selected
	return pipeline.ReaderFunc(func(split int, emit pipeline.Emit) error {
		start, end := s.starts[split], s.starts[split+1]
		from, to := max(int64(start), s.wanted.Offset), min(int64(end), s.wanted.End())
		if from >= to {
			return nil
		}
		if err := sorter.Sort(s.keys, s.rows[start:end]); err != nil {
			return err
		}
		for rows := range slices.Chunk(s.rows[from:to], w.BatchRows) {
			if err := emit(selected.Of(s.columns, s.positions, rows)); err != nil {
				return err
			}
		}
		return nil
	}), nil
}
