package vector

import (
	"math"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// Allocator supplies memory that is counted against the engine's budget.
type Allocator interface {
	// Alloc returns at least size bytes of unspecified content, aligned for any value. When the budget
	// refuses, it panics with a classed error, which fails the query.
	Alloc(size int) []byte
	// Free takes back a slice that Alloc returned.
	Free(block []byte)
}

// buffers is the memory that a vector owns.
type buffers struct {
	allocator                Allocator
	data, nulls, heap, codes []byte

	childrenOf types.Type // the type that children were made for
	children   []*Vector
	shown      []*Vector  // backs contents.children, whose entries may be replaced by borrowed ones
	declared   types.Type // as a child: the type that the parent gives it

	copied heapCopy
}

// heapCopy remembers the stretch of a source's heap that was appended last, and where it went.
type heapCopy struct {
	source Version
	Span
	at    uint32
	total int // of all the bytes taken from source
}

// reserve returns size bytes of *buf, growing it if need be and keeping its first keep bytes.
func (b *buffers) reserve(buf *[]byte, keep, size int) []byte {
	if old := *buf; size > cap(old) {
		if want := max(size, 2*cap(old), 16); b.allocator != nil {
			*buf = b.allocator.Alloc(want)
		} else {
			*buf = cast[byte](make([]uint64, (want+7)/8))
		}
		copy(*buf, old[:keep])
		b.free(old)
	}
	return (*buf)[:size]
}

func (b *buffers) free(buf []byte) {
	if b.allocator != nil && cap(buf) > 0 {
		b.allocator.Free(buf)
	}
}

func (b *buffers) makeChildren(t types.Type) {
	b.childrenOf, b.children = t, nil
	for _, f := range t.Fields() {
		b.children = append(b.children, &Vector{own: buffers{allocator: b.allocator, declared: f.Type}})
	}
}

func (b *buffers) showChildren() []*Vector {
	if len(b.children) == 0 {
		return nil
	}
	b.shown = append(b.shown[:0], b.children...)
	return b.shown
}

// Release returns v's buffers to its allocator and leaves it with no rows.
func (v *Vector) Release() {
	for _, buf := range []*[]byte{&v.own.data, &v.own.nulls, &v.own.heap, &v.own.codes} {
		v.own.free(*buf)
		*buf = nil
	}
	for _, child := range v.own.children {
		child.Release()
	}
	v.Reset(v.typ, 0)
}

// MaxHeap is the most bytes of strings, and the most elements of lists, that one vector holds.
const MaxHeap = math.MaxUint32

// checkHeap unwinds as a refused allocation does.
func checkHeap(size int) {
	if uint64(size) > MaxHeap {
		panic(sqlerr.LimitExceeded.New("one column of a batch, join or sort holds more than 4 GiB of strings or elements"))
	}
}

// growHeap lengthens v's own heap by size bytes and returns where they start.
func (v *Vector) growHeap(size int) int {
	start := len(v.heap)
	checkHeap(start + size)
	v.heap = v.own.reserve(&v.own.heap, start, start+size)
	return start
}
