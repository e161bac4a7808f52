// Package sorting orders rows. It sorts by one 64-bit prefix of the keys at a time, with a radix
// sort, and looks further only among rows that tie. Every sort is stable.
package sorting

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/eval"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/vector"
)

// Key is a flat column and its direction.
type Key struct {
	Values *vector.Vector
	vector.Order
}

// Keys finds the columns of sort keys among flat columns of the schema.
func Keys(keys []physical.SortKey, schema []plan.Column, columns []*vector.Vector) []Key {
	positions := eval.Positions(schema)
	found := make([]Key, len(keys))
	for i, key := range keys {
		found[i] = Key{columns[positions[key.Column]], key.Order}
	}
	return found
}

// Sorter keeps scratch space between sorts. The zero value is ready for use and takes that space from the Go heap.
type Sorter struct {
	Allocator vector.Allocator
	// Check, if set, is called now and then; its error ends the sort.
	Check func() error

	items, spare []item
	work         int
}

// item is a row and a prefix of its key whose order as an integer is the key's.
type item struct {
	prefix uint64
	row    int32
}

// Sort orders rows, which are positions in the keys' columns.
func (s *Sorter) Sort(keys []Key, rows []int32) error {
	if len(rows) > cap(s.items) {
		vector.Free(s.Allocator, s.items)
		vector.Free(s.Allocator, s.spare)
		s.items, s.spare = vector.Alloc[item](s.Allocator, len(rows)), vector.Alloc[item](s.Allocator, len(rows))
	}
	items := s.items[:len(rows)]
	for i, row := range rows {
		items[i].row = row
	}
	if err := s.sortByKeys(keys, items); err != nil {
		return err
	}
	for i, it := range items {
		rows[i] = it.row
	}
	return nil
}

func (s *Sorter) sortByKeys(keys []Key, items []item) error {
	if len(keys) == 0 || len(items) < 2 {
		return nil
	}
	if nulls := keys[0].Values.Nulls(); nulls != nil {
		var tied []item
		items, tied = s.setNullsAside(items, nulls, keys[0].NullsLast)
		if err := s.sortByKeys(keys[1:], tied); err != nil {
			return err
		}
	}
	return s.sortFrom(keys, 0, items)
}

// setNullsAside moves the NULL rows to one end, and returns the others and them.
func (s *Sorter) setNullsAside(items []item, nulls []bool, last bool) (values, null []item) {
	front, back := items[:0], s.spare[:0]
	for _, it := range items {
		if nulls[it.row] != last {
			front = append(front, it)
		} else {
			back = append(back, it)
		}
	}
	copy(items[len(front):], back)
	if last {
		return front, items[len(front):]
	}
	return items[len(front):], front
}

// maxDepth is how many prefixes of one key are tried before the rows that still tie are compared whole.
const maxDepth = 32

// sortFrom sorts rows whose first key is not NULL and ties in its prefixes before depth.
func (s *Sorter) sortFrom(keys []Key, depth int, items []item) error {
	if s.work += len(items); s.work > 1<<16 && s.Check != nil {
		s.work = 0
		if err := s.Check(); err != nil {
			return err
		}
	}
	if depth == maxDepth || !keys[0].setPrefixes(items, depth) {
		slices.SortStableFunc(items, func(a, b item) int { return compareRows(keys, int(a.row), int(b.row)) })
		return nil
	}
	sortByPrefix(items, s.spare[:len(items)])
	for len(items) > 1 {
		n := 1
		for n < len(items) && items[n].prefix == items[0].prefix {
			n++
		}
		var err error
		if n > 1 && keys[0].continues(items[0].prefix, depth) {
			err = s.sortFrom(keys, depth+1, items[:n])
		} else if n > 1 {
			err = s.sortByKeys(keys[1:], items[:n])
		}
		if err != nil {
			return err
		}
		items = items[n:]
	}
	return nil
}

func compareRows(keys []Key, a, b int) int {
	for _, key := range keys {
		if c := key.Compare(key.Values, a, key.Values, b); c != 0 {
			return c
		}
	}
	return 0
}

const (
	signBit = 1 << 63
	// A string's prefix is its next prefixBytes bytes over a count of those left, capped at one more.
	prefixBytes = 7
)

// setPrefixes sets the depth'th prefix of each item, and reports whether the layout has prefixes.
func (k Key) setPrefixes(items []item, depth int) bool {
	switch v := k.Values; v.Layout() {
	case vector.BoolLayout:
		values := scratch.Bytes(vector.Values[bool](v))
		for i := range items {
			items[i].prefix = uint64(values[items[i].row])
		}
	case vector.Int8Layout:
		integerPrefixes(items, vector.Values[int8](v))
	case vector.Int16Layout:
		integerPrefixes(items, vector.Values[int16](v))
	case vector.Int32Layout:
		integerPrefixes(items, vector.Values[int32](v))
	case vector.Int64Layout:
		integerPrefixes(items, vector.Values[int64](v))
	case vector.Int128Layout:
		for i := range items {
			x := v.Decimal(int(items[i].row))
			items[i].prefix = [2]uint64{uint64(x.Hi) ^ signBit, x.Lo}[depth]
		}
	case vector.Float32Layout:
		floatPrefixes(items, vector.Values[float32](v))
	case vector.Float64Layout:
		floatPrefixes(items, vector.Values[float64](v))
	case vector.BytesLayout:
		bytePrefixes(items, v.Spans(), v.Heap(), uint32(depth*prefixBytes))
	default:
		return false
	}
	if k.Descending {
		for i := range items {
			items[i].prefix = ^items[i].prefix
		}
	}
	return true
}

// continues reports whether values that share a prefix may still differ.
func (k Key) continues(prefix uint64, depth int) bool {
	if k.Descending {
		prefix = ^prefix
	}
	layout := k.Values.Layout()
	return layout == vector.BytesLayout && byte(prefix) > prefixBytes || layout == vector.Int128Layout && depth == 0
}

func integerPrefixes[T int8 | int16 | int32 | int64](items []item, values []T) {
	for i := range items {
		items[i].prefix = uint64(values[items[i].row]) ^ signBit
	}
}

func floatPrefixes[T float32 | float64](items []item, values []T) {
	for i := range items {
		x := float64(values[items[i].row])
		bits := math.Float64bits(x)
		switch {
		case math.IsNaN(x):
			bits = math.MaxInt64
		case x == 0:
			bits = 0
		}
		items[i].prefix = bits ^ (uint64(int64(bits)>>63) | signBit)
	}
}

func bytePrefixes(items []item, spans []vector.Span, heap []byte, skip uint32) {
	for i := range items {
		span := spans[items[i].row]
		rest, left := heap[span.Start+skip:], uint64(min(span.Len-skip, prefixBytes+1))
		if len(rest) < 8 {
			var padded [8]byte
			copy(padded[:], rest)
			rest = padded[:]
		}
		items[i].prefix = binary.BigEndian.Uint64(rest)&^(math.MaxUint64>>(8*min(left, prefixBytes))) | left
	}
}
