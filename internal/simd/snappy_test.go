package simd

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
)

// randomSnappy returns a sound block of tags of every kind, in a mix that differs from call to call.
func randomSnappy(random *rand.Rand, tags int) []byte {
	longest := []int{3, 8, 20, 64}[random.IntN(4)]
	eights, unusual := random.Float64(), random.Float64()*random.Float64()/10
	var body []byte
	size := 0
	for range tags {
		length, offset := 1+random.IntN(longest), 1+random.IntN(max(1, min(size, 1<<random.IntN(16))))
		if size >= 8 && random.Float64() < eights {
			offset = 8
		}
		switch rare := random.Float64() < unusual; {
		case size == 0 || random.IntN(3) == 0:
			if length = min(length, 60); rare {
				length = 1 + random.IntN(300)
				body = binary.LittleEndian.AppendUint16(append(body, 61<<2), uint16(length-1))
			} else {
				body = append(body, byte(length-1)<<2)
			}
			body = append(body, generate(length, func() byte { return byte(random.Uint32()) })...)
		case rare:
			body = binary.LittleEndian.AppendUint32(append(body, byte(length-1)<<2|3), uint32(offset))
		case 4 <= length && length < 12 && offset < 2048:
			body = append(body, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		default:
			body = binary.LittleEndian.AppendUint16(append(body, byte(length-1)<<2|2), uint16(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), body...)
}

// checkSnappy compares DecodeSnappy with the library, and sees that it writes nowhere else.
func checkSnappy(t *testing.T, src []byte) (sound bool) {
	t.Helper()
	const guard = 128
	size, err := s2.DecodedLen(src)
	if err != nil || size > 1<<20 {
		return false
	}
	want, err := s2.Decode(nil, src)
	memory, untouched := make([]byte, guard+size+SnappySlack+guard), make([]byte, guard)
	got := memory[guard : guard+size : guard+size+SnappySlack]
	if sound = DecodeSnappy(got, src); sound != (err == nil) || sound && !bytes.Equal(got, want) {
		t.Fatalf("sound is %t and the library's error is %v, or their bytes differ, for %x", sound, err, src)
	}
	if !bytes.HasPrefix(memory, untouched) || !bytes.HasSuffix(memory, untouched) {
		t.Fatalf("wrote outside the buffer for %x", src)
	}
	return sound
}

func TestDecodeSnappy(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		src := randomSnappy(random, random.IntN(2000))
		if !checkSnappy(t, src) {
			t.Fatalf("refused %x", src)
		}
		checkSnappy(t, src[:random.IntN(len(src))])
		src[random.IntN(len(src))] = byte(random.Uint32())
		checkSnappy(t, src)
	}
}

func FuzzDecodeSnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 12 {
		f.Add(randomSnappy(random, 150))
	}
	f.Fuzz(func(t *testing.T, src []byte) { checkSnappy(t, src) })
}
