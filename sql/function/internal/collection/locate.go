package collection

import (
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// locate picks, from each list, the first element that equals the same row of wanted, or none.
// Its answer for a NULL in wanted is unspecified.
func (p *picker) locate(in lists, wanted *vector.Vector) {
	spans, elements := in.spans, in.elements
	p.rows = scratch.Fill(p.rows, len(spans), none)
	layout := elements.Layout()
	switch plain := layout == wanted.Layout() && !elements.MayHaveNulls(); {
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
