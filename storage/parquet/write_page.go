package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/parquet/internal/codec"
	"github.com/glintsql/glint/storage/parquet/internal/encoding"
)

// workspace is the scratch memory that the leaves of a file share. Nothing in it outlasts a call.
type workspace struct {
	keys             keyMaker
	positions        buffer[int32]
	marks            buffer[bool]
	body, compressed buffer[byte]
	thrift           thriftWriter
}

func newWorkspace(memory *arena) *workspace {
	return &workspace{
		keys: newKeyMaker(memory), positions: newBuffer[int32](memory), marks: newBuffer[bool](memory),
		body: newBuffer[byte](memory), compressed: newBuffer[byte](memory),
	}
}

// appendPage adds a page with the body to dst, compressed and with a checksum. It returns the
// bytes that the page would take uncompressed.
func (w *workspace) appendPage(dst buffer[byte], header format.PageHeader, body []byte, c codec.Codec) (size int, err error) {
	if codec.Room(len(body)) > math.MaxInt32 {
		return 0, sqlerr.LimitExceeded.New("a value of %d bytes is too large for a Parquet page", len(body))
	}
	stored, err := c.Compress(w.compressed.fresh(codec.Room(len(body))), body)
	if err != nil {
		return 0, err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(body)), int32(len(stored))
	header.Crc = new(int32(crc32.ChecksumIEEE(stored)))
	head, err := w.thrift.encode(&header)
	dst.append(head)
	dst.append(stored)
	return len(head) + len(body), err
}

// levelWriter gathers the repetition or definition levels of a page.
type levelWriter struct {
	highest int32
	// The levels are implied as long as each one is the highest, and levels is empty until then.
	implied int
	levels  buffer[int32]
}

// add takes n levels, or n of the highest if levels is nil.
func (l *levelWriter) add(levels []int32, n int) {
	if levels == nil && len(l.levels.values()) == 0 {
		l.implied += n
		return
	}
	added := l.levels.extend(l.implied + n)
	fill(added[:len(added)-len(levels)], l.highest)
	added, l.implied = added[len(added)-len(levels):], 0
	for i, level := range levels {
		added[i] = min(level, l.highest)
	}
}

// flush adds the levels to dst as a version 1 page has them, and forgets them.
func (l *levelWriter) flush(dst buffer[byte]) {
	levels, implied := l.levels.values(), l.implied
	if l.implied = 0; l.highest == 0 {
		return
	}
	start, width := len(dst.values()), bits.Len32(uint32(l.highest))
	out := dst.extend(4 + encoding.MaxHybridSize(len(levels), width))[:4]
	if len(levels) == 0 {
		out = encoding.AppendRun(out, l.highest, implied, width)
	} else {
		out = encoding.AppendHybrid(out, levels, width)
	}
	binary.LittleEndian.PutUint32(out, uint32(len(out)-4))
	dst.resize(start + len(out))
	l.levels.fresh(0)
}

// appendCodes adds the values of a dictionary-encoded page to dst.
func appendCodes(dst buffer[byte], codes []int32, width int) {
	start := len(dst.values())
	out := dst.extend(1 + encoding.MaxHybridSize(len(codes), width))[:1]
	out[0] = byte(width)
	dst.resize(start + len(encoding.AppendHybrid(out, codes, width)))
}

// appendDeltas adds a leaf's plain integers to dst as differences, and reports whether that pays. If not, dst is as it was.
// Such pages are smaller than compressed plain ones, and several times as quick to read.
func (w *workspace) appendDeltas(dst buffer[byte], l *leaf, plain []byte) bool {
	var integers vector.Vector
	integers.Borrow(l.stored, plain)
	start, values := len(dst.values()), w.keys.from(l, &integers, nil).numbers
	out, worthwhile := encoding.AppendDelta(dst.extend(encoding.MaxDeltaSize(len(values)))[:0], values)
	if !worthwhile {
		out = nil
	}
	dst.resize(start + len(out))
	return worthwhile
}
