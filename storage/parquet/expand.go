package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// expander rewrites the values of a page in a form that plainValues can step through.
type expander struct {
	bytes          buffer[byte]
	ints, prefixes buffer[int32]
	longs          buffer[int64]
}

func newExpander(memory *arena) expander {
	return expander{newBuffer[byte](memory), newBuffer[int32](memory), newBuffer[int32](memory), newBuffer[int64](memory)}
}

// expand points p at the values in data, of which there are at most limit.
func (e expander) expand(p *plainValues, enc format.Encoding, data []byte, limit int) (err error) {
	l := p.leaf
	switch {
	case len(data) == 0, enc == format.Encoding_PLAIN && l.physical != format.Type_BOOLEAN:
	case enc == format.Encoding_PLAIN:
		data = e.unpackBooleans(data, limit)
	case enc == format.Encoding_RLE && l.physical == format.Type_BOOLEAN:
		data, err = e.repeatBooleans(data, limit)
	case enc == format.Encoding_BYTE_STREAM_SPLIT && l.width > 0 && l.physical != format.Type_BOOLEAN:
		joined := e.bytes.fresh(len(data))
		if len(data)%l.width != 0 {
			return encoding.ErrShort
		}
		encoding.JoinStreams(joined, data, l.width)
		data = joined
	case enc == format.Encoding_DELTA_BINARY_PACKED && l.physical == format.Type_INT32:
		_, _, err = readDeltas(e.ints, data, limit)
		data = e.ints.bytes.Raw()
	case enc == format.Encoding_DELTA_BINARY_PACKED && l.physical == format.Type_INT64:
		_, _, err = readDeltas(e.longs, data, limit)
		data = e.longs.bytes.Raw()
	case enc == format.Encoding_DELTA_LENGTH_BYTE_ARRAY && l.physical == format.Type_BYTE_ARRAY:
		p.listed = true
		p.lengths, p.data, err = readDeltas(e.ints, data, limit)
		return err
	case enc == format.Encoding_DELTA_BYTE_ARRAY && (l.physical == format.Type_BYTE_ARRAY || l.physical == format.Type_FIXED_LEN_BYTE_ARRAY):
		return e.expandPrefixed(p, data, limit)
	default:
		return fmt.Errorf("the encoding %s of %s values is not supported", enc, l.physical)
	}
	p.reset(data)
	return err
}

func (e expander) unpackBooleans(data []byte, limit int) []byte {
	data = data[:min(len(data), (limit+7)/8)]
	out := e.bytes.fresh(8 * len(data))
	simd.ExpandBits(out, data)
	return out
}

func (e expander) repeatBooleans(data []byte, limit int) ([]byte, error) {
	runs, _, err := cutPrefixed(data)
	if err != nil {
		return nil, err
	}
	e.bytes.fresh(0)
	values := encoding.NewHybrid(runs, 1)
	for left := values.Count(limit); left > 0; left -= stride {
		part := e.ints.fresh(min(left, stride))
		if _, err := values.Read(part); err != nil {
			return nil, err
		}
		out := e.bytes.extend(len(part))
		for i, x := range part {
			out[i] = byte(x & 1)
		}
	}
	return e.bytes.values(), nil
}

func (e expander) expandPrefixed(p *plainValues, data []byte, limit int) error {
	prefixes, data, err := readDeltas(e.prefixes, data, limit)
	if err != nil {
		return err
	}
	lengths, data, err := readDeltas(e.ints, data, limit)
	if err != nil {
		return err
	}
	size, err := encoding.PrefixedSize(prefixes, lengths, len(data))
	if err != nil {
		return err
	}
	p.listed, p.lengths, p.data = true, lengths, e.bytes.fresh(size)
	encoding.ExpandPrefixed(p.data, prefixes, lengths, data)
	if width := p.leaf.width; width > 0 && slices.ContainsFunc(lengths, func(n int32) bool { return int(n) != width }) {
		return fmt.Errorf("a value is not %d bytes long as its type says", width)
	}
	return nil
}

func readDeltas[T int32 | int64](into buffer[T], data []byte, limit int) (values []T, rest []byte, err error) {
	run, err := encoding.ReadDelta(data, limit)
	if err != nil {
		return nil, nil, err
	}
	values = into.fresh(run.Count)
	rest, err = encoding.DecodeDelta(values, run)
	return values, rest, err
}

// cutPrefixed splits data after a part that follows its four-byte length.
func cutPrefixed(data []byte) (part, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, encoding.ErrShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}
