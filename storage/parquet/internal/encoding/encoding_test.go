package encoding

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintsql/glint/sql/vector"
)

func appendPacked(data []byte, width int, values []uint64) []byte {
	packed := make([]byte, (len(values)*width+7)/8)
	for at := range len(values) * width {
		packed[at/8] |= byte(values[at/width]>>(at%width)&1) << (at % 8)
	}
	return append(data, packed...)
}

func randomRuns(random *rand.Rand, width int) (data []byte, values []int32) {
	for range 1 + random.IntN(12) {
		run, mask := make([]uint64, random.IntN(1<<random.IntN(9))), uint64(1)<<width-1
		if random.IntN(2) == 0 {
			x := random.Uint64() & mask
			run = slices.Repeat([]uint64{x}, len(run))
			data = appendPacked(binary.AppendUvarint(data, uint64(len(run))<<1), width, []uint64{x})
		} else {
			run = run[:len(run)&^7]
			for i := range run {
				run[i] = random.Uint64() & mask
			}
			data = appendPacked(binary.AppendUvarint(data, uint64(len(run))/8<<1|1), width, run)
		}
		for _, x := range run {
			values = append(values, int32(x))
		}
	}
	return data, values
}

func TestHybrid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	unsigned := func(a, b int32) int { return cmp.Compare(uint32(a), uint32(b)) }
	for round := range 1000 {
		width := round % (MaxWidth + 1)
		data, values := randomRuns(random, width)
		h := NewHybrid(data, width)
		if got := h.Count(1 << 20); got != len(values) {
			t.Fatalf("counted %d values, want %d", got, len(values))
		}
		for len(values) > 0 {
			n := 1 + random.IntN(len(values))
			got, want := make([]int32, n, n+8), values[:n]
			var largest uint32
			var err error
			if random.IntN(2) == 0 {
				if largest, err = h.Read(got); slices.Max(got[n:n+8]) != 0 || slices.Min(got[n:n+8]) != 0 {
					t.Fatal("wrote past the end")
				}
			} else {
				picks := []int32{random.Int32N(int32(n)), random.Int32N(int32(n))}
				slices.Sort(picks)
				got, want = make([]int32, 2), []int32{values[picks[0]], values[picks[1]]}
				largest, err = h.Pick(got, n, picks)
			}
			if err != nil || !slices.Equal(got, want) || slices.MaxFunc(got, unsigned) != int32(largest) {
				t.Fatalf("at width %d got %v with the largest %d, %v; want %v", width, got, largest, err, want)
			}
			values = values[n:]
		}
		if h.Skip(1) == nil {
			t.Fatal("skipped past the end")
		}
	}
}

func TestReadBitmap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 1000 {
		width := 1 + round%2
		data, values := randomRuns(random, width)
		h, x, n := NewHybrid(data, width), int32(width), random.IntN(len(values)+1)
		bitmap := slices.Repeat([]byte{0xa5}, BitmapSize(len(values)+1))
		if err := h.ReadBitmap(bitmap[:BitmapSize(n):BitmapSize(n)], n, x); err != nil {
			t.Fatal(err)
		}
		for i, value := range values[:n] {
			if bitmap[i/8]>>(i%8)&1 == 1 != (value == x) {
				t.Fatalf("bit %d is wrong for %v", i, values)
			}
		}
		if h.ReadBitmap(bitmap, len(values)+1, x) == nil {
			t.Fatal("read past the end")
		}
	}
}

// appendDelta encodes at least one value, in blocks of two miniblocks.
func appendDelta(data []byte, values []int64, miniblockSize int) []byte {
	for _, x := range []int{2 * miniblockSize, 2, len(values)} {
		data = binary.AppendUvarint(data, uint64(x))
	}
	data = binary.AppendVarint(data, values[0])
	deltas := make([]int64, len(values)-1)
	for i := range deltas {
		deltas[i] = values[i+1] - values[i]
	}
	for block := range slices.Chunk(deltas, 2*miniblockSize) {
		least, padded, all := slices.Min(block), make([]uint64, (len(block)+miniblockSize-1)/miniblockSize*miniblockSize), uint64(0)
		for i, delta := range block {
			padded[i] = uint64(delta - least)
			all |= padded[i]
		}
		width := bits.Len64(all)
		data = appendPacked(append(binary.AppendVarint(data, least), byte(width), byte(width)), width, padded)
	}
	return data
}

func TestDelta(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 260 {
		want := make([]int64, 1+random.IntN(700))
		for i := range want {
			want[i] = int64(random.Uint64()) >> (round % 65)
		}
		run, err := ReadDelta(append(appendDelta(nil, want, []int{32, 512}[round%2]), "rest"...), len(want))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]int64, run.Count)
		if rest, err := DecodeDelta(got, run); err != nil || string(rest) != "rest" || !slices.Equal(got, want) {
			t.Fatalf("got %v and %q, %v; want %v", got, rest, err, want)
		}
	}
}

func TestPrefixedStrings(t *testing.T) {
	prefixes, lengths, suffixes := []int32{0, 2, 4, 0}, []int32{4, 2, 0, 1}, []byte("axisle!")
	size, err := PrefixedSize(prefixes, lengths, len(suffixes))
	got := make([]byte, size)
	if ExpandPrefixed(got, prefixes, lengths, suffixes); err != nil || string(got) != "axisaxleaxle!" || !slices.Equal(lengths, []int32{4, 4, 4, 1}) {
		t.Errorf("got %q and %v, %v", got, lengths, err)
	}
	if _, err := PrefixedSize([]int32{0, 3}, []int32{2, 1}, 3); err == nil {
		t.Error("took a prefix that is longer than the string before it")
	}
}

// FuzzDecoders gives the same bytes to every decoder. None may panic or point outside them.
func FuzzDecoders(f *testing.F) {
	runs, _ := randomRuns(rand.New(rand.NewPCG(7, 8)), 1)
	f.Add(runs, uint8(1), uint8(100))
	f.Add(append(appendDelta(appendDelta(nil, []int64{0, 1, 2}, 8), []int64{2, 1, 1}, 8), "abcd"...), uint8(7), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, width, count uint8) {
		n := int(count)
		h, values := NewHybrid(data, int(width)%(MaxWidth+1)), make([]int32, n)
		bitmapErr := h.ReadBitmap(make([]byte, BitmapSize(n)), n, 1)
		available := h.Count(n)
		if _, err := h.Read(values); (err == nil) != (available == n) || (err == nil) != (bitmapErr == nil) {
			t.Errorf("Read gives %v, ReadBitmap %v, and Count %d of %d", err, bitmapErr, available, n)
		}
		spans := make([]vector.Span, n)
		if size, err := PrefixedSpans(spans, data); err == nil && slices.ContainsFunc(spans, func(s vector.Span) bool { return int(s.Start)+int(s.Len) > size }) {
			t.Errorf("the spans %v are not within %d bytes", spans, size)
		}
		var lists [2][]int32
		for i := range lists {
			run, err := ReadDelta(data, n)
			if err != nil {
				return
			}
			lists[i] = make([]int32, run.Count)
			if data, err = DecodeDelta(lists[i], run); err != nil {
				return
			}
		}
		if size, err := PrefixedSize(lists[0], lists[1], len(data)); err == nil {
			ExpandPrefixed(make([]byte, size), lists[0], lists[1], data)
		}
	})
}
