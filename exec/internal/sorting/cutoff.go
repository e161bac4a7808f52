package sorting

import (
	"sync/atomic"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// Cutoff is what the workers of a top-N know together: a value of the first key at or before which
// there are enough rows. No row after it can be wanted. The zero value knows of none yet.
type Cutoff struct{ value atomic.Pointer[vector.Vector] }

// lower moves the cutoff to value, one row, if that comes earlier.
func (c *Cutoff) lower(value *vector.Vector, order vector.Order) {
	for old := c.value.Load(); old == nil || order.Compare(value, 0, old, 0) < 0; old = c.value.Load() {
		if c.value.CompareAndSwap(old, value) {
			return
		}
	}
}

// Contenders tests rows against a cutoff, for one worker.
type Contenders struct {
	Cutoff *Cutoff
	Order  vector.Order

	items []item
	rows  []int32
}

// Select returns the rows whose key does not come after the cutoff, and perhaps others. They are valid until the next call.
func (c *Contenders) Select(key *vector.Vector) []int32 {
	key, c.rows = key.Flat(), scratch.Resize(c.rows, key.Len())
	cutoff, bound := c.Cutoff.value.Load(), make([]item, 1)
	if cutoff == nil || cutoff.Layout() != key.Layout() || !(Key{cutoff, c.Order}).leadingPrefixes(bound, nil) {
		return scratch.Sequence(c.rows, 0, key.Len())
	}
	c.items = scratch.Resize(c.items, key.Len())
	for i := range c.items {
		c.items[i].row = int32(i)
	}
	Key{key, c.Order}.leadingPrefixes(c.items, nil)
	rows, exact := c.rows[:0], !(Key{key, c.Order}).continues(bound[0].prefix, 0)
	for _, it := range c.items {
		if it.prefix < bound[0].prefix || it.prefix == bound[0].prefix && (exact || c.Order.Compare(key, int(it.row), cutoff, 0) <= 0) {
			rows = append(rows, it.row)
		}
	}
	return rows
}
