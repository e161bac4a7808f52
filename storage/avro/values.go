package avro

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/vector"
)

// valueReader reads the values of a block. After a fault it gives zeros, so that every loop ends.
type valueReader struct {
	data []byte
	at   int
	// allowance is how many more records and elements the block may claim. Each takes a byte, unless it is of nulls.
	allowance int64
	err       error
}

func (r *valueReader) reset(block []byte) {
	const sizelessValues = 1 << 20
	*r = valueReader{data: block, allowance: int64(len(block)) + sizelessValues}
}

func (r *valueReader) fail(err error) { r.at, r.err = len(r.data), cmp.Or(r.err, err) }

func (r *valueReader) long() int64 {
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		x := int64(r.data[r.at])
		r.at++
		return x>>1 ^ -(x & 1)
	}
	x, size := binary.Varint(r.data[r.at:])
	if size <= 0 {
		r.fail(errors.New("a number is malformed, or runs past the end of its block"))
		return 0
	}
	r.at += size
	return x
}

// take returns the next bytes, or nil if there are too few.
func (r *valueReader) take(size int64) []byte {
	if uint64(size) > uint64(len(r.data)-r.at) {
		r.fail(errors.New("a value runs past the end of its block"))
		return nil
	}
	r.at += int(size)
	return r.data[r.at-int(size) : r.at]
}

// claim returns count if the block could hold that many more values.
func (r *valueReader) claim(count int64) int {
	if count < 0 || count > r.allowance {
		r.fail(errors.New("a block claims more values than it can hold"))
		return 0
	}
	r.allowance -= count
	return int(count)
}

// run returns the length of the next run of an array's or map's entries, which is zero at the end.
func (r *valueReader) run() int {
	count := r.long()
	if count < 0 {
		r.long() // the run's size in bytes
		count = -count
	}
	return r.claim(count)
}

// choice reads the number of one of n symbols or branches, or gives -1.
func (r *valueReader) choice(n int) int {
	k := r.long()
	if uint64(k) >= uint64(n) || r.err != nil {
		r.fail(fmt.Errorf("a union or enum of %d has no choice %d", n, k))
		return -1
	}
	return int(k)
}

// read sets row i of v.
func (r *valueReader) read(n *node, v *vector.Vector, i int) {
	switch n.kind {
	case nullKind:
		setNull(v, i)
	case booleanKind:
		if b := r.take(1); b != nil {
			vector.Values[bool](v)[i] = b[0] != 0
		}
	case longKind:
		vector.Values[int64](v)[i] = r.long()
	case intKind, millisKind, nanosKind:
		v.SetInt64(i, r.integer(n.kind))
	case floatKind, doubleKind:
		r.readFloat(n.kind, v, i)
	case bytesKind:
		r.setBytes(v, i, r.take(r.long()))
	case fixedKind:
		r.setBytes(v, i, r.take(int64(n.size)))
	case enumKind:
		if k := r.choice(len(n.symbols)); k >= 0 {
			v.SetText(i, n.symbols[k])
		}
	case recordKind:
		for k, field := range v.Fields() {
			r.read(n.children[k], field, i)
		}
	case arrayKind, mapKind:
		r.readList(n, v, i)
	case unionKind:
		if k := r.choice(len(n.children)); k >= 0 {
			r.read(n.children[k], v, i)
		}
	case membersKind:
		r.readMember(n, v, i)
	}
}

// setNull also makes a struct's fields NULL, so that no conversion trips over what they held.
func setNull(v *vector.Vector, i int) {
	if v.SetNull(i); v.Layout() == vector.StructLayout {
		for _, field := range v.Fields() {
			setNull(field, i)
		}
	}
}

func (r *valueReader) integer(k kind) int64 {
	x, ok := r.long(), true
	switch k {
	case intKind:
		ok = int64(int32(x)) == x
	case millisKind:
		x, ok = datetime.MulAdd(x, 1000, 0)
	default:
		x = datetime.FloorDiv(x, 1000)
	}
	if !ok {
		r.fail(errors.New("an int or timestamp is out of range"))
	}
	return x
}

func (r *valueReader) readFloat(k kind, v *vector.Vector, i int) {
	if k == doubleKind {
		if b := r.take(8); b != nil {
			vector.Values[uint64](v)[i] = binary.LittleEndian.Uint64(b)
		}
	} else if b := r.take(4); b != nil && v.Layout() == vector.Float32Layout {
		vector.Values[uint32](v)[i] = binary.LittleEndian.Uint32(b)
	} else if b != nil {
		vector.Values[float64](v)[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
}

func (r *valueReader) setBytes(v *vector.Vector, i int, b []byte) {
	if v.Layout() == vector.BytesLayout {
		v.SetBytes(i, b)
	} else if x, ok := decimal.FromBigEndian(b); ok && x.Fits(v.Type().Precision()) {
		v.SetDecimal(i, x)
	} else {
		r.fail(fmt.Errorf("a value is too large for its type, %s", v.Type()))
	}
}

func (r *valueReader) readList(n *node, v *vector.Vector, i int) {
	elements := v.Elements()
	start := elements.Len()
	for count := r.run(); count > 0; count = r.run() {
		for ; count > 0 && r.err == nil; count-- {
			values, row := elements, elements.Len()
			if elements.Resize(row + 1); n.kind == mapKind {
				elements.Fields()[0].SetBytes(row, r.take(r.long()))
				values = elements.Fields()[1]
			}
			r.read(n.children[0], values, row)
		}
	}
	v.Spans()[i] = vector.Span{Start: uint32(start), Len: uint32(elements.Len() - start)}
}

func (r *valueReader) readMember(n *node, v *vector.Vector, i int) {
	chosen, members := r.choice(len(n.children)), v.Fields()
	for k, branch := range n.children {
		switch {
		case branch.kind == nullKind && k == chosen:
			v.SetNull(i)
		case branch.kind == nullKind:
		case k == chosen:
			r.read(branch, members[0], i)
			members = members[1:]
		default:
			setNull(members[0], i)
			members = members[1:]
		}
	}
}

// skip passes over a value.
func (r *valueReader) skip(n *node) {
	switch n.kind {
	case nullKind:
	case booleanKind:
		r.take(1)
	case floatKind:
		r.take(4)
	case doubleKind:
		r.take(8)
	case bytesKind:
		r.take(r.long())
	case fixedKind:
		r.take(int64(n.size))
	case recordKind:
		for _, field := range n.children {
			r.skip(field)
		}
	case arrayKind, mapKind:
		r.skipList(n)
	case unionKind, membersKind:
		if k := r.choice(len(n.children)); k >= 0 {
			r.skip(n.children[k])
		}
	default:
		r.long()
	}
}

func (r *valueReader) skipList(n *node) {
	for count := r.run(); count > 0; count = r.run() {
		for ; count > 0 && r.err == nil; count-- {
			if n.kind == mapKind {
				r.take(r.long())
			}
			r.skip(n.children[0])
		}
	}
}
