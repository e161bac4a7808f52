// Package scratch has helpers for the slices that operators reuse from batch to batch.
package scratch

import "unsafe"

// Resize returns a slice of length n and unspecified content, in s's memory if that is large enough.
// The result is never nil.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) || s == nil {
		return make([]T, n, max(n, 2*cap(s)))
	}
	return s[:n]
}

// Fill returns Resize(s, n) with every element set to value.
func Fill[T any](s []T, n int, value T) []T {
	s = Resize(s, n)
	if n > 0 {
		s[0] = value
	}
	for done := 1; done < n; done *= 2 {
		copy(s[done:], s[:done])
	}
	return s
}

// Sequence returns Resize(s, n) holding first, first+1 and so on.
func Sequence(s []int32, first, n int) []int32 {
	s = Resize(s, n)
	for i := range s {
		s[i] = int32(first + i)
	}
	return s
}

// Bytes views a mask as zeros and ones, for arithmetic without branches.
func Bytes(mask []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}

// DropMasked removes, in place, the rows at which mask, which may be nil, is true.
func DropMasked(rows []int32, mask []bool) []int32 {
	if mask == nil {
		return rows
	}
	n, masked := 0, Bytes(mask)
	for _, row := range rows {
		rows[n] = row
		n += int(masked[row] ^ 1)
	}
	return rows[:n]
}
