package vector

import "unsafe"

// The functions in this file keep plain slices of pointer-free values in an [Allocator]'s memory,
// or on the Go heap if it is nil.

// Alloc returns n values of unspecified content.
func Alloc[T any](a Allocator, n int) []T {
	if a == nil || n == 0 {
		return make([]T, n)
	}
	var value T
	block := a.Alloc(n * int(unsafe.Sizeof(value)))
	return cast[T](block[:cap(block)])[:n]
}

// Free takes back a slice from Alloc or Grow.
func Free[T any](a Allocator, s []T) {
	if a != nil && cap(s) > 0 {
		a.Free(cast[byte](s[:cap(s)]))
	}
}

// Grow returns s, which is nil or came from a, with length n. It keeps the values and adds zeros.
func Grow[T any](a Allocator, s []T, n int) []T {
	old := min(len(s), n)
	if n > cap(s) {
		grown := Alloc[T](a, max(n, 2*cap(s)))
		copy(grown, s)
		Free(a, s)
		s = grown
	}
	s = s[:n]
	clear(s[old:])
	return s
}
