package vector

// Weight returns one more than the number of elements, at any depth, in row i: what a copy of it
// costs. Rows may share their elements, so many of them can weigh far more than v's size.
// It stops counting once it is past limit.
func (v *Vector) Weight(i int, limit int64) int64 {
	v, i = v.Resolve(i)
	n := int64(1)
	switch {
	case v.IsNull(i):
	case v.layout == StructLayout:
		for _, field := range v.children {
			n += field.Weight(i, limit) - 1
		}
	case v.layout == ListLayout:
		s, elements := v.Spans()[i], v.Elements()
		if !elements.hasLists() {
			return n + int64(s.Len)
		}
		for e := s.Start; e < s.End() && n <= limit; e++ {
			n += elements.Weight(int(e), limit)
		}
	}
	return n
}

func (v *Vector) hasLists() bool {
	if v.dictionary != nil {
		return v.dictionary.hasLists()
	}
	if v.layout != StructLayout {
		return v.layout == ListLayout
	}
	for _, field := range v.children {
		if field.hasLists() {
			return true
		}
	}
	return false
}

// maxWeight is the most that rows weigh together if they are light.
const maxWeight = 1 << 22

// LightRows returns where the longest run of rows from first up to end stops that is cheap to copy
// in each of the columns. It has at least one row.
func LightRows(columns []*Vector, first, end int) int {
	for _, v := range columns {
		if !v.hasLists() {
			continue
		}
		for i, weight := first, int64(0); i < end; i++ {
			if weight += v.Weight(i, maxWeight); weight > maxWeight {
				end = max(i, first+1)
			}
		}
	}
	return end
}
