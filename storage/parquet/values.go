package parquet

import (
	"errors"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// isSparse reports whether so few of n codes are wanted that picking them beats unpacking all.
func isSparse(picks []int32, n int) bool { return picks != nil && 12*len(picks) <= n }

// plainValues steps through the values of a page that has no dictionary. Pages in the other
// encodings are first expanded to one of the forms that it knows.
type plainValues struct {
	leaf *leaf
	data []byte
	// listed says that the lengths of strings are in lengths, not before each of them.
	listed  bool
	lengths []int32

	spans          buffer[vector.Span]
	window, picked *vector.Vector
}

func newPlainValues(l *leaf, memory *arena) plainValues {
	return plainValues{leaf: l, spans: newBuffer[vector.Span](memory), window: memory.vector(l.stored), picked: memory.vector(l.stored)}
}

func (p *plainValues) reset(data []byte) { p.data, p.listed = data, false }

// read moves past n values and returns those at picks, or all of them if picks is nil. The vector has
// the leaf's stored type and borrows from the page.
func (p *plainValues) read(n int, picks []int32) (*vector.Vector, error) {
	size := n * p.leaf.width
	switch {
	case size > len(p.data):
		return nil, encoding.ErrShort
	case p.leaf.stored != types.Binary:
		p.window.Borrow(p.leaf.stored, p.data[:size])
	default:
		var err error
		if size, err = p.locate(n); err != nil {
			return nil, err
		}
		p.window.Borrow(types.Binary, p.spans.bytes.Raw())
		p.window.BorrowHeap(p.data[:size])
	}
	p.data = p.data[size:]
	if picks == nil {
		return p.window, nil
	}
	p.picked.Gather(p.window, picks)
	return p.picked, nil
}

// locate finds the next n strings and returns the bytes that they take.
func (p *plainValues) locate(n int) (size int, err error) {
	switch {
	case p.leaf.width > 0:
		return encoding.EvenSpans(p.spans.fresh(n), p.data, p.leaf.width)
	case p.listed:
		if size, err = encoding.ListedSpans(p.spans.fresh(n), p.data, p.lengths); err == nil {
			p.lengths = p.lengths[n:]
		}
		return size, err
	case n > len(p.data)/4:
		return 0, encoding.ErrShort
	default:
		return encoding.PrefixedSpans(p.spans.fresh(n), p.data)
	}
}

// codedValues steps through the codes of a dictionary-encoded page.
type codedValues struct {
	codes       encoding.Hybrid
	all, picked buffer[int32]
}

func (c *codedValues) reset(data []byte) error {
	if len(data) == 0 { // a page of NULLs may leave out even the width
		c.codes = encoding.Hybrid{}
		return nil
	}
	if data[0] > encoding.MaxWidth {
		return errors.New("a page's dictionary codes are too wide")
	}
	c.codes = encoding.NewHybrid(data[1:], int(data[0]))
	return nil
}

// read is like that of plainValues. Every code that it returns is below entries.
func (c *codedValues) read(n int, picks []int32, entries int) (codes []int32, err error) {
	var largest uint32
	switch {
	case picks == nil:
		codes = c.all.fresh(n)
		largest, err = c.codes.Read(codes)
	case isSparse(picks, n):
		codes = c.picked.fresh(len(picks))
		largest, err = c.codes.Pick(codes, n, picks)
	default:
		all := c.all.fresh(n)
		largest, err = c.codes.Read(all)
		codes = c.picked.fresh(len(picks))
		simd.Gather(codes, all, picks)
	}
	if err == nil && int(largest) >= entries {
		return nil, errors.New("a page refers past the end of its dictionary")
	}
	return codes, err
}
