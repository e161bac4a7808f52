// Package vector defines the columns and batches that every part of the engine passes around.
//
// A [Vector] is flat or coded. A flat vector holds one value for each row. A coded vector holds one
// code for each row, which is a position in a flat vector, its dictionary. That one form serves
// for dictionaries read from files, for constants (a dictionary of one entry) and for selections
// (the dictionary is the unfiltered column), so none of them copies values. NULL is an entry of the
// dictionary like any other.
//
// A vector keeps its buffers from one use to the next, and it may borrow another's: such a view
// is valid until its source next changes. Vectors are not safe for concurrent use, except that a
// flat vector may be read by many goroutines while none changes it.
package vector

import (
	"github.com/glintsql/glint/sql/types"
)

// Batch is a run of rows, by column. It may have rows and no columns.
type Batch struct {
	Rows    int
	Columns []*Vector
}

// Vector is a column of values of one type. The zero value is ready for Reset or for becoming a view.
type Vector struct {
	contents
	generation uint64 // counts changes
	own        buffers
	flat       *Vector // the expansion of a coded vector
	flatAt     uint64  // the generation that flat shows
}

// contents is what a vector shows, whether it owns that memory or borrows it.
type contents struct {
	typ    types.Type
	layout Layout
	rows   int

	data     []byte
	nulls    []bool // nil when no row is NULL
	heap     []byte
	children []*Vector // flat: a list's elements or a struct's fields

	dictionary *Vector
	codes      []int32
}

// New returns a flat vector of the given rows, as Reset leaves it.
func New(t types.Type, rows int) *Vector { return NewIn(nil, t, rows) }

// NewIn is like New for a vector that takes its memory from a, or from the Go heap if a is nil.
func NewIn(a Allocator, t types.Type, rows int) *Vector {
	v := &Vector{own: buffers{allocator: a}}
	v.Reset(t, rows)
	return v
}

// Reset makes v a flat vector of the given rows in its own buffers, with no NULLs unless t is void.
// Strings and lists are empty and booleans false; other values are unspecified until they are set.
func (v *Vector) Reset(t types.Type, rows int) {
	if t != v.own.childrenOf {
		v.own.makeChildren(t)
	}
	for _, child := range v.own.children {
		child.Reset(child.own.declared, 0)
	}
	v.own.copied = heapCopy{}
	v.contents = contents{typ: t, layout: LayoutOf(t), heap: v.own.heap[:0], children: v.own.showChildren()}
	v.Resize(rows)
}

// Resize changes the number of rows of a vector that is in its own buffers. It keeps the rows that
// remain; new rows are as Reset leaves them.
func (v *Vector) Resize(rows int) {
	old, width := min(v.rows, rows), v.layout.Width()
	v.generation++
	v.rows = rows
	v.data = v.own.reserve(&v.own.data, old*width, rows*width)
	switch v.layout {
	case BoolLayout, BytesLayout, ListLayout:
		clear(v.data[old*width:])
	case StructLayout:
		for _, field := range v.children {
			field.Resize(rows)
		}
	}
	if v.nulls != nil {
		v.nulls = cast[bool](v.own.reserve(&v.own.nulls, old, rows))
		clear(v.nulls[old:])
	}
	if v.typ.Kind() == types.NullKind {
		for i := old; i < rows; i++ {
			v.SetNull(i)
		}
	}
}

// Type returns the type of v's values.
func (v *Vector) Type() types.Type { return v.typ }

// Layout returns how v, or its dictionary, stores values.
func (v *Vector) Layout() Layout { return v.layout }

// Len returns the number of rows.
func (v *Vector) Len() int { return v.rows }

// Dictionary returns a coded vector's dictionary and codes, or nil for a flat vector.
func (v *Vector) Dictionary() (dictionary *Vector, codes []int32) { return v.dictionary, v.codes }

// Flat returns v if it is flat, and otherwise its rows as a flat view that is valid as long as v is.
func (v *Vector) Flat() *Vector {
	if v.dictionary == nil {
		return v
	}
	if v.flat == nil {
		v.flat = &Vector{}
	}
	if v.flatAt != v.generation {
		v.flat.Gather(v.dictionary, v.codes)
		v.flatAt = v.generation
	}
	return v.flat
}

// Resolve returns the flat vector and the position that hold row i of v.
func (v *Vector) Resolve(i int) (flat *Vector, row int) {
	if v.dictionary != nil {
		return v.dictionary, int(v.codes[i])
	}
	return v, i
}

// Version identifies a vector's contents at one time. Work done for the entries of a dictionary
// can be kept for as long as its version stays the same.
type Version struct {
	vector     *Vector
	generation uint64
}

// Version returns v's current version. Reset, Resize, appending and becoming a view all change it.
func (v *Vector) Version() Version { return Version{v, v.generation} }

// Size returns the bytes that v shows, those of its dictionary included.
func (v *Vector) Size() int {
	size := len(v.data) + len(v.nulls) + len(v.heap) + 4*len(v.codes)
	for _, child := range v.children {
		size += child.Size()
	}
	if v.dictionary != nil {
		size += v.dictionary.Size()
	}
	return size
}
