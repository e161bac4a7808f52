// Package codec compresses and decompresses Parquet pages.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/internal/simd"
)

// Slack is spare capacity after a page that lets decompressors copy in whole vectors.
const Slack = simd.SnappySlack

var errSize = errors.New("it does not decode to the size that its header states")

// Decompress fills dst from src. It is an error for src to hold more or less than that.
// It may overwrite dst's spare capacity.
func Decompress(codec format.CompressionCodec, dst, src []byte) error {
	decompress, ok := decompressors[codec]
	if !ok {
		return fmt.Errorf("the compression codec %s is not supported", codec)
	}
	if err := decompress(dst, src); err != nil {
		return fmt.Errorf("a %s page is damaged: %w", codec, err)
	}
	return nil
}

var decompressors = map[format.CompressionCodec]func(dst, src []byte) error{
	format.CompressionCodec_SNAPPY:  fromSnappy,
	format.CompressionCodec_ZSTD:    fromZstd,
	format.CompressionCodec_GZIP:    fromGzip,
	format.CompressionCodec_BROTLI:  fromBrotli,
	format.CompressionCodec_LZ4:     fromHadoopLZ4,
	format.CompressionCodec_LZ4_RAW: fromLZ4,
}

// filled returns err, or an error if size is not that of dst.
func filled(dst []byte, size int, err error) error {
	if err == nil && size != len(dst) {
		return errSize
	}
	return err
}

func fromSnappy(dst, src []byte) error {
	if !simd.DecodeSnappy(dst, src) {
		return errSize
	}
	return nil
}

// Decoders that have large tables wait here between pages. None of them runs a goroutine.
var zstdDecoders, gzipReaders, brotliReaders sync.Pool

func fromZstd(dst, src []byte) (err error) {
	decoder, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		if decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	defer zstdDecoders.Put(decoder)
	out, err := decoder.DecodeAll(src, dst[:0])
	if len(out) > 0 && len(dst) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return filled(dst, len(out), err)
}

func fromGzip(dst, src []byte) error   { return fromStream[gzip.Reader](&gzipReaders, dst, src) }
func fromBrotli(dst, src []byte) error { return fromStream[brotli.Reader](&brotliReaders, dst, src) }

type stream[T any] interface {
	*T
	io.Reader
	Reset(io.Reader) error
}

func fromStream[T any, S stream[T]](pool *sync.Pool, dst, src []byte) error {
	r, ok := pool.Get().(S)
	if !ok {
		r = new(T)
	}
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return err
	}
	if _, err := io.ReadFull(r, dst); err != nil {
		return err
	}
	// Reading on to the end also verifies the stream's checksum.
	if extra, err := io.CopyN(io.Discard, r, 1); !errors.Is(err, io.EOF) {
		return filled(dst, len(dst)+int(extra), err)
	}
	pool.Put(r)
	return nil
}

func fromLZ4(dst, src []byte) error {
	size, err := lz4.UncompressBlock(src, dst)
	return filled(dst, size, err)
}

// fromHadoopLZ4 reads blocks that each follow their two sizes. Early versions of the C++ writer
// put one bare block under the same codec, and only trying tells the two apart.
func fromHadoopLZ4(dst, src []byte) error {
	out, in := dst, src
	for len(in) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(in)), int(binary.BigEndian.Uint32(in[4:]))
		if size > len(out) || stored > len(in)-8 || fromLZ4(out[:size], in[8:8+stored]) != nil {
			break
		}
		out, in = out[size:], in[8+stored:]
	}
	if len(out) == 0 && len(in) == 0 {
		return nil
	}
	return fromLZ4(dst, src)
}
