package parquet

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const (
	// maxEntries keeps a code plus one within 16 bits.
	maxEntries = math.MaxUint16 - 1
	// maxTranslated is the largest dictionary of a coded vector whose entries' codes are remembered.
	maxTranslated = 1 << 16
	unknownCode   = -1
)

// dictionary numbers the different keys of a chunk in the order in which they come.
type dictionary struct {
	leaf                 *leaf
	size, used, longest  int // entries; their bytes; the bytes of the longest
	sizeLimit, byteLimit int

	slots   buffer[uint16] // a hash table of codes plus one
	numbers buffer[int64]  // by code: the number, or the string's hash
	spans   buffer[vector.Span]
	heap    buffer[byte]

	// translation has our code for each entry of the dictionary of the last coded vector, once it is used.
	translation buffer[int32]
	translated  vector.Version
}

func newDictionary(l *leaf, s *settings, memory *arena) *dictionary {
	d := &dictionary{
		leaf: l, byteLimit: s.dictionaryBytes, slots: newBuffer[uint16](memory), numbers: newBuffer[int64](memory),
		spans: newBuffer[vector.Span](memory), heap: newBuffer[byte](memory), translation: newBuffer[int32](memory),
	}
	d.sizeLimit = min(d.mostWorthwhile(s.groupRows), maxEntries, s.dictionaryBytes/max(l.width, 1))
	return d
}

// mostWorthwhile returns the most entries with which a dictionary of so many values beats compressing them plain.
func (d *dictionary) mostWorthwhile(values int) int {
	if d.leaf.stored == types.Binary {
		return values / 2
	}
	return values / 5
}

func (d *dictionary) reset() {
	d.size, d.used, d.longest, d.translated = 0, 0, d.leaf.width, vector.Version{}
	clear(d.slots.fresh(max(len(d.slots.values()), 256)))
}

func (d *dictionary) entries() keys {
	if d.leaf.stored == types.Binary {
		return keys{spans: d.spans.values()[:d.size], heap: d.heap.values()}
	}
	return keys{numbers: d.numbers.values()[:d.size]}
}

// codeWidth returns the bits that a code needs.
func (d *dictionary) codeWidth() int { return bits.Len(uint(max(d.size-1, 1))) }

// code sets the codes of keys, adding those that are new. It reports false once the dictionary is full.
func (d *dictionary) code(codes []int32, k keys) bool {
	for done := 0; done < len(codes); {
		if 4*d.size >= len(d.slots.values()) {
			d.grow()
		}
		room := min(len(d.slots.values())/4, d.sizeLimit)
		if d.numbers.resize(room); len(k.numbers) > 0 {
			done += d.codeNumbers(codes[done:], k.numbers[done:], room)
		} else {
			d.spans.resize(room)
			done += d.codeStrings(codes[done:], keys{spans: k.spans[done:], heap: k.heap}, room)
		}
		if done < len(codes) && (d.size < room || room == d.sizeLimit) {
			return false
		}
	}
	return true
}

func (d *dictionary) grow() {
	slots := d.slots.fresh(4 * len(d.slots.values()))
	clear(slots)
	for code, x := range d.numbers.values()[:d.size] {
		at := homeSlot(x, len(slots))
		for slots[at] != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		slots[at] = uint16(code + 1)
	}
}

func homeSlot(x int64, slots int) int { return int(vector.HashInt64(x)>>40) & (slots - 1) }

// codeNumbers returns how many numbers it has coded before one would make more than room entries.
func (d *dictionary) codeNumbers(codes []int32, numbers []int64, room int) int {
	slots, entries := d.slots.values(), d.numbers.values()
	for i, x := range numbers {
		at := homeSlot(x, len(slots))
		for slots[at] != 0 && entries[slots[at]-1] != x {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			if d.size == room {
				return i
			}
			entries[d.size] = x
			d.size++
			slots[at] = uint16(d.size)
		}
		codes[i] = int32(slots[at]) - 1
	}
	return len(numbers)
}

// codeStrings is like codeNumbers, and also stops at the limit of bytes.
func (d *dictionary) codeStrings(codes []int32, k keys, room int) int {
	slots, hashes, entries := d.slots.values(), d.numbers.values(), keys{spans: d.spans.values(), heap: d.heap.values()}
	for i := range k.spans {
		text := k.bytes(i)
		hash := int64(xxh3.Hash(text))
		at := homeSlot(hash, len(slots))
		for slots[at] != 0 && (hashes[slots[at]-1] != hash || !bytes.Equal(entries.bytes(int(slots[at]-1)), text)) {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			end := d.used + len(text)
			if d.size == room || end > d.byteLimit {
				return i
			}
			if end > len(entries.heap) {
				entries.heap = d.heap.resize(min(2*end, d.byteLimit))
			}
			copy(entries.heap[d.used:], text)
			hashes[d.size], entries.spans[d.size] = hash, vector.Span{Start: uint32(d.used), Len: uint32(len(text))}
			d.size, d.used, d.longest = d.size+1, end, max(d.longest, len(text))
			slots[at] = uint16(d.size)
		}
		codes[i] = int32(slots[at]) - 1
	}
	return len(k.spans)
}

// translate is like code for the entries of source at positions. It looks each entry up once.
func (d *dictionary) translate(codes []int32, source *vector.Vector, positions []int32, w *workspace) bool {
	if d.translated != source.Version() {
		d.translated = source.Version()
		fill(d.translation.fresh(source.Len()), unknownCode)
	}
	known := d.translation.values()
	simd.Gather(codes, known, positions)
	missed := simd.SelectRange(w.positions.fresh(len(codes)), codes, unknownCode, unknownCode)
	if len(missed) == 0 {
		return true
	}
	unseen := missed[:0]
	for _, i := range missed {
		if entry := positions[i]; known[entry] == unknownCode {
			known[entry], unseen = 0, append(unseen, entry)
		}
	}
	if !d.code(codes[:len(unseen)], w.keys.from(d.leaf, source, unseen)) {
		return false
	}
	for i, entry := range unseen {
		known[entry] = codes[i]
	}
	simd.Gather(codes, known, positions)
	return true
}

// usedBy returns the entries that codes refer to.
func (d *dictionary) usedBy(codes []int32, w *workspace) keys {
	used := w.marks.fresh(d.size)
	clear(used)
	for _, code := range codes {
		used[code] = true
	}
	return w.keys.pick(d.entries(), simd.SelectTrue(w.positions.fresh(d.size), used))
}

func fill(dst []int32, x int32) {
	if len(dst) > 0 {
		dst[0] = x
	}
	for done := 1; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
