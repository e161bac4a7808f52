package arrow

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/glintsql/glint/sql/sqlerr"
)

// The numbers of fields in Arrow's FlatBuffers tables, whose generated code is internal to the library.
const (
	messageKind, messageHeader, messageBodyLength               = 1, 2, 3
	footerSchema, footerDictionaries, footerBatches             = 1, 2, 3
	schemaFields, schemaMetadata                                = 1, 2
	fieldName, fieldKind, fieldType                             = 0, 2, 3
	fieldDictionary, fieldChildren, fieldMetadata               = 4, 5, 6
	dictionaryID, dictionaryBatch                               = 0, 1
	batchLength, batchNodes, batchBuffers                       = 0, 1, 2
	batchCompression, batchVariadicCounts                       = 3, 4
	timestampZone                                               = 1
	offsetBytes, countBytes, nodeBytes, bufferBytes, blockBytes = 4, 8, 16, 16, 24
)

var errDamaged = errors.New("its metadata is damaged")

// guard turns a panic over damaged bytes, here or in the library, into an error. It is to be deferred.
func guard(err *error) {
	switch recovered := recover().(type) {
	case nil:
	case *sqlerr.Error:
		*err = recovered
	default:
		*err = fmt.Errorf("it is damaged: %v", recovered)
	}
}

// table is a FlatBuffers table. Its methods panic if it points outside its bytes.
type table struct{ flatbuffers.Table }

func rootOf(metadata []byte) table {
	return table{flatbuffers.Table{Bytes: slices.Clip(metadata), Pos: flatbuffers.GetUOffsetT(metadata)}}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t table) has(field int) bool      { return t.Offset(slot(field)) != 0 }
func (t table) integer(field int) int64 { return t.GetInt64Slot(slot(field), 0) }
func (t table) kind(field int) byte     { return t.GetByteSlot(slot(field), 0) }

func (t table) at(offset flatbuffers.UOffsetT) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(offset)}}
}

func (t table) child(field int) table {
	if !t.has(field) {
		panic(errDamaged)
	}
	return t.at(t.Pos + flatbuffers.UOffsetT(t.Offset(slot(field))))
}

// items yields the position of each item in a vector, once it is known that all are within the bytes.
func (t table) items(field, width int) iter.Seq[flatbuffers.UOffsetT] {
	start, count := t.vector(field, width)
	return func(yield func(flatbuffers.UOffsetT) bool) {
		for i := range count {
			if !yield(start + flatbuffers.UOffsetT(i*width)) {
				return
			}
		}
	}
}

func (t table) vector(field, width int) (start flatbuffers.UOffsetT, count int) {
	if offset := flatbuffers.UOffsetT(t.Offset(slot(field))); offset != 0 {
		start, count = t.Vector(offset), t.VectorLen(offset)
	}
	if int(start)+count*width > len(t.Bytes) {
		panic(errDamaged)
	}
	return start, count
}

func errMessageSize() error {
	return sqlerr.LimitExceeded.New("a record batch is larger than %d GiB, or metadata than %d MiB", MaxMessageBytes>>30, maxMetadataBytes>>20)
}

// schemaMessage wraps the schema of a file's footer as the message that starts a stream.
func schemaMessage(footer table) []byte {
	b := flatbuffers.NewBuilder(len(footer.Bytes) + 64)
	start := b.CreateByteVector(footer.Bytes) - offsetBytes // offsets count back from the end
	b.StartObject(messageHeader + 1)
	b.PrependUOffsetTSlot(messageHeader, start-footer.child(footerSchema).Pos, 0)
	b.PrependByteSlot(messageKind, byte(ipc.MessageSchema), 0)
	b.Finish(b.EndObject())
	return b.FinishedBytes()
}
