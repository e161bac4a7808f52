package aggregate

import (
	"bytes"
	"math/bits"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// cachedSlots is the size of table up to which its slots are likely to be in the cache.
const cachedSlots = 1 << 16

// hashIndex finds groups by open addressing. A slot holds the top half of a hash, which also gives
// its home, over the group plus one; an empty one is zero.
type hashIndex struct {
	allocator vector.Allocator
	keys      []*vector.Vector
	slots     []uint64
	shift     uint
	indexed   int // the groups from here on were added by the direct index, and are not in slots yet

	hasher  keys.Hasher
	fresh   []int32
	unequal []bool
	touched uint64
}

const groupMask = 1<<32 - 1

func (h *hashIndex) reset() {
	if len(h.slots) > 16*h.indexed && len(h.slots) > cachedSlots {
		vector.Free(h.allocator, h.slots)
		h.slots = nil
	} else if h.indexed > 0 {
		clear(h.slots)
	}
	h.indexed = 0
}

// reserve keeps the table at most half full with the given number of groups.
func (h *hashIndex) reserve(groups int) {
	if 2*groups <= len(h.slots) {
		return
	}
	old, size := h.slots, bits.Len(uint(3*groups))
	h.slots, h.shift = vector.Grow[uint64](h.allocator, nil, 1<<size), uint(64-size)
	for _, slot := range old {
		if slot != 0 {
			h.place(slot)
		}
	}
	vector.Free(h.allocator, old)
}

func (h *hashIndex) place(slot uint64) {
	at := slot >> h.shift
	for h.slots[at] != 0 {
		at = (at + 1) & uint64(len(h.slots)-1)
	}
	h.slots[at] = slot
}

// catchUp enters the groups that the table has not seen.
func (h *hashIndex) catchUp() {
	total := h.keys[0].Len()
	if h.indexed == total {
		return
	}
	views := make([]*vector.Vector, len(h.keys))
	for i, key := range h.keys {
		views[i] = &vector.Vector{}
		views[i].Slice(key, h.indexed, total)
	}
	for _, hash := range h.hasher.Hash(views) {
		h.indexed++
		h.place(hash&^groupMask | uint64(h.indexed))
	}
}

// assign sets ids to the group of each row. It first takes equal hashes for equal keys, then checks
// that a column at a time, and looks again for the rare row that it got wrong.
func (h *hashIndex) assign(ids []int32, columns []*vector.Vector) {
	h.reserve(h.keys[0].Len() + len(ids))
	h.catchUp()
	hashes := h.hasher.Hash(columns)
	h.fresh = h.match(ids, scratch.Resize(h.fresh, len(ids)), hashes)
	h.unequal = scratch.Fill(h.unequal, len(ids), false)
	for i, key := range h.keys {
		key.AppendRows(columns[i], h.fresh)
		if len(h.fresh) < len(ids) {
			keys.MarkUnequal(h.unequal, columns[i], key, ids)
		}
	}
	for row, marks := 0, scratch.Bytes(h.unequal); ; row++ {
		skip := bytes.IndexByte(marks[row:], 1)
		if skip < 0 {
			return
		}
		row += skip
		ids[row] = h.assignRow(columns, row, hashes[row])
	}
}

// match gives each row the first group with its hash, or a new one. It returns the rows that got new ones.
func (h *hashIndex) match(ids, fresh []int32, hashes []uint64) []int32 {
	slots, shift, mask := h.slots, h.shift%64, uint64(len(h.slots)-1)
	if len(slots) > cachedSlots {
		var touched uint64 // independent loads overlap their misses, which those of the next loop cannot
		for _, hash := range hashes {
			touched += slots[hash>>shift]
		}
		h.touched = touched
	}
	n := 0
	for i, hash := range hashes {
		at := hash >> shift
		slot := slots[at]
		for slot != 0 && (slot^hash)>>32 != 0 {
			at = (at + 1) & mask
			slot = slots[at]
		}
		if slot == 0 {
			fresh[n] = int32(i)
			n++
			slot = hash&^groupMask | uint64(h.indexed+n)
			slots[at] = slot
		}
		ids[i] = int32(slot) - 1
	}
	h.indexed += n
	return fresh[:n]
}

func (h *hashIndex) assignRow(columns []*vector.Vector, row int, hash uint64) int32 {
	for at := hash >> h.shift; h.slots[at] != 0; at = (at + 1) & uint64(len(h.slots)-1) {
		group, equal := int32(h.slots[at])-1, (h.slots[at]^hash)>>32 == 0
		for i := 0; equal && i < len(columns); i++ {
			equal = vector.Compare(columns[i], row, h.keys[i], int(group)) == 0
		}
		if equal {
			return group
		}
	}
	for i, key := range h.keys {
		key.AppendRow(columns[i], row)
	}
	h.indexed++
	h.place(hash&^groupMask | uint64(h.indexed))
	return int32(h.indexed - 1)
}
