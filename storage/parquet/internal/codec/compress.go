package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	format "github.com/xitongsys/parquet-go/parquet"
)

// Codec is a way to compress pages.
type Codec struct {
	ID format.CompressionCodec
	// Suffix goes before ".parquet" in the names of files, as in Spark.
	Suffix string
	// Compress returns src compressed. It may use dst, which has Room(len(src)) bytes.
	Compress func(dst, src []byte) ([]byte, error)
}

// ByName has the codecs under the names that Spark gives them.
var ByName = map[string]Codec{
	"none":         uncompressed,
	"uncompressed": uncompressed,
	"snappy":       {format.CompressionCodec_SNAPPY, ".snappy", toSnappy},
	"zstd":         {format.CompressionCodec_ZSTD, ".zstd", toZstd},
	"gzip":         {format.CompressionCodec_GZIP, ".gz", toGzip},
	"brotli":       {format.CompressionCodec_BROTLI, ".br", toBrotli},
	"lz4_raw":      {format.CompressionCodec_LZ4_RAW, ".lz4raw", toLZ4},
	"lz4":          {format.CompressionCodec_LZ4, ".lz4hadoop", toHadoopLZ4},
}

var uncompressed = Codec{Compress: func(_, src []byte) ([]byte, error) { return src, nil }}

// Room is enough space for any codec's output for size bytes.
func Room(size int) int { return size + size/6 + 64 }

func toSnappy(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

// Encoders wait here between pages. None of them runs a goroutine.
var zstdEncoders, gzipWriters, brotliWriters sync.Pool

func toZstd(dst, src []byte) (out []byte, err error) {
	encoder, ok := zstdEncoders.Get().(*zstd.Encoder)
	if !ok {
		encoder, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
		if err != nil {
			return nil, err
		}
	}
	defer zstdEncoders.Put(encoder)
	return encoder.EncodeAll(src, dst[:0]), nil
}

func toGzip(dst, src []byte) ([]byte, error) {
	return toStream(&gzipWriters, gzip.NewWriter, dst, src)
}

func toBrotli(dst, src []byte) ([]byte, error) {
	const level = 4 // the higher ones take several times as long and gain little on pages
	return toStream(&brotliWriters, func(w io.Writer) *brotli.Writer { return brotli.NewWriterLevel(w, level) }, dst, src)
}

type streamWriter interface {
	io.WriteCloser
	Reset(io.Writer)
}

func toStream[W streamWriter](pool *sync.Pool, create func(io.Writer) W, dst, src []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst[:0])
	w, ok := pool.Get().(W)
	if !ok {
		w = create(out)
	}
	defer pool.Put(w)
	w.Reset(out)
	_, err := w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func toLZ4(dst, src []byte) ([]byte, error) {
	size, err := lz4.CompressBlock(src, dst, nil)
	return dst[:size], err
}

// toHadoopLZ4 writes blocks that fit the buffer that Hadoop's reader has by default.
func toHadoopLZ4(dst, src []byte) ([]byte, error) {
	const blockSize = 128 << 10
	at := 0
	for len(src) > 0 {
		size := min(len(src), blockSize)
		block, err := toLZ4(dst[at+8:], src[:size])
		if err != nil {
			return nil, err
		}
		binary.BigEndian.PutUint32(dst[at:], uint32(size))
		binary.BigEndian.PutUint32(dst[at+4:], uint32(len(block)))
		at, src = at+8+len(block), src[size:]
	}
	return dst[:at], nil
}
