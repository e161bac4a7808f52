package join

import (
	"math/bits"
	"sync/atomic"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// hashIndex is an open-addressing table for each partition, so that they can be built in parallel
// and each within the cache. A Bloom filter in front of them turns most misses away.
type hashIndex struct {
	parts   [keys.Partitions]part
	slots   []slot
	entries []int32 // the rows, grouped by key
	unique  bool
	bloom   bloom
}

// part is a partition's stretch of slots, whose length is a power of two.
type part struct {
	offset uint32
	shift  uint32 // turns a hash into a position in the stretch
}

// slot holds one distinct key, by its hash: that is a bijection. It is empty if count is zero.
type slot struct {
	hash         uint64
	first, count int32 // first is a place in entries, or the row itself if all keys are unique
}

func newHashIndex(q *pipeline.Query, a vector.Allocator, values []int64, skip []bool) (*hashIndex, error) {
	h := &hashIndex{}
	var starts [keys.Partitions + 1]int
	var rows []int32 // by partition
	if err := q.Alone(func() {
		h.bloom = newBloom(a, len(values))
		rows = h.partition(a, values, skip, &starts)
	}); err != nil {
		return nil, err
	}
	defer vector.Free(a, rows)
	var repeats atomic.Bool
	if err := q.Each(keys.Partitions, len(rows), func(_ *pipeline.Worker, p int) error {
		if h.insert(p, values, rows[starts[p]:starts[p+1]]) {
			repeats.Store(true)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if h.unique = !repeats.Load(); h.unique {
		return h, nil
	}
	h.entries = vector.Alloc[int32](a, len(rows))
	return h, q.Each(keys.Partitions, len(rows), func(_ *pipeline.Worker, p int) error {
		h.group(p, values, rows[starts[p]:starts[p+1]], starts[p])
		return nil
	})
}

// partition replaces values by their hashes, sizes the parts, and returns the rows in the order of their parts.
func (h *hashIndex) partition(a vector.Allocator, values []int64, skip []bool, starts *[keys.Partitions + 1]int) []int32 {
	var next [keys.Partitions]int
	for i, x := range values {
		if skip == nil || !skip[i] {
			hash := vector.HashInt64(x)
			values[i] = int64(hash)
			h.bloom.add(hash)
			next[keys.Partition(hash)]++
		}
	}
	slots := 0
	for p, count := range next {
		size := bits.Len(uint(count + count/2))
		h.parts[p] = part{uint32(slots), uint32(64 - size)}
		slots += 1 << size
		next[p], starts[p+1] = starts[p], starts[p]+count
	}
	h.slots = vector.Alloc[slot](a, slots)
	rows := vector.Alloc[int32](a, starts[keys.Partitions])
	for i, hash := range values {
		if skip == nil || !skip[i] {
			p := keys.Partition(uint64(hash))
			rows[next[p]] = int32(i)
			next[p]++
		}
	}
	return rows
}

func (h *hashIndex) slotsOf(p int) []slot {
	return h.slots[h.parts[p].offset:][:1<<(64-h.parts[p].shift)]
}

// lookup returns the slot that holds hash, or the empty one where it belongs.
func (h *hashIndex) lookup(hash uint64) *slot {
	p := h.parts[keys.Partition(hash)]
	for at, mask := hash>>p.shift, ^uint64(0)>>p.shift; ; at = (at + 1) & mask {
		if s := &h.slots[uint64(p.offset)+at]; s.hash == hash || s.count == 0 {
			return s
		}
	}
}

// insert counts the rows of each key of a partition, and reports whether any key repeats.
func (h *hashIndex) insert(p int, hashes []int64, rows []int32) (repeats bool) {
	clear(h.slotsOf(p))
	for _, row := range rows {
		s := h.lookup(uint64(hashes[row]))
		repeats = repeats || s.count > 0
		*s = slot{uint64(hashes[row]), row, s.count + 1}
	}
	return repeats
}

// group gives each key of a partition its stretch of entries, from at on, and fills it.
func (h *hashIndex) group(p int, hashes []int64, rows []int32, at int) {
	slots := h.slotsOf(p)
	for i := range slots {
		at += int(slots[i].count)
		slots[i].first = int32(at)
	}
	for i := len(rows) - 1; i >= 0; i-- {
		s := h.lookup(uint64(hashes[rows[i]]))
		s.first--
		h.entries[s.first] = rows[i]
	}
}

func (h *hashIndex) find(c *candidates, keys []int64) {
	rows := h.bloom.selectIntegers(scratch.Resize(c.rows, len(keys)), keys)
	first, last := scratch.Resize(c.first, len(rows)), scratch.Resize(c.last, len(rows))
	n := 0
	for _, row := range rows {
		s := h.lookup(vector.HashInt64(keys[row]))
		rows[n], first[n], last[n] = row, s.first, s.first+s.count
		if s.count > 0 {
			n++
		}
	}
	*c = candidates{rows[:n], h.unique, first[:n], last[:n], h.entries}
}
