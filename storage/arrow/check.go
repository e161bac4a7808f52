package arrow

import (
	"encoding/binary"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintsql/glint/sql/sqlerr"
)

// The numbers of some kinds of type.
const timestampKind, unionKind, binaryViewKind, stringViewKind = 10, 14, 23, 24

// buffersOfKind is how many buffers an array has, by the number of its kind of type.
var buffersOfKind = [...]int{1: 0, 2, 2, 3, 3, 2, 2, 2, 2, 2, 2, 2, 1, 0, 2, 1, 2, 2, 3, 3, 2, 0, 2, 2, 3, 3}

// shape is how many arrays, buffers and arrays of views a batch has. The library reads that many
// descriptions of them, however many there are.
type shape struct{ nodes, buffers, views int }

// shapes are those that a schema calls for.
type shapes struct {
	record       shape
	dictionaries map[int64]shape
	// allowance keeps the schema no larger than its bytes allow: its tables could refer many times to one.
	allowance int
}

func checkSchema(schema table) (*shapes, error) {
	s := &shapes{dictionaries: map[int64]shape{}, allowance: 16*len(schema.Bytes) + 1<<16}
	return s, s.walk(&s.record, schema, schemaFields, schemaMetadata, 0)
}

func (s *shapes) walk(into *shape, t table, children, metadata, depth int) error {
	if depth > MaxDepth {
		return sqlerr.LimitExceeded.New("its types nest more than %d deep", MaxDepth)
	}
	for at := range t.items(metadata, offsetBytes) {
		s.spend(t.at(at), 0)
		s.spend(t.at(at), 1)
	}
	for at := range t.items(children, offsetBytes) {
		if err := s.addField(into, t.at(at), depth); err != nil {
			return err
		}
	}
	return nil
}

func (s *shapes) addField(into *shape, field table, depth int) error {
	kind := field.kind(fieldKind)
	own := shape{nodes: 1, buffers: buffersOfKind[kind]}
	switch s.spend(field, fieldName); kind {
	case unionKind:
		return sqlerr.UnsupportedDatatype.New("Arrow's union types are not supported")
	case timestampKind:
		s.spend(field.child(fieldType), timestampZone)
	case binaryViewKind, stringViewKind:
		own.views = 1
	}
	err := s.walk(&own, field, fieldChildren, fieldMetadata, depth+1)
	if field.has(fieldDictionary) {
		id := field.child(fieldDictionary).integer(dictionaryID)
		if other, isShared := s.dictionaries[id]; isShared && other != own {
			return errDamaged
		}
		s.dictionaries[id], own = own, shape{nodes: 1, buffers: 2}
	}
	*into = shape{into.nodes + own.nodes, into.buffers + own.buffers, into.views + own.views}
	return err
}

// spend counts a string and the table that holds it.
func (s *shapes) spend(t table, text int) {
	const tableBytes = 64
	_, length := t.vector(text, 1)
	if s.allowance -= tableBytes + length; s.allowance < 0 {
		panic(errDamaged)
	}
}

// check sees that a batch has its shape and claims nothing that its body could not hold. It returns the size of its buffers.
func (s *shapes) check(m message, body []byte) (size int64, err error) {
	const sizelessValues = 1 << 24 // as in a column of the null type
	batch, want := m.child(messageHeader), s.record
	if m.is(ipc.MessageDictionaryBatch) {
		batch, want = batch.child(dictionaryBatch), s.dictionaries[batch.integer(dictionaryID)]
	}
	if size, err = bufferSizes(batch, body); err != nil {
		return 0, err
	}
	var got shape
	most := uint64(8*size + sizelessValues)
	ok := uint64(batch.integer(batchLength)) <= most
	for at := range batch.items(batchNodes, nodeBytes) {
		got.nodes, ok = got.nodes+1, ok && batch.GetUint64(at) <= most
	}
	_, got.buffers = batch.vector(batchBuffers, bufferBytes)
	for at := range batch.items(batchVariadicCounts, countBytes) {
		ok = ok && batch.GetUint64(at) <= uint64(got.buffers)
		got.views, got.buffers = got.views+1, got.buffers-int(batch.GetInt64(at))
	}
	if !ok || got != want {
		return 0, errDamaged
	}
	return size, nil
}

func bufferSizes(batch table, body []byte) (total int64, _ error) {
	const greatestRatio = 1 << 15 // Zstandard's, which passes LZ4's
	for at := range batch.items(batchBuffers, bufferBytes) {
		offset, length := batch.GetInt64(at), batch.GetInt64(at+8)
		buffer := slices.Clip(body)[offset:][:length]
		if batch.has(batchCompression) && length > 0 {
			claimed := int64(binary.LittleEndian.Uint64(buffer))
			if claimed < -1 || claimed > greatestRatio*length {
				return 0, errDamaged
			}
			length = max(length, claimed)
		}
		if total += length; total > MaxMessageBytes {
			return 0, errMessageSize()
		}
	}
	return total, nil
}
