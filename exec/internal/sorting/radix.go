package sorting

import "math/bits"

// insertionLimit is the most items that are sorted by insertion.
const insertionLimit = 32

// sortByPrefix is a stable radix sort from the most significant bits in which the items differ.
// spare is as long as items.
func sortByPrefix(items, spare []item) {
	if len(items) <= insertionLimit {
		insertionSort(items)
		return
	}
	lo, hi, sorted := items[0].prefix, items[0].prefix, true
	for _, it := range items[1:] {
		sorted = sorted && it.prefix >= hi
		lo, hi = min(lo, it.prefix), max(hi, it.prefix)
	}
	if sorted {
		return
	}
	var next [256]int32
	shift := uint(max(bits.Len64(hi-lo)-min(bits.Len(uint(len(items))), 8), 0)) % 64
	for _, it := range items {
		next[byte((it.prefix-lo)>>shift)]++
	}
	ends, at := next[:(hi-lo)>>shift+1], int32(0)
	for digit, count := range ends {
		ends[digit], at = at, at+count
	}
	for _, it := range items {
		digit := byte((it.prefix - lo) >> shift)
		spare[next[digit]] = it
		next[digit]++
	}
	copy(items, spare)
	if shift == 0 {
		return
	}
	start := int32(0)
	for _, end := range ends {
		if end-start > 1 {
			sortByPrefix(items[start:end], spare[start:end])
		}
		start = end
	}
}

func insertionSort(items []item) {
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && items[j-1].prefix > it.prefix; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}
