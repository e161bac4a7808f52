package chars

import (
	"strings"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/vector"
)

// MatchEnds sets out[i] to whether row i of v starts with prefix and, past it, ends with suffix.
func MatchEnds(out []bool, v *vector.Vector, prefix, suffix string) {
	heap, least := View(v.Heap()), uint32(len(prefix)+len(suffix))
	for i, s := range v.Spans() {
		out[i] = s.Len >= least && startsWith(heap[s.Start:], prefix) && startsWith(heap[int(s.End())-len(suffix):], suffix)
	}
}

// startsWith settles most rows by their first byte, with no call. s is no shorter than prefix.
func startsWith(s, prefix string) bool {
	return prefix == "" || s[0] == prefix[0] && s[:len(prefix)] == prefix
}

// MatchContaining sets out[i], which starts false, for the rows of v that hold needle and pass the
// test, if there is one. Where rows lie in order, it searches the heap as a whole and so never
// visits those without needle. The needle is not empty.
func MatchContaining(out []bool, v *vector.Vector, needle string, test func(string) bool) {
	heap, spans := View(v.Heap()), v.Spans()
	end, ordered := orderedEnd(spans)
	if !ordered {
		for i, s := range spans {
			row := heap[s.Start:s.End()]
			out[i] = strings.Contains(row, needle) && (test == nil || test(row))
		}
		return
	}
	found := -1 // the first needle at or after the start of the last row searched
	for i, s := range spans {
		if s.Len == 0 {
			continue
		}
		if found < int(s.Start) {
			next := simd.Index(heap[s.Start:end], needle)
			if next < 0 {
				return
			}
			found = int(s.Start) + next
		}
		if found+len(needle) <= int(s.End()) {
			out[i] = test == nil || test(heap[s.Start:s.End()])
		}
	}
}

// orderedEnd reports whether the spans that are not empty ascend with little between them, and where they end.
func orderedEnd(spans []vector.Span) (end uint32, ordered bool) {
	size, gaps := 0, 0
	for _, s := range spans {
		switch {
		case s.Len == 0:
			continue
		case s.Start < end:
			return 0, false
		case size > 0:
			gaps += int(s.Start - end)
		}
		end, size = s.End(), size+int(s.Len)
	}
	return end, gaps <= size+16*len(spans)
}
