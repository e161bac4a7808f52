//go:build !purego && unix

package simd

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sys/unix"
)

// fenced returns memory that has an unreadable page on each side.
func fenced(t *testing.T) []byte {
	t.Helper()
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 256*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		err = unix.Mprotect(memory[page:255*page], unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return memory[page : 255*page : 255*page]
}

// The library would hide a fast path that gave up, and the heap would hide one that read too far.
func TestSnappyAssemblyFinishesWithinItsBuffers(t *testing.T) {
	if !hasAVX2 {
		t.Skip("the processor has no AVX2")
	}
	checkFenced(t)
	if hasAVX512 {
		hasAVX512 = false
		defer func() { hasAVX512 = true }()
		checkFenced(t)
	}
}

func checkFenced(t *testing.T) {
	t.Helper()
	random, in, out := rand.New(rand.NewPCG(8, 9)), fenced(t), fenced(t)
	for round := range 1000 {
		block := randomSnappy(random, random.IntN(1000))
		size, header := binary.Uvarint(block)
		src, dst := in[:len(block)-header], out[:size]
		if round%2 == 0 {
			src, dst = in[len(in)-len(src):], out[len(out)-len(dst)-SnappySlack:][:size]
		}
		copy(src, block[header:])
		want, err := s2.Decode(nil, block)
		if done := decodeSnappyFast(dst, src); err != nil || done && !bytes.Equal(dst, want) || !done && len(src) < len(dst)*9/10 {
			t.Fatalf("gave up on %x, or got it wrong: %v", block, err)
		}
		for i := 0; i < len(src); i += 1 + random.IntN(500) {
			src[i] = byte(random.Uint32())
		}
		decodeSnappyFast(dst, src)
	}
}
