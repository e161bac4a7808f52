package parquet

import (
	"math/bits"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// presence knows which entries of a page have a value, and answers for one window of them at a time.
type presence struct {
	all  bool         // every entry has one, and nothing else is set
	page buffer[byte] // a bit for each entry

	size   int            // of the window
	window buffer[uint64] // its bits
	before buffer[int32]  // the values in the window before each of those words

	counting, ranks buffer[int32]
	missing         buffer[uint64]
	nulls           buffer[bool]
}

func newPresence(memory *arena) presence {
	return presence{
		page: newBuffer[byte](memory), window: newBuffer[uint64](memory), before: newBuffer[int32](memory),
		counting: newBuffer[int32](memory), ranks: newBuffer[int32](memory), missing: newBuffer[uint64](memory), nulls: newBuffer[bool](memory),
	}
}

// load takes in a page's definition levels, of which defined is the highest.
func (p *presence) load(levels encoding.Hybrid, entries int, defined int32) error {
	if p.all = defined == 0 || levels.Repeats(entries, defined); p.all {
		return nil
	}
	return levels.ReadBitmap(p.page.fresh(encoding.BitmapSize(entries)), entries, defined)
}

// focus moves the window to n entries from first on, and returns how many of them have a value.
func (p *presence) focus(first, n int) (values int) {
	if p.all {
		return n
	}
	p.size = n
	page, window, before := p.page.values(), p.window.fresh((n+63)/64), p.before.fresh((n+63)/64)
	for i := range window {
		at, count := first+64*i, min(n-64*i, 64)
		word := simd.Bits(page, at, min(count, 32))
		if count > 32 {
			word |= simd.Bits(page, at+32, count-32) << 32
		}
		window[i], before[i] = word, int32(values)
		values += bits.OnesCount64(word)
	}
	return values
}

// spread returns, for each entry of the window, its one of values, or fill if it has none.
func (p *presence) spread(values []int32, fill int32) []int32 {
	out := p.ranks.fresh(p.size)
	simd.Spread(out, values, p.window.values(), fill)
	return out
}

// locate returns, for the window's entries at picks or else for all, the position among the window's
// values and whether it is NULL. A NULL gets the position of some other value, so that one gather puts
// all of them in place. The window must have a value. With picks, the positions never descend.
func (p *presence) locate(picks []int32) (ranks []int32, nulls []bool) {
	window, before := p.window.values(), p.before.values()
	if picks == nil {
		missing := p.missing.fresh(len(window))
		for i, word := range window {
			missing[i] = ^word
		}
		nulls = p.nulls.fresh(64 * len(window))
		simd.ExpandBits(p.nulls.bytes.Raw(), p.missing.bytes.Raw())
		return p.spread(p.count(p.size), 0), nulls[:p.size]
	}
	ranks, nulls = p.ranks.fresh(len(picks)), p.nulls.fresh(len(picks))
	for i, pick := range picks {
		upTo := window[pick>>6] << (^pick & 63) // the entry's bit is now the top one
		ranks[i], nulls[i] = max(before[pick>>6]+int32(bits.OnesCount64(upTo))-1, 0), int64(upTo) >= 0
	}
	return ranks, nulls
}

// count returns the numbers from zero up to n.
func (p *presence) count(n int) []int32 {
	for i := len(p.counting.values()); i < n; i++ {
		p.counting.extend(1)[0] = int32(i)
	}
	return p.counting.values()[:n]
}
