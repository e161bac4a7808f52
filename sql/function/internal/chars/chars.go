// Package chars counts, skips and recases the characters of UTF-8 text, for the functions on strings.
//
// Text need not be valid. As in Spark, a character's first byte alone gives its length, and a byte
// that cannot start one is a character by itself.
package chars

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const (
	eachByte = 0x0101_0101_0101_0101
	highBits = 0x80 * eachByte
)

// View returns b as a string without copying it.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns s as a slice without copying it. The slice is not to be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func word(s string) uint64 { return binary.LittleEndian.Uint64(Bytes(s)) }

// IsASCII reports whether every character of s is one byte below 0x80.
func IsASCII(s string) bool {
	for ; len(s) >= 32; s = s[32:] {
		if (word(s)|word(s[8:])|word(s[16:])|word(s[24:]))&highBits != 0 {
			return false
		}
	}
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= word(s)
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&highBits == 0
}

// Width returns the bytes that the first character of s takes. s is not empty.
func Width(s string) int {
	switch b := s[0]; {
	case b < 0xc2 || b > 0xf4:
		return 1
	case b < 0xe0:
		return min(2, len(s))
	case b < 0xf0:
		return min(3, len(s))
	default:
		return min(4, len(s))
	}
}

// Count returns the number of characters in s.
func Count(s string) int {
	n := 0
	for s != "" {
		if len(s) >= 8 && word(s)&highBits == 0 {
			s, n = s[8:], n+8
		} else {
			s, n = s[Width(s):], n+1
		}
	}
	return n
}

// Skip returns the bytes that the first n characters of s take, or len(s) if it has fewer.
func Skip(s string, n int) int {
	if n >= len(s) {
		return len(s)
	}
	at := 0
	for n > 0 && at < len(s) {
		if n >= 8 && len(s)-at >= 8 && word(s[at:])&highBits == 0 {
			at, n = at+8, n-8
		} else {
			at, n = at+Width(s[at:]), n-1
		}
	}
	return at
}

// AppendValid appends s with U+FFFD in place of each ill-formed sequence, counted as the Unicode
// standard advises: the longest start of a valid character is one sequence.
func AppendValid(dst []byte, s string) []byte {
	if utf8.ValidString(s) {
		return append(dst, s...)
	}
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			for size < len(s) && !utf8.FullRuneInString(s[:size+1]) {
				size++
			}
		}
		dst, s = utf8.AppendRune(dst, r), s[size:]
	}
	return dst
}

// CountUTF16 returns the length of s in UTF-16 code units, which is how Java's patterns and formats count.
func CountUTF16(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// SkipUTF16 is Skip for n UTF-16 code units. It never splits a character.
func SkipUTF16(s string, n int) int {
	for at, r := range s {
		if n <= 0 {
			return at
		}
		n -= utf16.RuneLen(r)
	}
	return len(s)
}
