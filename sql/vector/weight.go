package vector

// wordBytes is how many bytes of a string weigh as much as one element.
const wordBytes = 8

// Weight returns about how many words a copy of row i takes, with its elements at any depth. Rows may
// share their strings and elements, so many of them can weigh far more than v's size.
// It stops counting once it is past limit.
func (v *Vector) Weight(i int, limit int64) int64 {
	v, i = v.Resolve(i)
	n := int64(1)
	switch {
	case v.IsNull(i):
	case v.layout == BytesLayout:
		n += int64(v.Spans()[i].Len / wordBytes)
	case v.layout == StructLayout:
		for _, field := range v.children {
			n += field.Weight(i, limit) - 1
		}
	case v.layout == ListLayout:
		s := v.Spans()[i]
		n += v.Elements().weightOf(int(s.Start), int(s.End()), limit)
	}
	return n
}

// weightOf is Weight for the rows from first up to end together.
func (v *Vector) weightOf(first, end int, limit int64) int64 {
	if v.dictionary == nil && v.layout == BytesLayout {
		var size int64
		for _, s := range v.Spans()[first:end] {
			size += int64(s.Len)
		}
		return int64(end-first) + size/wordBytes
	}
	if !v.hasSpans() {
		return int64(end - first)
	}
	var n int64
	for i := first; i < end && n <= limit; i++ {
		n += v.Weight(i, limit)
	}
	return n
}

func (v *Vector) hasSpans() bool {
	if v.dictionary != nil {
		return v.dictionary.hasSpans()
	}
	if v.layout != StructLayout {
		return v.layout == ListLayout || v.layout == BytesLayout
	}
	for _, field := range v.children {
		if field.hasSpans() {
			return true
		}
	}
	return false
}

// maxWeight is the most that rows weigh together if they are light.
const maxWeight = 1 << 22

// LightRows returns the end of a run of rows, from first up to at most end, that is cheap to copy or
// to go through in each of the columns. It has at least one row, and all of them if they are light.
func LightRows(columns []*Vector, first, end int) int {
	for _, v := range columns {
		for end-first > 1 && v.weightOf(first, end, maxWeight) > maxWeight {
			end = first + (end-first)/2
		}
	}
	return end
}
