package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/storage/parquet/internal/codec"
)

const (
	// readAhead is added to every read, so that the next header, or several small pages, come with it.
	readAhead = 16 << 10
	// Page headers are short unless they carry long strings as statistics.
	usualHeaderSize, maxHeaderSize = 256, 16 << 20
	// plausibleRatio is how far a page may expand without the footer's word for it.
	plausibleRatio = 32
)

var errPageHeader = errors.New("a page header is damaged")

// storedPage is a page that has been found, but maybe not read.
type storedPage struct {
	format.PageHeader
	body int64 // the offset of what follows the header
}

// chunk steps through the pages of one column in one row group. It reads a page's body only on demand.
type chunk struct {
	window
	meta     *format.ColumnMetaData
	page     storedPage // the current one
	thrift   thriftReader
	expanded buffer[byte]
}

func newChunk(memory *arena) *chunk {
	return &chunk{window: newWindow(readAhead, memory), expanded: newBuffer[byte](memory)}
}

// open moves to before the first page of a leaf in a row group.
func (c *chunk) open(file io.ReaderAt, f *footer, group int, l *leaf) error {
	column := f.groups[group].Columns[l.index]
	meta := column.MetaData
	switch {
	case column.CryptoMetadata != nil:
		return errors.New("encrypted columns are not supported")
	case column.GetFilePath() != "":
		return errors.New("columns that are kept in another file are not supported")
	case meta == nil || meta.Type != l.physical:
		return errors.New("the footer is damaged: a row group does not fit the schema")
	}
	start := meta.DataPageOffset
	if dictionary := meta.GetDictionaryPageOffset(); dictionary > 0 && dictionary < start {
		start = dictionary
	}
	if start < int64(len(magic)) || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > f.dataEnd-start {
		return errors.New("the footer places it outside the file")
	}
	c.meta, c.page = meta, storedPage{body: start}
	c.aim(file, start+meta.TotalCompressedSize)
	return nil
}

// nextPage reads the next page's header.
func (c *chunk) nextPage() error {
	offset := c.page.body + int64(c.page.CompressedPageSize)
	if offset == c.end {
		return errors.New("its pages end before its rows do")
	}
	for limit := int64(usualHeaderSize); ; limit *= 16 {
		data, err := c.fetch(offset, int(min(limit, c.end-offset)))
		if err != nil {
			return err
		}
		var header format.PageHeader
		size, err := c.thrift.read(&header, data)
		if err == nil {
			return c.accept(header, offset+int64(size))
		}
		if limit >= min(maxHeaderSize, c.end-offset) {
			return fmt.Errorf("%w: %w", errPageHeader, err)
		}
	}
}

func (c *chunk) accept(header format.PageHeader, body int64) error {
	stored, size := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
	if stored < 0 || stored > c.end-body || size < 0 || size > max(c.meta.TotalUncompressedSize, plausibleRatio*stored) {
		return errPageHeader
	}
	c.page = storedPage{header, body}
	return nil
}

// readPage returns a page's body, verified and decompressed. Its first plain bytes were
// never compressed, and come back apart as head. Both are valid until the next call of any method.
func (c *chunk) readPage(page *storedPage, plain int, compressed bool) (head, rest []byte, err error) {
	stored, err := c.fetch(page.body, int(page.CompressedPageSize))
	if err != nil {
		return nil, nil, err
	}
	if page.Crc != nil && crc32.ChecksumIEEE(stored) != uint32(*page.Crc) {
		return nil, nil, errors.New("a page does not match its checksum")
	}
	size := int(page.UncompressedPageSize) - plain
	if plain > len(stored) || size < 0 {
		return nil, nil, errPageHeader
	}
	head, stored = stored[:plain], stored[plain:]
	switch {
	case size == 0:
		return head, nil, nil
	case !compressed || c.meta.Codec == format.CompressionCodec_UNCOMPRESSED:
		return head, stored, nil
	}
	rest = c.expanded.fresh(size + codec.Slack)[: size : size+codec.Slack]
	return head, rest, codec.Decompress(c.meta.Codec, rest, stored)
}
