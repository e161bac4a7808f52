package join

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/glintsql/glint/exec/internal/keys"
	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// packer makes one integer of several integer keys, by the ranges of the built side. A single key stays as it is.
type packer struct {
	fields []field
	// The packed keys of the built rows lie from base up to base+span.
	base int64
	span uint64
}

// field is the range of one key.
type field struct {
	lo   int64
	span uint64 // the number of values in the range
}

// rangeOf returns the range of a flat column, if it holds integers and their range fits 62 bits.
func rangeOf(column *vector.Vector) (field, bool) {
	if !column.Layout().IsInteger() {
		return field{}, false
	}
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	eachStretch(column, func(values []int64, nulls []bool) {
		least, most := keys.Bounds(values, nulls)
		lo, hi = min(lo, least), max(hi, most)
	})
	if lo > hi {
		return field{}, true
	}
	width := uint64(hi) - uint64(lo)
	return field{lo, width + 1}, width < 1<<62 && lo > math.MinInt64
}

// eachStretch shows a long, flat integer column as int64s, a cache-sized piece at a time.
func eachStretch(column *vector.Vector, visit func(values []int64, nulls []bool)) {
	const stretch = 4096
	var view vector.Vector
	var widened []int64
	for at := 0; at < column.Len(); at += stretch {
		view.Slice(column, at, min(at+stretch, column.Len()))
		visit(keys.Int64s(&widened, &view), view.Nulls())
	}
}

// newPacker returns nil if the keys do not fit one integer.
func newPacker(columns []*vector.Vector, nullSafe []bool) *packer {
	p := &packer{span: 1}
	for key, column := range columns {
		f, ok := rangeOf(column)
		overflow, span := bits.Mul64(p.span, f.span)
		if !ok || nullSafe[key] && column.Nulls() != nil || overflow != 0 || span > 1<<62 {
			return nil
		}
		p.fields, p.span = append(p.fields, f), span
	}
	if len(columns) == 1 {
		p.base = p.fields[0].lo
	}
	return p
}

// absent is a packed key that no built row has.
const absent = math.MinInt64

// pack returns the packed key of each row. That of a row with a NULL key is unspecified.
func (c *coder) pack(columns []*vector.Vector) []int64 {
	fields := c.table.packer.fields
	if len(fields) == 1 {
		return integers(&c.widened, columns[0])
	}
	c.values = scratch.Resize(c.values, columns[0].Len())
	clear(c.values)
	for key, f := range fields {
		for i, x := range integers(&c.widened, columns[key]) {
			offset := uint64(x) - uint64(f.lo)
			packed := c.values[i]*int64(f.span) + int64(offset)
			if offset >= f.span || c.values[i] == absent {
				packed = absent
			}
			c.values[i] = packed
		}
	}
	return c.values
}

// integers is like keys.Int64s for a column that may also be coded, or hold wide decimals: those
// that do not fit become absent.
func integers(buf *[]int64, column *vector.Vector) []int64 {
	if column = column.Flat(); column.Layout() != vector.Int128Layout {
		return keys.Int64s(buf, column)
	}
	*buf = scratch.Resize(*buf, column.Len())
	for i := range *buf {
		x, fits := column.Decimal(i).Int64()
		if !fits {
			x = absent
		}
		(*buf)[i] = x
	}
	return *buf
}

func signed(hashes []uint64) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(hashes))), len(hashes))
}
