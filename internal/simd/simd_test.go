package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each kernel is compared with its definition, at lengths on both sides of the assembly's groups.
// With the tag purego, the same tests cover the Go twins alone.

func forLengths(t *testing.T, check func(t *testing.T, random *rand.Rand, n int)) {
	t.Helper()
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 600 {
		check(t, random, round%100)
	}
}

func generate[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func checkSelection[T any](t *testing.T, values []T, kernel func(sel []int32) []int32, passes func(T) bool) {
	t.Helper()
	var want []int32
	for i, v := range values {
		if passes(v) {
			want = append(want, int32(i))
		}
	}
	sel := append(make([]int32, len(values)), -1)
	if got := kernel(sel[:len(values)]); !slices.Equal(got, want) || sel[len(values)] != -1 {
		t.Fatalf("of %v selected %v, want %v and nothing written past the end", values, got, want)
	}
}

// edgy returns a value near zero or near an end of T's range.
func edgy[T int32 | int64](random *rand.Rand) T {
	centers := []int64{0, math.MinInt32, math.MinInt64, 1 << 32}
	return T(centers[random.IntN(len(centers))] + random.Int64N(400) - 200)
}

func TestSelectTrue(t *testing.T) {
	forLengths(t, func(t *testing.T, random *rand.Rand, n int) {
		t.Helper()
		mask := generate(n, func() bool { return random.IntN(2) == 0 })
		checkSelection(t, mask, func(sel []int32) []int32 { return SelectTrue(sel, mask) }, func(b bool) bool { return b })
	})
}

func TestSelectCodes(t *testing.T) {
	forLengths(t, func(t *testing.T, random *rand.Rand, n int) {
		t.Helper()
		table := generate(1+random.IntN(70), func() bool { return random.IntN(2) == 0 })
		codes := generate(n, func() int32 { return random.Int32N(int32(len(table))) })
		checkSelection(t, codes, func(sel []int32) []int32 { return SelectCodes(sel, codes, table) }, func(c int32) bool { return table[c] })
	})
}

func TestSelectRange(t *testing.T) {
	forLengths(t, checkRange[int32])
	forLengths(t, checkRange[int64])
}

func checkRange[T int32 | int64](t *testing.T, random *rand.Rand, n int) {
	t.Helper()
	values, lo, hi := generate(n, func() T { return edgy[T](random) }), edgy[T](random), edgy[T](random)
	checkSelection(t, values, func(sel []int32) []int32 { return SelectRange(sel, values, lo, hi) }, func(v T) bool { return lo <= v && v <= hi })
}

func TestSelectBitmap(t *testing.T) {
	forLengths(t, checkBitmap[int32])
	forLengths(t, checkBitmap[int64])
}

func checkBitmap[T int32 | int64](t *testing.T, random *rand.Rand, n int) {
	t.Helper()
	values, base, bitmap := generate(n, func() T { return edgy[T](random) }), edgy[int64](random), generate(random.IntN(6), random.Uint64)
	if random.IntN(2) == 0 {
		base = int64(T(base))
	}
	checkSelection(t, values, func(sel []int32) []int32 { return SelectBitmap(sel, values, base, bitmap) }, func(v T) bool {
		bit := int64(v) - base
		return 0 <= bit && bit < int64(64*len(bitmap)) && bitmap[bit/64]>>(bit%64)&1 == 1
	})
}

func TestGather(t *testing.T) {
	forLengths(t, checkGather[int16])
	forLengths(t, checkGather[int32])
	forLengths(t, checkGather[int64])
}

func checkGather[T Integer](t *testing.T, random *rand.Rand, n int) {
	t.Helper()
	src := generate(1+random.IntN(50), func() T { return T(random.Uint64()) })
	indexes, dst := generate(n, func() int32 { return random.Int32N(int32(len(src))) }), make([]T, n+1)
	Gather(dst, src, indexes)
	var want []T
	for _, i := range indexes {
		want = append(want, src[i])
	}
	if !slices.Equal(dst, append(want, 0)) {
		t.Fatalf("gathered %v, want %v", dst, want)
	}
}

func TestSpread(t *testing.T) {
	forLengths(t, func(t *testing.T, random *rand.Rand, n int) {
		t.Helper()
		bitmap, want, got := generate(2, random.Uint64), slices.Repeat([]int32{-5}, n), make([]int32, n)
		var src []int32
		for i := range want {
			if bitmap[i/64]>>(i%64)&1 == 1 {
				want[i] = random.Int32()
				src = append(src, want[i])
			}
		}
		if Spread(got, src, bitmap, -5); !slices.Equal(got, want) {
			t.Fatalf("spread %v, want %v", got, want)
		}
	})
}

func TestWiden(t *testing.T) {
	forLengths(t, func(t *testing.T, random *rand.Rand, n int) {
		t.Helper()
		src, got := generate(n, func() int32 { return edgy[int32](random) }), make([]int64, n+1)
		if Widen(got, src); !slices.EqualFunc(got, append(src, 0), func(wide int64, x int32) bool { return wide == int64(x) }) {
			t.Fatalf("widened %v to %v", src, got)
		}
	})
}

func TestIndexesOutOfRangePanic(t *testing.T) {
	for _, bad := range []int32{-1, 40} {
		indexes := make([]int32, 32)
		indexes[9] = bad
		for name, kernel := range map[string]func(){
			"Gather":      func() { Gather(make([]int64, 32), make([]int64, 40, 50), indexes) },
			"SelectCodes": func() { SelectCodes(make([]int32, 32), indexes, make([]bool, 40, 50)) },
		} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%s took the index %d", name, bad)
					}
				}()
				kernel()
			}()
		}
	}
}

func TestUnpack(t *testing.T) {
	forLengths(t, func(t *testing.T, random *rand.Rand, n int) {
		t.Helper()
		for width := range 33 {
			first := random.IntN(20)
			src := generate(((first+n)*width+7)/8+random.IntN(2)*20, func() byte { return byte(random.Uint32()) })
			want, largest := make([]int32, n+1), uint32(0)
			for i := range n {
				for bit := range width {
					at := (first+i)*width + bit
					want[i] |= int32(src[at/8]>>(at%8)&1) << bit
				}
				largest = max(largest, uint32(want[i]))
			}
			if got := make([]int32, n+1); Unpack(got[:n], src, first, width) != largest || !slices.Equal(got, want) {
				t.Fatalf("at width %d from %d unpacked %v, want %v with the largest %d", width, first, got, want, largest)
			}
		}
	})
}
