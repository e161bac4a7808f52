package columnar

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// column is one segment's values in one of three forms: plain; packed offsets from base, beside
// nulls; or packed codes into dictionary.
type column struct {
	typ   types.Type
	stats catalog.ColumnStats

	plain      *vector.Vector
	dictionary *vector.Vector
	base       int64
	nulls      []bool
	packed     []byte
	width      int // bits
}

func (c *column) size() int {
	size := len(c.nulls) + len(c.packed)
	for _, v := range []*vector.Vector{c.plain, c.dictionary} {
		if v != nil {
			size += v.Size()
		}
	}
	return size
}

// encode compresses a flat vector, given the hashes of its rows.
func encode(v *vector.Vector, hashes []uint64) *column {
	c := &column{typ: v.Type()}
	extremesOf := v
	if v.Layout() == vector.BytesLayout && c.encodeDictionary(v, hashes) {
		extremesOf = c.dictionary
	}
	c.stats = measure(extremesOf)
	for _, null := range scratch.Bytes(v.Nulls()) {
		c.stats.Nulls += int64(null)
	}
	if c.dictionary == nil && !c.encodeOffsets(v) {
		c.plain = v.Clone()
	}
	return c
}

// measure finds the least and the greatest value of a flat vector that is not nested.
func measure(v *vector.Vector) catalog.ColumnStats {
	stats := catalog.ColumnStats{Distinct: catalog.Unknown}
	less := func(i, j int) bool { return vector.Compare(v, i, v, j) < 0 }
	if v.Layout().IsInteger() {
		less = func(i, j int) bool { return v.Int64(i) < v.Int64(j) }
	} else if v.Type().IsNested() {
		return stats
	}
	least, most := -1, -1
	for i := range v.Len() {
		switch {
		case v.IsNull(i):
		case least < 0:
			least, most = i, i
		case less(i, least):
			least = i
		case less(most, i):
			most = i
		}
	}
	if least >= 0 {
		stats.Min, stats.Max = v.Row(least), v.Row(most)
	}
	return stats
}

func (c *column) encodeOffsets(v *vector.Vector) bool {
	if layout := v.Layout(); layout != vector.Int32Layout && layout != vector.Int64Layout || c.stats.Min == nil {
		return false
	}
	c.base = c.stats.Min.Int64(0)
	span := uint64(c.stats.Max.Int64(0) - c.base)
	if span > math.MaxInt32 {
		return false
	}
	offsets := make([]int32, v.Len())
	for i := range offsets {
		if !v.IsNull(i) {
			offsets[i] = int32(v.Int64(i) - c.base)
		}
	}
	if c.pack(offsets, int(span)); c.stats.Nulls > 0 {
		c.nulls = slices.Clone(v.Nulls())
	}
	return true
}

// encodeDictionary gives up once a quarter of the rows are distinct.
func (c *column) encodeDictionary(v *vector.Vector, hashes []uint64) bool {
	slots := make([]int32, 1<<bits.Len(uint(v.Len()))) // an entry plus one
	codes, entries := make([]int32, v.Len()), []int32(nil)
	for i, hash := range hashes {
		at := int(hash>>32) & (len(slots) - 1)
		for slots[at] != 0 && vector.Compare(v, i, v, int(entries[slots[at]-1])) != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			if entries = append(entries, int32(i)); len(entries) > v.Len()/4 {
				return false
			}
			slots[at] = int32(len(entries))
		}
		codes[i] = slots[at] - 1
	}
	c.dictionary = vector.New(v.Type(), 0)
	c.dictionary.AppendRows(v, entries)
	c.pack(codes, len(entries)-1)
	return true
}

func (c *column) pack(values []int32, largest int) {
	const slack = 32 // lets whole words be read and written at the end
	c.width = max(bits.Len(uint(largest)), 1)
	c.packed = make([]byte, (len(values)*c.width+7)/8+slack)
	for i, x := range values {
		word := c.packed[i*c.width/8:]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|uint64(x)<<(i*c.width%8))
	}
}

// decoder reads one column of one segment after another.
type decoder struct {
	all, chosen []int32
	slice, out  vector.Vector
}

// sparseShare is the share of a batch below which its wanted rows are unpacked one by one.
const sparseShare = 6

// decode returns the given rows, or all if that is nil, of the stretch of a column from up to to.
func (d *decoder) decode(c *column, from, to int, rows []int32) *vector.Vector {
	if c.plain != nil {
		if d.slice.Slice(c.plain, from, to); rows == nil {
			return &d.slice
		}
		d.out.Select(&d.slice, rows)
		return &d.out
	}
	unpacked := d.unpack(c, from, to, rows)
	if c.dictionary != nil {
		d.out.Select(c.dictionary, unpacked)
		return &d.out
	}
	if d.out.Reset(c.typ, len(unpacked)); d.out.Layout() == vector.Int32Layout {
		simd.Linear(vector.Values[int32](&d.out), unpacked, 1, int32(c.base))
	} else {
		values := vector.Values[int64](&d.out)
		simd.Widen(values, unpacked)
		simd.Linear(values, values, 1, c.base)
	}
	if c.nulls != nil && rows == nil {
		d.out.AddNulls(c.nulls[from:to])
	} else if c.nulls != nil {
		simd.Gather(d.out.MutableNulls(), c.nulls[from:to], rows)
	}
	return &d.out
}

func (d *decoder) unpack(c *column, from, to int, rows []int32) []int32 {
	d.chosen = scratch.Resize(d.chosen, len(rows))
	if rows != nil && len(rows)*sparseShare < to-from {
		for i, row := range rows {
			d.chosen[i] = int32(simd.Bits(c.packed, (from+int(row))*c.width, c.width))
		}
		return d.chosen
	}
	d.all = scratch.Resize(d.all, to-from)
	if simd.Unpack(d.all, c.packed, from, c.width); rows == nil {
		return d.all
	}
	simd.Gather(d.chosen, d.all, rows)
	return d.chosen
}
