package avro

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// decompressor undoes the codec of one file's blocks.
type decompressor struct {
	allocator vector.Allocator
	block     []byte
	deflate   io.Reader
	zstd      *zstd.Decoder
	xz        *xz.Reader
}

// decompress returns a block that is valid until the next call.
func (d *decompressor) decompress(codec string, stored []byte) ([]byte, error) {
	switch codec {
	case "null":
		return stored, nil
	case "snappy":
		return d.unsnap(stored)
	}
	stream, err := d.stream(codec, bytes.NewReader(stored))
	size := 0
	for err == nil {
		if size > MaxBlockBytes {
			return nil, errBlockSize()
		}
		if size == len(d.block) {
			d.block = vector.Grow(d.allocator, d.block, min(max(2*size, 64<<10), MaxBlockBytes+1))
		}
		var n int
		n, err = stream.Read(d.block[size:])
		size += n
	}
	if err != io.EOF { //nolint:errorlint // readers return EOF itself
		return nil, err
	}
	return d.block[:size], nil
}

func errBlockSize() error {
	return sqlerr.LimitExceeded.New("a block is larger than %d MiB", MaxBlockBytes>>20)
}

func (d *decompressor) stream(codec string, stored io.Reader) (_ io.Reader, err error) {
	switch {
	case codec == "bzip2":
		return bzip2.NewReader(stored), nil
	case codec == "deflate" && d.deflate == nil:
		d.deflate = flate.NewReader(stored)
		return d.deflate, nil
	case codec == "deflate":
		return d.deflate, d.deflate.(flate.Resetter).Reset(stored, nil)
	case codec == "zstandard" && d.zstd == nil:
		d.zstd, err = zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxBlockBytes/2))
		return d.zstd, err
	case codec == "zstandard":
		return d.zstd, d.zstd.Reset(stored)
	case codec == "xz" && d.xz == nil:
		d.xz, err = xz.NewReader(stored, xz.DefaultDictMax)
		return d.xz, err
	case codec == "xz":
		return d.xz, d.xz.Reset(stored)
	}
	return nil, sqlerr.CodecNotAvailable.New("the codec %q is not available", codec)
}

// unsnap reads a Snappy block and the checksum that follows it.
func (d *decompressor) unsnap(stored []byte) ([]byte, error) {
	const greatestRatio = 22 // a copy of 64 bytes takes three
	end := max(len(stored)-crc32.Size, 0)
	size, err := snappy.DecodedLen(stored[:end])
	if err != nil || size > greatestRatio*end {
		return nil, snappy.ErrCorrupt
	}
	if size > MaxBlockBytes {
		return nil, errBlockSize()
	}
	d.block = vector.Grow(d.allocator, d.block, size)
	block, err := snappy.Decode(d.block, stored[:end])
	if err == nil && crc32.ChecksumIEEE(block) != binary.BigEndian.Uint32(stored[end:]) {
		err = errors.New("a block does not match its checksum")
	}
	return block, err
}

func (d *decompressor) close() {
	if d.zstd != nil {
		d.zstd.Close()
	}
	vector.Free(d.allocator, d.block)
}

// compressor returns a block as it is stored, in dst if that has room.
type compressor func(dst, block []byte) []byte

// compressors are keyed by the codec's name in a file's header.
var compressors = map[string]func() compressor{
	"null": func() compressor { return func(dst, block []byte) []byte { return append(dst[:0], block...) } },
	"snappy": func() compressor {
		return func(dst, block []byte) []byte {
			return binary.BigEndian.AppendUint32(snappy.Encode(dst[:cap(dst)], block), crc32.ChecksumIEEE(block))
		}
	},
	"deflate": func() compressor {
		w, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a bad level fails, and so nothing below can
		return func(dst, block []byte) []byte {
			out := bytes.NewBuffer(dst[:0])
			w.Reset(out)
			_, _ = w.Write(block)
			_ = w.Close()
			return out.Bytes()
		}
	},
	"zstandard": func() compressor {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)) // only a bad option fails
		return func(dst, block []byte) []byte { return w.EncodeAll(block, dst[:0]) }
	},
}
