package collection

import (
	"math"
	"math/bits"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// shortList is the most elements for which comparing all pairs of hashes beats a hash table.
const shortList = 12

// duplicates finds the equal values within each of many lists, in linear time. NULL equals NULL
// and NaN equals NaN. As in Spark's sets, the elements 0.0 and -0.0 differ, though not as parts of an element.
type duplicates struct {
	values *vector.Vector
	exact  bool // equal hashes mean equal values
	hashes []uint64
	slots  []int32
	first  []int32
}

// firsts returns, for each element, the position of the first in its list that equals it. The
// lists are packed.
func (d *duplicates) firsts(l lists) []int32 {
	values := l.elements
	d.values, d.exact = values, values.Layout().IsInteger() && !values.MayHaveNulls()
	d.hashes, d.first = scratch.Resize(d.hashes, values.Len()), scratch.Resize(d.first, values.Len())
	vector.Hash(d.hashes, values)
	for _, s := range l.spans {
		if s.Len <= shortList {
			d.scan(int32(s.Start), int32(s.End()))
		} else {
			d.lookUp(int32(s.Start), int32(s.End()))
		}
	}
	return d.first
}

func (d *duplicates) confirm(i, j int32) bool {
	return d.exact || vector.Compare(d.values, int(i), d.values, int(j)) == 0 && d.isMinusZero(i) == d.isMinusZero(j)
}

func (d *duplicates) isMinusZero(i int32) bool {
	var x float64
	switch d.values.Layout() {
	case vector.Float32Layout:
		x = float64(vector.Values[float32](d.values)[i])
	case vector.Float64Layout:
		x = vector.Values[float64](d.values)[i]
	}
	return x == 0 && math.Signbit(x) && !d.values.IsNull(int(i))
}

func (d *duplicates) scan(start, end int32) {
	for e := start; e < end; e++ {
		first, hash := start, d.hashes[e]
		for first < e && (d.hashes[first] != hash || !d.confirm(first, e)) {
			first++
		}
		d.first[e] = first
	}
}

func (d *duplicates) lookUp(start, end int32) {
	d.slots = scratch.Fill(d.slots, 2<<bits.Len32(uint32(end-start)), none)
	for e := start; e < end; e++ {
		hash := d.hashes[e]
		slot := d.home(hash)
		for d.slots[slot] != none && (d.hashes[d.slots[slot]] != hash || !d.confirm(d.slots[slot], e)) {
			slot = d.next(slot)
		}
		if d.slots[slot] == none {
			d.slots[slot] = e
		}
		d.first[e] = d.slots[slot]
	}
}

// find returns the position of the first element that equals row i of v, or none. It searches the
// last list that firsts was given, which is longer than shortList.
func (d *duplicates) find(v *vector.Vector, i int) int32 {
	hash := vector.HashRow(v, i)
	for slot := d.home(hash); ; slot = d.next(slot) {
		if e := d.slots[slot]; e == none || d.hashes[e] == hash && vector.Compare(d.values, int(e), v, i) == 0 {
			return e
		}
	}
}

func (d *duplicates) home(hash uint64) int {
	return int(hash >> (64 - bits.TrailingZeros(uint(len(d.slots)))))
}
func (d *duplicates) next(slot int) int { return (slot + 1) & (len(d.slots) - 1) }
