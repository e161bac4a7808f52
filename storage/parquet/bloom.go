package parquet

import (
	"encoding/binary"
	"math"
	"math/bits"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// bloomBlock is a part of a split-block Bloom filter. A value sets one bit in each word of one block.
type bloomBlock [8]uint32

const bloomBlockSize = 32

var bloomSalts = bloomBlock{0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31}

func blockOf(hash uint64, blocks int) int { return int(hash >> 32 * uint64(blocks) >> 32) }

func (b *bloomBlock) add(hash uint64) {
	for i, salt := range bloomSalts {
		b[i] |= 1 << (uint32(hash) * salt >> 27)
	}
}

// bloomBlocks returns the size of a filter of so many values that errs with about the given
// probability. It is a power of two, which some readers require.
func bloomBlocks(values int, probability float64, maxBytes int) int {
	size := min(-float64(values)/math.Log1p(-math.Pow(probability, 1.0/8)), float64(maxBytes))
	blocks := 1 << bits.Len(uint(size/bloomBlockSize))
	for blocks > 1 && blocks*bloomBlockSize > maxBytes {
		blocks /= 2
	}
	return blocks
}

func bloomHeader(blocks int) *format.BloomFilterHeader {
	return &format.BloomFilterHeader{
		NumBytes:    int32(blocks * bloomBlockSize),
		Algorithm:   &format.BloomFilterAlgorithm{BLOCK: &format.SplitBlockAlgorithm{}},
		Hash:        &format.BloomFilterHash{XXHASH: &format.XxHash{}},
		Compression: &format.BloomFilterCompression{UNCOMPRESSED: &format.Uncompressed{}},
	}
}

const (
	// maxProbed is the longest list of values that is looked up in Bloom filters.
	maxProbed = 256
	// bloomPatience is how many filters of a file are read in vain, at first and for each that rules a row group out.
	bloomPatience = 8
	// A filter's header takes about 16 bytes, and small filters come whole with it.
	maxBloomHeader, bloomReadAhead = 64, 4 << 10
)

// bloomProbe looks for the values of an In predicate in the filters of one file.
type bloomProbe struct {
	leaf     *leaf
	hashes   []uint64
	patience int
}

// suitsBloom reports whether p, on a column of type t, gives the very bytes that the writer of n has hashed.
func suitsBloom(p catalog.Predicate, n *node, t types.Type) bool {
	if p.Op != catalog.In || n == nil || n.leaf == nil || n.leaf.refusal != nil || n.typ != t || p.Values.Len() > maxProbed {
		return false
	}
	switch l := n.leaf; {
	case t.IsFloating() && l.convert == nil:
		// Zero and NaN each equal values that have other bits.
		for i, zero := 0, zeroOf(t); i < p.Values.Len(); i++ {
			if isNaN(p.Values.Row(i)) || vector.Compare(p.Values, i, zero, 0) == 0 {
				return false
			}
		}
		return true
	case t.Kind() == types.DecimalKind:
		return 0 < l.width && l.width <= 16
	default:
		return t.IsIntegral() || l.convert == nil && l.physical != format.Type_FIXED_LEN_BYTE_ARRAY && l.physical != format.Type_BOOLEAN
	}
}

func zeroOf(t types.Type) *vector.Vector {
	zero := vector.New(t, 1)
	clear(zero.Raw())
	return zero
}

func (f *file) bloomProbes(schema types.Schema, predicates []catalog.Predicate, memory *arena) (probes []bloomProbe) {
	for _, p := range predicates {
		if n := f.columns[p.Column]; suitsBloom(p, n, schema[p.Column].Type) {
			hashes := newBuffer[uint64](memory)
			n.leaf.appendHashes(hashes, newKeyMaker(memory).from(n.leaf, p.Values, nil), newBuffer[byte](memory))
			probes = append(probes, bloomProbe{n.leaf, hashes.values(), bloomPatience})
		}
	}
	return probes
}

// bloomOffset returns where a chunk's filter is, or zero.
func bloomOffset(group *format.RowGroup, l *leaf) int64 {
	if column := group.Columns[l.index]; column.MetaData != nil && column.CryptoMetadata == nil {
		return column.MetaData.GetBloomFilterOffset()
	}
	return 0
}

// rulesOut reports whether the row group has a sound filter that lacks all the values.
func (p *bloomProbe) rulesOut(w *window, group *format.RowGroup) (bool, error) {
	start := bloomOffset(group, p.leaf)
	if p.patience == 0 || !w.has(start, bloomBlockSize) {
		return false, nil
	}
	p.patience--
	data, err := w.fetch(start, int(min(maxBloomHeader, w.end-start)))
	if err != nil {
		return false, err
	}
	headerSize, blocks := parseBloomHeader(data)
	if start += int64(headerSize); !w.has(start, int64(blocks*bloomBlockSize)) {
		return false, nil
	}
	for _, hash := range p.hashes {
		data, err := w.fetch(start+int64(blockOf(hash, blocks)*bloomBlockSize), bloomBlockSize)
		if err != nil || blockHas(data, hash) {
			return false, err
		}
	}
	p.patience += bloomPatience
	return true, nil
}

// parseBloomHeader returns no blocks for a filter that is damaged or of another kind.
func parseBloomHeader(data []byte) (size, blocks int) {
	var h format.BloomFilterHeader
	size, err := new(thriftReader).read(&h, data)
	if err != nil || h.NumBytes%bloomBlockSize != 0 || h.Algorithm.BLOCK == nil || h.Hash.XXHASH == nil || h.Compression.UNCOMPRESSED == nil {
		return 0, 0
	}
	return size, int(h.NumBytes / bloomBlockSize)
}

func blockHas(block []byte, hash uint64) bool {
	var wanted bloomBlock
	wanted.add(hash)
	for i, bit := range wanted {
		if binary.LittleEndian.Uint32(block[4*i:])&bit == 0 {
			return false
		}
	}
	return true
}
