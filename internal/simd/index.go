package simd

import "strings"

// Index is [strings.Index] for long texts. That one stops wherever the needle's first byte is, which
// in prose is every few words.
func Index(text, needle string) int {
	done := indexFast(text, needle)
	at := strings.Index(text[done:], needle)
	if at < 0 {
		return -1
	}
	return done + at
}
