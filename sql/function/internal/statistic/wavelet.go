package statistic

import (
	"math/bits"
	"slices"

	"github.com/glintsql/glint/internal/scratch"
	"github.com/glintsql/glint/sql/vector"
)

// wavelet finds the value of any rank within any run of rows in O(log n). It is a wavelet matrix over
// each row's place in the sorted order, in which NULLs come last.
type wavelet struct {
	sorted  []int32      // the rows, by value
	present rankedBits   // the rows that are not NULL
	levels  []rankedBits // one bit of the places each, from the highest; each level is stably sorted by the one before
}

// rankedBits counts the set bits before any position in constant time.
type rankedBits struct {
	words  []uint64
	before []uint32 // for each word
}

func newRankedBits(n int, isSet func(i int) bool) rankedBits {
	b := rankedBits{make([]uint64, n/64+1), make([]uint32, n/64+1)}
	for i := range n {
		if isSet(i) {
			b.words[i/64] |= 1 << (i % 64)
		}
	}
	for w, word := range b.words[:len(b.words)-1] {
		b.before[w+1] = b.before[w] + uint32(bits.OnesCount64(word))
	}
	return b
}

func (b rankedBits) count(end uint32) uint32 {
	return b.before[end/64] + uint32(bits.OnesCount64(b.words[end/64]&(1<<(end%64)-1)))
}

func newWavelet(values *vector.Vector) *wavelet {
	n := values.Len()
	w := &wavelet{sorted: scratch.Sequence(nil, 0, n), present: newRankedBits(n, func(i int) bool { return !values.IsNull(i) })}
	slices.SortFunc(w.sorted, func(a, b int32) int { return vector.Order{NullsLast: true}.Compare(values, int(a), values, int(b)) })
	places, high := make([]int32, n), make([]int32, 0, n)
	for place, row := range w.sorted {
		places[row] = int32(place)
	}
	for bit := bits.Len(uint(n)) - 1; bit >= 0; bit-- {
		w.levels = append(w.levels, newRankedBits(n, func(i int) bool { return places[i]>>bit&1 == 0 }))
		low := places[:0]
		high = high[:0]
		for _, place := range places {
			if place>>bit&1 == 0 {
				low = append(low, place)
			} else {
				high = append(high, place)
			}
		}
		copy(places[len(low):], high)
	}
	return w
}

// total returns how many rows of a frame are not NULL.
func (w *wavelet) total(frame vector.Span) int64 {
	return int64(w.present.count(frame.End()) - w.present.count(frame.Start))
}

// at returns the row of a frame that has a rank, counted from zero.
func (w *wavelet) at(frame vector.Span, rank int64) int {
	from, to, place := frame.Start, frame.End(), 0
	for _, zeros := range w.levels {
		lowFrom, lowTo := zeros.count(from), zeros.count(to)
		if place *= 2; rank < int64(lowTo-lowFrom) {
			from, to = lowFrom, lowTo
			continue
		}
		allLow := zeros.count(uint32(len(w.sorted)))
		from, to, rank, place = allLow+from-lowFrom, allLow+to-lowTo, rank-int64(lowTo-lowFrom), place+1
	}
	return int(w.sorted[place])
}
