package chars

import "encoding/hex"

// DecodeHex appends the bytes that s spells, and reports whether s has only hexadecimal digits. An odd
// number of them gets a leading zero.
func DecodeHex(buf []byte, s string) ([]byte, bool) {
	if len(s)%2 == 1 {
		s = "0" + s
	}
	buf, err := hex.AppendDecode(buf, Bytes(s))
	return buf, err == nil
}
