package arrow

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/arrowconv"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/typedfile"
)

const (
	fileMagic = "ARROW1"
	// continuation precedes the length of a message, except in files from before Arrow 0.15.
	continuation = math.MaxUint32
)

// layout is where a file's messages are.
type layout struct {
	size         int64
	shapes       *shapes
	schema       []byte  // the metadata of its message
	dictionaries []int64 // the offsets of those that all record batches need
	// messages are the offsets of the record batches, and of any dictionaries that a stream has among them.
	messages []int64
	isSerial bool // there are such dictionaries
}

// source is an open file.
type source struct {
	files.Handle
	size int64
}

// read returns some metadata.
func (s source) read(offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > s.size-offset {
		return nil, io.ErrUnexpectedEOF
	}
	if length > maxMetadataBytes {
		return nil, errMessageSize()
	}
	b := make([]byte, length)
	return b, s.fill(b, offset)
}

func (s source) fill(b []byte, offset int64) error {
	if n, err := s.ReadAt(b, offset); n < len(b) {
		return err
	}
	return nil
}

// message is a message without its body. At the end of a stream, it has no bytes.
type message struct {
	table
	body, end int64 // offsets in the file
}

func (m message) is(kind ipc.MessageType) bool {
	return m.Bytes != nil && m.kind(messageKind) == byte(kind)
}

func (s source) message(offset int64) (m message, err error) {
	word, err := s.read(offset, 4)
	if err == nil && binary.LittleEndian.Uint32(word) == continuation {
		offset += 4
		word, err = s.read(offset, 4)
	}
	if err != nil || binary.LittleEndian.Uint32(word) == 0 {
		return message{end: offset + 4}, err
	}
	metadata, err := s.read(offset+4, int64(binary.LittleEndian.Uint32(word)))
	if err != nil {
		return m, err
	}
	m.table, m.body = rootOf(metadata), offset+4+int64(len(metadata))
	switch length := m.integer(messageBodyLength); {
	case length < 0 || length > s.size-m.body:
		return m, io.ErrUnexpectedEOF
	case length > MaxMessageBytes:
		return m, errMessageSize()
	default:
		m.end = m.body + length
		return m, nil
	}
}

func describe(f files.File, handle files.Handle) (_ *typedfile.File, err error) {
	defer guard(&err)
	l, s := &layout{size: f.Size}, source{handle, f.Size}
	start, err := s.read(0, int64(len(fileMagic)))
	if err == nil && string(start) == fileMagic {
		err = l.readFooter(s)
	} else if err == nil {
		err = l.readStream(s)
	}
	if err == nil {
		l.shapes, err = checkSchema(rootOf(l.schema).child(messageHeader))
	}
	if err != nil {
		return nil, err
	}
	records, err := ipc.NewReaderFromMessageReader(&messageReader{schema: l.schema})
	if err != nil {
		return nil, err
	}
	found := &typedfile.File{File: f, Splits: l.splits(f), NewDecoder: l.newDecoder}
	if found.Schema, err = arrowconv.Columns(records.Schema().Fields()); err != nil || len(l.messages) == 0 {
		return found, err
	}
	first, err := s.message(l.messages[0])
	if err == nil && first.is(ipc.MessageRecordBatch) {
		found.Rows = min(max(first.child(messageHeader).integer(batchLength), 0), math.MaxInt32) * int64(len(l.messages))
	}
	return found, err
}

func (l *layout) readFooter(s source) error {
	end := s.size - int64(4+len(fileMagic))
	tail, err := s.read(end, s.size-end)
	if err != nil || string(tail[4:]) != fileMagic {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	metadata, err := s.read(end-length, length)
	if err != nil {
		return err
	}
	footer := rootOf(metadata)
	for at := range footer.items(footerDictionaries, blockBytes) {
		l.dictionaries = append(l.dictionaries, footer.GetInt64(at))
	}
	for at := range footer.items(footerBatches, blockBytes) {
		l.messages = append(l.messages, footer.GetInt64(at))
	}
	l.schema = schemaMessage(footer)
	return nil
}

// readStream requires the mark that ends a stream, because nothing else shows that it is whole.
func (l *layout) readStream(s source) error {
	m, err := s.message(0)
	if err != nil || !m.is(ipc.MessageSchema) {
		return errors.New("it is not an Arrow IPC file or stream, or is cut short")
	}
	for l.schema = m.Bytes; ; {
		offset := m.end
		switch m, err = s.message(offset); {
		case err != nil:
			return err
		case m.Bytes == nil && m.end < s.size:
			return errors.New("more follows the end of its stream")
		case m.Bytes == nil:
			return nil
		case m.is(ipc.MessageDictionaryBatch) && l.messages == nil:
			l.dictionaries = append(l.dictionaries, offset)
		default:
			l.messages, l.isSerial = append(l.messages, offset), l.isSerial || !m.is(ipc.MessageRecordBatch)
		}
	}
}

// splits returns runs of messages: the offset and length of each count those.
func (l *layout) splits(f files.File) (splits []catalog.Split) {
	size := files.SplitBytes(f.Size)
	for i, offset := range l.messages {
		if last := len(splits) - 1; last >= 0 && (l.isSerial || offset-l.messages[splits[last].Offset] < size) {
			splits[last].Length++
		} else {
			splits = append(splits, catalog.Split{Path: f.Path, Index: len(splits), Offset: int64(i), Length: 1})
		}
	}
	return splits
}
