package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	format "github.com/xitongsys/parquet-go/parquet"
)

func TestPagesMustHaveTheirStatedSize(t *testing.T) {
	half := bytes.Repeat([]byte("a page of text. "), 100)
	page := bytes.Repeat(half, 2)
	stream := func(data []byte, writer func(io.Writer) io.WriteCloser) []byte {
		var buf bytes.Buffer
		w := writer(&buf)
		if _, err := w.Write(data); errors.Join(err, w.Close()) != nil {
			t.Fatal("cannot compress")
		}
		return buf.Bytes()
	}
	block := func(data []byte) []byte {
		out := make([]byte, lz4.CompressBlockBound(len(data)))
		size, err := lz4.CompressBlock(data, out, nil)
		if err != nil {
			t.Fatal(err)
		}
		return out[:size]
	}
	framed := append(binary.BigEndian.AppendUint64(nil, uint64(len(half))<<32|uint64(len(block(half)))), block(half)...)
	for _, c := range []struct {
		codec  format.CompressionCodec
		stored []byte
	}{
		{format.CompressionCodec_SNAPPY, s2.EncodeSnappy(nil, page)},
		{format.CompressionCodec_ZSTD, zstd.EncodeTo(nil, page)},
		{format.CompressionCodec_GZIP, bytes.Repeat(stream(half, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }), 2)},
		{format.CompressionCodec_BROTLI, stream(page, func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) })},
		{format.CompressionCodec_LZ4_RAW, block(page)},
		{format.CompressionCodec_LZ4, block(page)},
		{format.CompressionCodec_LZ4, bytes.Repeat(framed, 2)},
	} {
		for _, size := range []int{len(page) - 1, len(page), len(page) + 1} {
			got := make([]byte, size, size+Slack)
			if err := Decompress(c.codec, got, c.stored); (err == nil) != (size == len(page)) || err == nil && !bytes.Equal(got, page) {
				t.Errorf("%s into %d bytes of %d: %v", c.codec, size, len(page), err)
			}
		}
		if Decompress(c.codec, make([]byte, len(page)), c.stored[:len(c.stored)/2-1]) == nil {
			t.Errorf("%s took half a page", c.codec)
		}
	}
}
