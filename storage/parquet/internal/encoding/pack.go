package encoding

import "encoding/binary"

// MaxHybridSize is the room that AppendHybrid needs for n values of width bits.
func MaxHybridSize(n, width int) int { return (n+7)/8*(width+1) + 32 }

// AppendRun adds a run of the hybrid encoding in which x, of width bits, is repeated n times.
func AppendRun(dst []byte, x int32, n, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(n)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(x))[:len(dst)+(width+7)/8]
}

// AppendHybrid adds values of 1 to 16 bits to dst, which has MaxHybridSize of spare capacity.
// Only repeats that save several bytes interrupt the bit-packed runs, which are read fastest when long.
func AppendHybrid(dst []byte, values []int32, width int) []byte {
	shortest, packFrom := max(64/width, 4), 0
	for i := 0; i+shortest <= len(values); {
		x, end := values[i], i+1
		if x == values[i+shortest-1] {
			for end < len(values) && values[end] == x {
				end++
			}
		}
		if end-i < shortest {
			i += 8 // a bit-packed run is made of groups of eight
			continue
		}
		dst = AppendRun(appendGroups(dst, values[packFrom:i], width), x, end-i, width)
		i, packFrom = end, end
	}
	return appendGroups(dst, values[packFrom:], width)
}

func appendGroups(dst []byte, values []int32, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	groups := (len(values) + 7) / 8
	dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
	var last [8]int32
	whole := len(values) &^ 7
	copy(last[:], values[whole:])
	packGroups(dst[len(dst):cap(dst)], values[:whole], uint(width))
	packGroups(dst[len(dst)+whole/8*width:cap(dst)], last[:], uint(width))
	return dst[:len(dst)+groups*width]
}

// packGroups writes width bytes for each eight values, and may overwrite 16 bytes after them.
func packGroups(dst []byte, values []int32, width uint) {
	// Multiplying stands in for shifts by a variable, which are slow without BMI2.
	one, two := uint64(1)<<width, uint64(1)<<(2*width)
	four := func(v *[4]int32) uint64 {
		return uint64(v[0]) + uint64(v[1])*one + (uint64(v[2])+uint64(v[3])*one)*two
	}
	for ; len(values) >= 8; values, dst = values[8:], dst[width:] {
		low, high := four((*[4]int32)(values)), four((*[4]int32)(values[4:]))
		binary.LittleEndian.PutUint64(dst, low+high*(two*two))
		if width > 8 {
			binary.LittleEndian.PutUint64(dst[8:], high>>((64-4*width)&63))
		}
	}
}

// PackBooleans turns bytes that are zero or one into bits, in place.
func PackBooleans(data []byte) []byte {
	const gatherLowBits = 0x0102_0408_1020_4080
	for i := 0; i < len(data); i += 8 {
		var eight [8]byte
		copy(eight[:], data[i:])
		data[i/8] = byte(binary.LittleEndian.Uint64(eight[:]) * gatherLowBits >> 56)
	}
	return data[:(len(data)+7)/8]
}
