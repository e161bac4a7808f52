package join

import (
	"math/bits"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// denseEnough reports whether a bitmap of span bits is small beside the rows, or small outright.
func denseEnough(span uint64, rows int) bool {
	return span <= 1<<20 || span <= 1<<31 && span/64 <= 32*uint64(rows) && span/64 <= max(1<<20, 2*uint64(rows))
}

// denseIndex is the array join. It has one bit for each key in the range, so a miss costs one
// load from a table that usually fits the cache. A key's slot is the number of bits set before its own.
type denseIndex struct {
	base   int64
	bitmap []uint64
	ranks  []int32 // for each word, the bits set in those before it
	// starts is nil if no key repeats. Otherwise slot s has entries[starts[s]:starts[s+1]].
	starts []int32
	// entries has the rows in the order of their keys; nil if that is the order they came in.
	entries  []int32
	keysOnly bool
}

func newDenseIndex(a vector.Allocator, values []int64, skip []bool, p *packer, keysOnly bool) *denseIndex {
	d := &denseIndex{base: p.base, keysOnly: keysOnly}
	var indexed int
	var ascending bool
	d.bitmap, indexed, ascending = newBitmap(a, values, skip, p.base, p.span)
	if keysOnly {
		return d
	}
	d.ranks = vector.Alloc[int32](a, len(d.bitmap))
	slots := 0
	for i, word := range d.bitmap {
		d.ranks[i] = int32(slots)
		slots += bits.OnesCount64(word)
	}
	if slots < indexed {
		d.starts = vector.Grow[int32](a, nil, slots+2)
		d.countSlots(values, skip)
	}
	if !ascending || indexed < len(values) {
		d.entries = vector.Alloc[int32](a, indexed)
		d.placeRows(values, skip)
	} else if d.starts != nil {
		d.starts = d.starts[1:]
	}
	return d
}

// newBitmap sets the bit of each value that is not skipped, and reports how many those are and
// whether they never descend.
func newBitmap(a vector.Allocator, values []int64, skip []bool, base int64, span uint64) (bitmap []uint64, count int, ascending bool) {
	bitmap = vector.Grow[uint64](a, nil, int(span/64+1))
	var previous, descents uint64
	for i, x := range values {
		if skip == nil || !skip[i] {
			bit := uint64(x - base)
			bitmap[bit/64] |= 1 << (bit % 64)
			descents |= bit - previous
			previous = bit
			count++
		}
	}
	return bitmap, count, descents>>63 == 0
}

func (d *denseIndex) slot(x int64) int32 {
	bit := uint64(x - d.base)
	return d.ranks[bit/64] + int32(bits.OnesCount64(d.bitmap[bit/64]&(1<<(bit%64)-1)))
}

// countSlots leaves the start of slot s in starts[s+1], from where placeRows advances it to the slot's end.
func (d *denseIndex) countSlots(values []int64, skip []bool) {
	for i, x := range values {
		if skip == nil || !skip[i] {
			d.starts[d.slot(x)+2]++
		}
	}
	for s := 2; s < len(d.starts); s++ {
		d.starts[s] += d.starts[s-1]
	}
}

func (d *denseIndex) placeRows(values []int64, skip []bool) {
	for i, x := range values {
		if skip != nil && skip[i] {
			continue
		}
		at := d.slot(x)
		if d.starts != nil {
			d.starts[at+1]++
			at = d.starts[at+1] - 1
		}
		d.entries[at] = int32(i)
	}
}

func (d *denseIndex) find(c *candidates, keys []int64) {
	c.rows = simd.SelectBitmap(scratch.Resize(c.rows, len(keys)), keys, d.base, d.bitmap)
	c.unique, c.entries = d.starts == nil, d.entries
	c.first, c.last = scratch.Resize(c.first, len(c.rows)), scratch.Resize(c.last, len(c.rows))
	if d.keysOnly {
		return
	}
	first := c.first
	for i, row := range c.rows {
		first[i] = d.slot(keys[row])
	}
	switch {
	case !c.unique:
		for i, slot := range first {
			first[i], c.last[i] = d.starts[slot], d.starts[slot+1]
		}
	case d.entries != nil:
		simd.Gather(c.last, d.entries, first)
		c.first, c.last = c.last, c.first
	}
}
