//go:build !purego

package simd

import "unsafe"

// indexFast returns a position before which needle does not start. It gives up where near misses are
// so many that checking them could take more than linear time.
func indexFast(text, needle string) (done int) {
	starts := len(text) - len(needle) + 1
	if !hasAVX2 || len(needle) < 2 {
		return 0
	}
	bytes := unsafe.Slice(unsafe.StringData(needle), len(needle))
	for misses := 0; starts-done >= 32 && misses*len(needle) <= done+256; misses++ {
		done += candidateAVX2(unsafe.StringData(text[done:]), starts-done, bytes)
		if done == starts || text[done:done+len(needle)] == needle {
			break
		}
		done++
	}
	return done
}
