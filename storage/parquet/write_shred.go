package parquet

import (
	"math"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// reaching is the definition level of an entry that has met no NULL or empty list so far.
const reaching = math.MaxInt32

// shreds are the entries of some rows, on their way from a column down to one of its leaves.
type shreds struct {
	rows, entries int
	// A nil slice of levels stands for all zero, or for all reaching.
	repetitions, definitions []int32
	// positions has, for each of the values entries that are reaching, its row of the vector at hand.
	// It is nil if those are all the rows in order.
	values    int
	positions []int32
}

// shredder takes the values of one node apart, and passes them on to its children or its chunk.
type shredder struct {
	node     *node
	children []*shredder
	chunk    *chunkWriter
	// nulls counts the node's NULLs in the file.
	nulls int64

	resolved, kept, defined         buffer[int32]
	elements, repeated, listDefined buffer[int32]
}

func newShredder(n *node, chunks []*chunkWriter, memory *arena) *shredder {
	s := &shredder{node: n, resolved: newBuffer[int32](memory), kept: newBuffer[int32](memory), defined: newBuffer[int32](memory)}
	if n.leaf != nil {
		s.chunk = chunks[n.leaf.index]
		return s
	}
	s.elements, s.repeated, s.listDefined = newBuffer[int32](memory), newBuffer[int32](memory), newBuffer[int32](memory)
	for _, child := range n.children {
		s.children = append(s.children, newShredder(child, chunks, memory))
	}
	return s
}

func (s *shredder) shred(v *vector.Vector, in shreds) error {
	dictionary, codes := v.Dictionary()
	if dictionary != nil {
		if in.positions != nil {
			simd.Gather(s.resolved.fresh(in.values), codes, in.positions)
			codes = s.resolved.values()
		}
		v, in.positions = dictionary, codes[:in.values]
	}
	if nulls := v.Nulls(); nulls != nil && in.values > 0 {
		in = s.dropNulls(in, nulls)
	}
	switch {
	case s.chunk != nil:
		return s.chunk.write(v, dictionary != nil, in)
	case v.Layout() == vector.ListLayout:
		return s.children[0].shred(v.Elements(), s.enterLists(in, v.Spans()))
	}
	for i, field := range v.Fields() {
		if err := s.children[i].shred(field, in); err != nil {
			return err
		}
	}
	return nil
}

// listed returns the positions of in, spelled out.
func (s *shredder) listed(in shreds) []int32 {
	if in.positions != nil {
		return in.positions
	}
	return scratch.Sequence(s.resolved.fresh(in.values), 0, in.values)
}

// dropNulls ends the entries whose value is NULL.
func (s *shredder) dropNulls(in shreds, nulls []bool) shreds {
	positions, isNull, level := s.listed(in), scratch.Bytes(nulls), s.node.defined-1
	kept, definitions, n := s.kept.fresh(in.values), s.defined.fresh(in.entries), 0
	if in.definitions == nil {
		for i, position := range positions {
			null := int32(isNull[position])
			kept[n], definitions[i] = position, level|(null-1)&reaching
			n += int(1 - null)
		}
	} else {
		for i, definition := range in.definitions {
			if definition == reaching {
				null := int32(isNull[positions[0]])
				kept[n], definition = positions[0], level|(null-1)&reaching
				n, positions = n+int(1-null), positions[1:]
			}
			definitions[i] = definition
		}
	}
	if n < in.values {
		s.nulls += int64(in.values - n)
		in.definitions, in.positions, in.values = definitions, kept[:n], n
	}
	return in
}

// enterLists gives each element an entry, and ends the entries of empty lists.
func (s *shredder) enterLists(in shreds, spans []vector.Span) shreds {
	out, lists := shreds{rows: in.rows, entries: in.entries - in.values}, s.listed(in)
	for _, list := range lists {
		out.values += int(spans[list].Len)
		out.entries += int(max(spans[list].Len, 1))
	}
	out.positions, out.repetitions, out.definitions = s.elements.fresh(out.values), s.repeated.fresh(out.entries), s.listDefined.fresh(out.entries)
	fill(out.repetitions, s.node.slot.repetition+1)
	fill(out.definitions, reaching)
	at, elements := 0, out.positions[:0]
	for i := range in.entries {
		if out.repetitions[at] = 0; in.repetitions != nil {
			out.repetitions[at] = in.repetitions[i]
		}
		if in.definitions != nil && in.definitions[i] != reaching {
			out.definitions[at] = in.definitions[i]
			at++
			continue
		}
		list := spans[lists[0]]
		if list.Len == 0 {
			out.definitions[at] = s.node.defined
		}
		for element := list.Start; element < list.End(); element++ {
			elements = append(elements, int32(element))
		}
		at, lists = at+int(max(list.Len, 1)), lists[1:]
	}
	if out.values == out.entries {
		out.definitions = nil
	}
	return out
}

// weigh returns about how many bytes rows from up to to of v take when written plain, or any number
// above limit if they take more.
func weigh(v *vector.Vector, from, to, limit int) (weight int) {
	flat, codes := v.Dictionary()
	if flat == nil {
		flat = v
	}
	switch layout := flat.Layout(); {
	case layout == vector.BytesLayout && codes == nil:
		for _, s := range flat.Spans()[from:to] {
			weight += int(s.Len) + 4
		}
	case layout == vector.BytesLayout:
		spans := flat.Spans()
		for _, code := range codes[from:to] {
			weight += int(spans[code].Len) + 4
		}
	case layout == vector.StructLayout && codes == nil:
		for _, field := range flat.Fields() {
			weight += weigh(field, from, to, limit)
		}
	case layout == vector.StructLayout, layout == vector.ListLayout:
		for i := from; i < to && weight <= limit; i++ {
			weight += weighNested(v, i, limit)
		}
	default:
		weight = (to - from) * layout.Width()
	}
	return weight
}

func weighNested(v *vector.Vector, i, limit int) int {
	switch v, i = v.Resolve(i); {
	case v.IsNull(i):
		return 1
	case v.Layout() == vector.StructLayout:
		return weigh(v, i, i+1, limit)
	default:
		return 1 + weigh(v.Elements(), int(v.Spans()[i].Start), int(v.Spans()[i].End()), limit)
	}
}
