package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// locator searches lists for values.
type locator struct {
	picker
	shared vector.Vector
	table  duplicates
}

// worthHashing is the least number of rows, and of elements in the one list that they all share,
// for which building a hash table beats scanning.
const worthHashing = 32

// sharesLongList reports whether many rows all have the same long list, as those of a constant do.
func sharesLongList(spans []vector.Span) bool {
	return len(spans) >= worthHashing && spans[0].Len >= worthHashing && slices.Equal(spans[1:], spans[:len(spans)-1])
}

// locate picks, from each list, the first element that equals the same row of wanted, or none.
// Its answer for a NULL in wanted is unspecified.
func (p *locator) locate(in lists, wanted *vector.Vector) {
	spans, elements := in.spans, in.elements
	p.rows = scratch.Fill(p.rows, len(spans), none)
	layout := elements.Layout()
	switch plain := layout == wanted.Layout() && !elements.MayHaveNulls(); {
	case sharesLongList(spans):
		p.locateShared(spans[0], elements, wanted)
	case plain && layout == vector.Int32Layout:
		locateIntegers(p.rows, spans, vector.Values[int32](elements), vector.Values[int32](wanted))
	case plain && layout == vector.Int64Layout:
		locateIntegers(p.rows, spans, vector.Values[int64](elements), vector.Values[int64](wanted))
	default:
		equal := equality(elements, wanted)
		for i, s := range spans {
			for e := int(s.Start); e < int(s.End()); e++ {
				if equal(e, i) && !elements.IsNull(e) {
					p.rows[i] = int32(e)
					break
				}
			}
		}
	}
}

func (p *locator) locateShared(s vector.Span, elements, wanted *vector.Vector) {
	p.shared.Slice(elements, int(s.Start), int(s.End()))
	p.table.firsts(lists{[]vector.Span{{Len: s.Len}}, &p.shared})
	for i := range p.rows {
		if e := p.table.find(wanted, i); e != none {
			p.rows[i] = int32(s.Start) + e
		}
	}
}

func locateIntegers[T int32 | int64](found []int32, spans []vector.Span, elements, wanted []T) {
	for i, s := range spans {
		if k := slices.Index(elements[s.Start:s.End()], wanted[i]); k >= 0 {
			found[i] = int32(s.Start) + int32(k)
		}
	}
}

// equality returns a test of row i of a against row j of b. Its answer for a NULL is unspecified.
func equality(a, b *vector.Vector) func(i, j int) bool {
	switch layout := a.Layout(); {
	case layout == vector.Int32Layout:
		return equalValues(vector.Values[int32](a), vector.Values[int32](b))
	case layout == vector.Int64Layout && layout == b.Layout():
		return equalValues(vector.Values[int64](a), vector.Values[int64](b))
	case layout == vector.BytesLayout:
		x, y, xHeap, yHeap := a.Spans(), b.Spans(), a.Heap(), b.Heap()
		return func(i, j int) bool {
			return string(xHeap[x[i].Start:x[i].End()]) == string(yHeap[y[j].Start:y[j].End()])
		}
	default:
		return func(i, j int) bool { return vector.Compare(a, i, b, j) == 0 }
	}
}

func equalValues[T comparable](x, y []T) func(i, j int) bool {
	return func(i, j int) bool { return x[i] == y[j] }
}
