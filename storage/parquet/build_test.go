package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"io/fs"
	"testing"
	"testing/fstest"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/storage/files"
)

// The helpers in this file make files that no sound writer would, or that none at hand does.

// memoryFile is a file system of one file. It counts the bytes that are read.
type memoryFile struct {
	files.Local
	data     []byte
	modified time.Time
	read     int
}

func (m *memoryFile) Open(context.Context, string) (files.Handle, error) { return m, nil }
func (m *memoryFile) Close() error                                       { return nil }

func (m *memoryFile) Stat(context.Context, string) (fs.FileInfo, error) {
	return fstest.MapFS{"file": {Data: m.data, ModTime: m.modified}}.Stat("file")
}

func (m *memoryFile) ReadAt(buf []byte, offset int64) (int, error) {
	m.read += len(buf)
	return bytes.NewReader(m.data).ReadAt(buf, offset)
}

func (m *memoryFile) list() []files.File {
	return []files.File{{Path: "made.parquet", Size: int64(len(m.data)), ModTime: m.modified, System: m}}
}

func openBytes(tb testing.TB, data []byte, schema types.Schema) (*Table, error) {
	tb.Helper()
	return Open(tb.Context(), (&memoryFile{data: data}).list(), nil, schema, nil)
}

func encodeThrift(tb testing.TB, s thrift.TStruct) []byte {
	tb.Helper()
	buf := thrift.NewTMemoryBuffer()
	if err := s.Write(tb.Context(), thrift.NewTCompactProtocolConf(buf, nil)); err != nil {
		tb.Fatal(err)
	}
	return buf.Bytes()
}

// draft is a file of one uncompressed column, named v, in one row group.
type draft struct {
	column format.SchemaElement
	pages  []draftPage
	stats  *format.Statistics
	notes  map[string]string
	edit   func(*format.FileMetaData)
}

type draftPage struct {
	values     int
	encoding   format.Encoding
	dictionary bool
	body       []byte
	checksum   *int32
}

func required(physical format.Type) format.SchemaElement {
	return format.SchemaElement{Type: &physical}
}

func optional(physical format.Type) format.SchemaElement {
	return format.SchemaElement{Type: &physical, RepetitionType: new(format.FieldRepetitionType_OPTIONAL)}
}

func converted(physical format.Type, to format.ConvertedType) format.SchemaElement {
	return format.SchemaElement{Type: &physical, ConvertedType: &to}
}

func littleEndian[T int32 | int64 | uint16 | float64](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // it fails only for types of no fixed size
	return data
}

func plainPage[T int32 | int64 | uint16 | float64](values ...T) []draftPage {
	return []draftPage{{values: len(values), body: littleEndian(values...)}}
}

func (d draft) bytes(tb testing.TB) []byte {
	tb.Helper()
	data := []byte(magic)
	chunk := &format.ColumnMetaData{Type: *d.column.Type, DataPageOffset: int64(len(data)), Statistics: d.stats}
	for _, p := range d.pages {
		header := format.PageHeader{UncompressedPageSize: int32(len(p.body)), CompressedPageSize: int32(len(p.body)), Crc: p.checksum}
		if p.dictionary {
			header.Type, header.DictionaryPageHeader = format.PageType_DICTIONARY_PAGE, &format.DictionaryPageHeader{NumValues: int32(p.values)}
		} else {
			header.DataPageHeader = &format.DataPageHeader{NumValues: int32(p.values), Encoding: p.encoding, DefinitionLevelEncoding: format.Encoding_RLE}
			chunk.NumValues += int64(p.values)
		}
		data = append(append(data, encodeThrift(tb, &header)...), p.body...)
		chunk.Encodings = append(chunk.Encodings, p.encoding)
		chunk.EncodingStats = append(chunk.EncodingStats, &format.PageEncodingStats{PageType: header.Type, Encoding: p.encoding, Count: 1})
	}
	chunk.TotalCompressedSize = int64(len(data) - len(magic))
	chunk.TotalUncompressedSize, d.column.Name = chunk.TotalCompressedSize, "v"
	meta := format.FileMetaData{
		Schema:    []*format.SchemaElement{{NumChildren: new(int32(1))}, &d.column},
		RowGroups: []*format.RowGroup{{NumRows: chunk.NumValues, Columns: []*format.ColumnChunk{{MetaData: chunk}}}},
	}
	for key, value := range d.notes {
		meta.KeyValueMetadata = append(meta.KeyValueMetadata, &format.KeyValue{Key: "org.apache.spark." + key, Value: &value})
	}
	if d.edit != nil {
		d.edit(&meta)
	}
	footer := encodeThrift(tb, &meta)
	return append(binary.LittleEndian.AppendUint32(append(data, footer...), uint32(len(footer))), magic...)
}

func (d draft) open(tb testing.TB, schema ...types.Field) *Table {
	tb.Helper()
	table, err := openBytes(tb, d.bytes(tb), schema)
	if err != nil {
		tb.Fatal(err)
	}
	return table
}
