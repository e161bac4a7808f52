package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/types"
)

// boundBytes is the most bytes of a string that statistics keep.
const boundBytes = 64

// extremes are the least and the greatest of some keys.
type extremes struct {
	found           bool
	lowest, highest int64
	// Strings keep one byte over boundBytes, which shows that there were more.
	least, greatest []byte
}

func (e *extremes) include(k keys) {
	switch {
	case len(k.numbers) > 0:
		lowest, highest := simd.MinMax(k.numbers)
		e.merge(extremes{found: true, lowest: lowest, highest: highest})
	case len(k.spans) > 0:
		least, greatest := extremeStrings(k)
		e.merge(extremes{found: true, least: least[:min(len(least), boundBytes+1)], greatest: greatest[:min(len(greatest), boundBytes+1)]})
	}
}

func (e *extremes) merge(more extremes) {
	if !more.found {
		return
	}
	if !e.found || more.lowest < e.lowest || bytes.Compare(more.least, e.least) < 0 {
		e.lowest, e.least = more.lowest, append(e.least[:0], more.least...)
	}
	if !e.found || more.highest > e.highest || bytes.Compare(more.greatest, e.greatest) > 0 {
		e.highest, e.greatest = more.highest, append(e.greatest[:0], more.greatest...)
	}
	e.found = true
}

// extremeStrings settles most strings by their first eight bytes.
func extremeStrings(k keys) (least, greatest []byte) {
	least, greatest = k.bytes(0), k.bytes(0)
	lowHead, highHead := uint64(math.MaxUint64), uint64(0)
	for _, s := range k.spans {
		rest := k.heap[s.Start:]
		if len(rest) < 8 {
			var padded [8]byte
			copy(padded[:], rest)
			rest = padded[:]
		}
		head := binary.BigEndian.Uint64(rest) &^ (math.MaxUint64 >> (8 * min(s.Len, 8)))
		if lowHead < head && head < highHead {
			continue
		}
		text := k.heap[s.Start:s.End()]
		if head <= lowHead && bytes.Compare(text, least) <= 0 {
			least, lowHead = text, head
		}
		if head >= highHead && bytes.Compare(text, greatest) >= 0 {
			greatest, highHead = text, head
		}
	}
	return least, greatest
}

// encode returns bounds of a leaf's values as statistics hold them, or nil if there are none to rely on.
func (e *extremes) encode(l *leaf) (least, greatest []byte) {
	switch {
	case !e.found:
		return nil, nil
	case l.stored != types.Binary:
		return e.encodeNumbers(l)
	}
	least, greatest = append([]byte{}, e.least...), append([]byte{}, e.greatest...)
	if l.physical == format.Type_FIXED_LEN_BYTE_ARRAY {
		least[0], greatest[0] = least[0]^0x80, greatest[0]^0x80
	}
	if len(greatest) > boundBytes {
		if greatest = roundUp(shorten(greatest)); greatest == nil {
			return nil, nil
		}
	}
	return shorten(least), greatest
}

func (e *extremes) encodeNumbers(l *leaf) (least, greatest []byte) {
	lowest, highest := e.lowest, e.highest
	if l.stored.IsFloating() {
		infinity := int64(math.Float64bits(math.Inf(1)))
		if l.stored == types.Float {
			infinity = int64(math.Float32bits(float32(math.Inf(1))))
		}
		// Bounds that left a NaN out would mislead readers for which it is the greatest number.
		if highest > infinity || lowest < ^infinity {
			return nil, nil
		}
		// The format wants a zero to be negative below and positive above.
		const negativeZero = -1
		if lowest == 0 {
			lowest = negativeZero
		}
		if highest == negativeZero {
			highest = 0
		}
	}
	plain := func(key int64) []byte {
		return binary.LittleEndian.AppendUint64(nil, uint64(flipNegative(key, l.flippedBits())))[:l.width]
	}
	return plain(lowest), plain(highest)
}

// shorten cuts text to boundBytes, between characters.
func shorten(text []byte) []byte {
	if len(text) <= boundBytes {
		return text
	}
	end := boundBytes
	for end > boundBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// roundUp returns a short string that is above all that start with prefix, or nil. Valid UTF-8 stays valid.
func roundUp(prefix []byte) []byte {
	for len(prefix) > 0 {
		last, size := utf8.DecodeLastRune(prefix)
		final := prefix[len(prefix)-1]
		prefix = slices.Clip(prefix[:len(prefix)-size])
		switch isByte := last == utf8.RuneError && size == 1; {
		case isByte && final < math.MaxUint8:
			return append(prefix, final+1)
		case !isByte && utf8.ValidRune(last+1):
			return utf8.AppendRune(prefix, last+1)
		}
	}
	return nil
}
