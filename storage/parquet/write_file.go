package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// createdBy has the form "name version number", without which parquet-java distrusts statistics.
const createdBy = "glint version 1"

// fileWriter is an [Encoder].
type fileWriter struct {
	*blueprint
	memory arena
	work   *workspace
	out    *bufio.Writer
	offset int64
	// err is the first failure, after which nothing is written.
	err error

	shredders []*shredder    // by column
	chunks    []*chunkWriter // by leaf
	slice     vector.Vector
	filter    buffer[bloomBlock]

	pending int // rows of the open row group
	written footer
	// indexes has the page indexes, which go together at the end. Until then their offsets count from its start.
	indexes buffer[byte]
}

func newFileWriter(b *blueprint, w io.Writer, a vector.Allocator) *fileWriter {
	f := &fileWriter{blueprint: b, memory: arena{allocator: a}, out: bufio.NewWriterSize(w, 32<<10)}
	f.work, f.filter, f.indexes = newWorkspace(&f.memory), newBuffer[bloomBlock](&f.memory), newBuffer[byte](&f.memory)
	f.written = footer{root: b.root, writer: createdBy, stats: make([]leafStats, len(b.paths))}
	b.root.eachLeaf(func(n *node) { f.chunks = append(f.chunks, newChunkWriter(n, b, f.work, &f.memory)) })
	for _, column := range b.root.children {
		f.shredders = append(f.shredders, newShredder(column, f.chunks, &f.memory))
	}
	f.put([]byte(magic))
	return f
}

// Write implements [files.Encoder].
func (f *fileWriter) Write(batch *vector.Batch) error {
	// The error stays if the allocator's refusal unwinds this call, so that Close only frees memory.
	if f.err == nil {
		f.err = errUnfinished
		f.err = f.write(batch)
	}
	return f.err
}

var (
	errUnfinished = sqlerr.Internal.New("a Parquet file was used after a write to it was cut short")
	errClosed     = sqlerr.Internal.New("a Parquet file was used after it was closed")
)

func (f *fileWriter) write(batch *vector.Batch) error {
	for from := 0; from < batch.Rows; {
		rows := f.nextRows(batch, from)
		for i, column := range batch.Columns {
			if rows < batch.Rows {
				f.slice.Slice(column, from, from+rows)
				column = &f.slice
			}
			if err := f.shredders[i].shred(column, shreds{rows: rows, entries: rows, values: rows}); err != nil {
				return err
			}
		}
		from, f.pending = from+rows, f.pending+rows
		if err := f.cut(); err != nil {
			return err
		}
	}
	return nil
}

// nextRows returns how many rows, starting at from, go into the open pages in one step.
func (f *fileWriter) nextRows(batch *vector.Batch, from int) int {
	rows := min(batch.Rows-from, f.pageRows-f.pending%f.pageRows, f.groupRows-f.pending)
	for _, column := range batch.Columns {
		for rows > 1 && weigh(column, from, from+rows, f.pageBytes) > f.pageBytes {
			rows /= 2
		}
	}
	return rows
}

// cut ends the pages or the row group if they are full.
func (f *fileWriter) cut() error {
	size := 0
	for _, c := range f.chunks {
		if f.pending%f.pageRows == 0 {
			if err := c.endPage(); err != nil {
				return err
			}
		}
		size += c.size()
	}
	if f.pending == f.groupRows || size >= f.groupBytes {
		return f.endGroup()
	}
	return nil
}

// put leaves its error for Flush to report.
func (f *fileWriter) put(data []byte) {
	_, _ = f.out.Write(data)
	f.offset += int64(len(data))
}

func (f *fileWriter) endGroup() error {
	group := &format.RowGroup{NumRows: int64(f.pending), FileOffset: new(f.offset)}
	for _, c := range f.chunks {
		meta, err := c.finish(f.offset)
		if err != nil {
			return err
		}
		f.put(c.dictionaryPage.values())
		f.put(c.data.values())
		column := &format.ColumnChunk{MetaData: meta}
		if err := f.keepIndex(c, column); err != nil {
			return err
		}
		group.Columns, group.TotalByteSize = append(group.Columns, column), group.TotalByteSize+meta.TotalUncompressedSize
	}
	group.TotalCompressedSize = new(f.offset - *group.FileOffset)
	for i, c := range f.chunks {
		if err := f.putBloomFilter(c, group.Columns[i].MetaData); err != nil {
			return err
		}
		c.reset()
	}
	f.written.groups, f.written.rows, f.pending = append(f.written.groups, group), f.written.rows+group.NumRows, 0
	_, err := f.out.Write(nil)
	return err
}

func (f *fileWriter) keepIndex(c *chunkWriter, column *format.ColumnChunk) (err error) {
	keep := func(s thrift.TStruct) (*int64, *int32, error) {
		data, err := f.work.thrift.encode(s)
		offset := int64(len(f.indexes.values()))
		f.indexes.append(data)
		return &offset, new(int32(len(data))), err
	}
	bounds, places := c.pageIndex(column.MetaData.DataPageOffset)
	if bounds != nil {
		if column.ColumnIndexOffset, column.ColumnIndexLength, err = keep(bounds); err != nil {
			return err
		}
	}
	column.OffsetIndexOffset, column.OffsetIndexLength, err = keep(places)
	return err
}

func (f *fileWriter) putBloomFilter(c *chunkWriter, meta *format.ColumnMetaData) error {
	hashes := c.hashes.values()
	if len(hashes) == 0 {
		return nil
	}
	blocks := f.filter.fresh(bloomBlocks(cmp.Or(c.settings.bloomValues, len(hashes)), c.settings.bloomError, f.bloomBytes))
	clear(blocks)
	for _, hash := range hashes {
		blocks[blockOf(hash, len(blocks))].add(hash)
	}
	header, err := f.work.thrift.encode(bloomHeader(len(blocks)))
	meta.BloomFilterOffset = new(f.offset)
	f.put(header)
	f.put(f.filter.bytes.Raw())
	return err
}

// Close implements [files.Encoder].
func (f *fileWriter) Close() error {
	defer f.memory.release()
	err := f.err
	if f.err = errClosed; err != nil {
		return err
	}
	if f.pending > 0 {
		if err := f.endGroup(); err != nil {
			return err
		}
	}
	return f.putFooter()
}

func (f *fileWriter) putFooter() error {
	for _, group := range f.written.groups {
		for _, column := range group.Columns {
			if *column.OffsetIndexOffset += f.offset; column.ColumnIndexOffset != nil {
				*column.ColumnIndexOffset += f.offset
			}
		}
	}
	f.put(f.indexes.values())
	data, err := f.work.thrift.encode(&format.FileMetaData{
		Version: 1, Schema: f.elements, NumRows: f.written.rows, RowGroups: f.written.groups, KeyValueMetadata: f.notes, CreatedBy: new(createdBy),
		ColumnOrders: slices.Repeat([]*format.ColumnOrder{{TYPE_ORDER: &format.TypeDefinedOrder{}}}, len(f.chunks)),
	})
	switch {
	case err != nil:
		return err
	case len(data) > maxFooterSize:
		return sqlerr.LimitExceeded.New("the footer of a Parquet file would be over the limit of %d MiB; write larger row groups or more files", maxFooterSize>>20)
	}
	f.put(data)
	f.put(append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), magic...))
	return f.out.Flush()
}

// RowCount implements [catalog.Measured].
func (f *fileWriter) RowCount() int64 { return f.written.rows }

// ColumnStats implements [catalog.Measured].
func (f *fileWriter) ColumnStats(column int) catalog.ColumnStats {
	stats := unknownStats
	if n := f.root.children[column]; n.leaf != nil {
		stats = widenStats(f.written.leafStats(n).whole.ColumnStats, n.typ, f.schema[column].Type)
	}
	stats.Nulls, stats.Distinct = f.shredders[column].nulls, catalog.Unknown
	return stats
}
