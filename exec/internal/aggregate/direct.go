package aggregate

import (
	"math"
	"slices"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/sql/vector"
)

const (
	noGroup  = -1 // an empty slot
	maxSlots = 1 << 22
	// slotsPerRow is how many slots each row earns the right to clear. It bounds the cost of an index
	// that keeps changing shape, and keeps a large one from being set up for a few rows.
	slotsPerRow = 48
)

// directIndex is an array with a slot for each combination of small codes of the keys: an integer's
// offset in a window of values, or the position of an entry in a dictionary.
type directIndex struct {
	allocator vector.Allocator
	axes      []axis
	slots     []int32
	valid     bool // slots agree with axes
	credit    int  // how many slots may be cleared
	codes     []int32
	widened   []int64
}

// axis is the coding of one key.
type axis struct {
	size int
	// leader, if not zero, is one more than the position of the key whose code also settles this one.
	leader int
	// A window codes NULL as zero and the values from lo on as one and up.
	windowed    bool
	anchored    bool // lo is set
	lo          int64
	least, most int64 // the extremes seen since it was anchored
	// tooWide is the number of values that the last window would have needed, if it could not have them.
	tooWide uint64
	use     eval.DictionaryUse
}

func newDirectIndex(a vector.Allocator, keys int) directIndex {
	return directIndex{allocator: a, axes: make([]axis, keys), credit: 4096}
}

// reset forgets the groups. Windows take the sizes that they turned out to need, and move to wherever the next keys lie.
func (d *directIndex) reset() {
	d.valid = false
	for i := range d.axes {
		if a := &d.axes[i]; a.anchored {
			width := int(a.most - a.least + 2)
			a.anchored, a.size = false, min(a.size, width+width/4)
		}
	}
}

// fit adapts the axes to a batch, and reports whether they can code it and whether that emptied the slots.
func (d *directIndex) fit(columns []*vector.Vector) (ok, cleared bool) {
	d.credit = min(d.credit+slotsPerRow*columns[0].Len(), 2*maxSlots)
	size := 1
	for i := range columns {
		room := min(d.credit, maxSlots)
		if d.valid {
			room = max(room, len(d.slots))
		}
		a := &d.axes[i]
		ok, changed := d.fitAxis(columns, i, room/size)
		d.valid = d.valid && !changed
		if size *= a.size; !ok || size > room {
			return false, false
		}
	}
	if d.valid {
		return true, false
	}
	if size > d.credit {
		return false, false
	}
	d.credit -= size
	if size > cap(d.slots) {
		vector.Free(d.allocator, d.slots)
		d.slots = vector.Alloc[int32](d.allocator, size)
	}
	d.slots, d.valid = scratch.Fill(d.slots, size, noGroup), true
	return true, true
}

func (d *directIndex) fitAxis(columns []*vector.Vector, i, room int) (ok, changed bool) {
	a, column := &d.axes[i], columns[i]
	dictionary, codes := column.Dictionary()
	var byEntry, fresh bool
	if dictionary != nil {
		byEntry, fresh = a.use.Observe(dictionary, len(codes))
	}
	// Columns that come from one row of a join's table have the very same codes, and so need one axis.
	sharesCodes := func(other *vector.Vector) bool {
		_, theirs := other.Dictionary()
		return byEntry && len(theirs) > 0 && &theirs[0] == &codes[0]
	}
	leader := slices.IndexFunc(columns[:i], sharesCodes)
	want := axis{size: 1, leader: leader + 1}
	if leader < 0 || d.axes[leader].windowed {
		if column.Layout().IsInteger() && a.tooWide < uint64(room) && !slices.ContainsFunc(columns[i+1:], sharesCodes) {
			flat := column.Flat()
			lo, hi := keys.Bounds(keys.Int64s(&d.widened, flat), flat.Nulls())
			if ok, changed = a.cover(lo, hi, room); ok {
				return true, changed
			}
		}
		if !byEntry {
			return false, !a.windowed
		}
		want = axis{size: dictionary.Len()}
	}
	changed = fresh || a.windowed || a.size != want.size || a.leader != want.leader
	want.use, want.tooWide = a.use, a.tooWide
	*a = want
	return true, changed
}

// cover moves or grows the window to hold the values from lo to hi, in at most room codes.
func (a *axis) cover(lo, hi int64, room int) (ok, changed bool) {
	size := uint64(1)
	if a.windowed {
		size = uint64(a.size)
	}
	if lo > hi { // all NULL
		lo, hi = a.lo, a.lo
	}
	grewDown := false
	if a.anchored {
		lo, hi = min(lo, a.least), max(hi, a.most)
		if a.lo <= lo && hi <= a.lo+int64(a.size-2) {
			a.least, a.most = lo, hi
			return true, false
		}
		grewDown, size = lo < a.lo, 2*size
	}
	width := uint64(hi) - uint64(lo)
	if room < 2 || width > uint64(room-2) || lo < math.MinInt64+maxSlots || hi > math.MaxInt64-maxSlots {
		a.tooWide = max(width, uint64(room))
		return false, false
	}
	size = min(max(size, width+2), uint64(room))
	*a = axis{size: int(size), windowed: true, anchored: true, lo: lo, least: lo, most: hi, use: a.use}
	if grewDown {
		a.lo -= int64(size - width - 2)
	}
	return true, true
}

// encode returns the slot of each row of columns that the axes fit.
func (d *directIndex) encode(columns []*vector.Vector) []int32 {
	if a := &d.axes[0]; len(columns) == 1 && !a.windowed {
		_, codes := columns[0].Dictionary()
		return codes
	}
	d.codes = scratch.Resize(d.codes, columns[0].Len())
	codes := d.codes
	clear(codes)
	for c, column := range columns {
		a := &d.axes[c]
		size := int32(a.size)
		if a.leader > 0 {
			continue
		}
		if !a.windowed {
			_, entries := column.Dictionary()
			simd.AddScaled(codes, entries, codes, size)
			continue
		}
		column = column.Flat()
		values, base := keys.Int64s(&d.widened, column)[:len(codes)], a.lo-1
		for i, x := range values {
			codes[i] = codes[i]*size + int32(x-base)
		}
		for i, null := range column.Nulls() {
			if null {
				codes[i] -= int32(values[i] - base)
			}
		}
	}
	return codes
}

// restore refills emptied slots from the keys of all groups, and reports whether it could. It
// cannot under a dictionary, nor if some group lies outside the windows.
func (d *directIndex) restore(groups []*vector.Vector) bool {
	for i, a := range d.axes {
		if !a.windowed || !groups[i].Layout().IsInteger() {
			return false
		}
		lo, hi := keys.Bounds(keys.Int64s(&d.widened, groups[i]), groups[i].Nulls())
		if lo <= hi && (lo < a.lo || hi > a.lo+int64(a.size-2)) {
			return false
		}
	}
	for group, code := range d.encode(groups) {
		d.slots[code] = int32(group)
	}
	return true
}
