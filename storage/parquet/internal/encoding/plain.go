package encoding

import (
	"encoding/binary"

	"github.com/glintsql/glint/sql/vector"
)

// The Spans functions locate the first len(spans) strings of data and return the bytes that they take.

// PrefixedSpans is for PLAIN strings, each of which follows its length.
func PrefixedSpans(spans []vector.Span, data []byte) (size int, err error) {
	for i := range spans {
		if size > len(data)-4 {
			return 0, ErrShort
		}
		length := binary.LittleEndian.Uint32(data[size : size+4])
		spans[i] = vector.Span{Start: uint32(size + 4), Len: length}
		size += 4 + int(length)
	}
	return within(size, data)
}

// ListedSpans is for strings that lie end to end and have the given lengths.
func ListedSpans(spans []vector.Span, data []byte, lengths []int32) (size int, err error) {
	if len(lengths) < len(spans) {
		return 0, ErrShort
	}
	for i, length := range lengths[:len(spans)] {
		spans[i] = vector.Span{Start: uint32(size), Len: uint32(length)}
		size += int(uint32(length))
	}
	return within(size, data)
}

// EvenSpans is for strings that lie end to end and have one length.
func EvenSpans(spans []vector.Span, data []byte, length int) (size int, err error) {
	for i := range spans {
		spans[i] = vector.Span{Start: uint32(i * length), Len: uint32(length)}
	}
	return within(len(spans)*length, data)
}

func within(size int, data []byte) (int, error) {
	if size > len(data) {
		return 0, ErrShort
	}
	return size, nil
}

// JoinStreams turns BYTE_STREAM_SPLIT values of width bytes into PLAIN ones. dst is as long as src.
func JoinStreams(dst, src []byte, width int) {
	count, k := len(src)/width, 0
	for ; k+4 <= width; k += 4 {
		a, b, c, d := src[k*count:][:count], src[(k+1)*count:][:count], src[(k+2)*count:][:count], src[(k+3)*count:][:count]
		for i := range a {
			binary.LittleEndian.PutUint32(dst[i*width+k:], uint32(a[i])|uint32(b[i])<<8|uint32(c[i])<<16|uint32(d[i])<<24)
		}
	}
	for ; k < width; k++ {
		for i, b := range src[k*count:][:count] {
			dst[i*width+k] = b
		}
	}
}
