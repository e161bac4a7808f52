package arrow

import (
	"cmp"
	"errors"
	"io"
	"runtime/debug"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/internal/arrowconv"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
	"github.com/glintsql/glint/storage/files"
	"github.com/glintsql/glint/storage/internal/typedfile"
)

// allocator counts the library's buffers against the engine's budget.
type allocator struct {
	budget vector.Allocator
	// refusal is the budget's panic, whose class the library would lose.
	refusal error
	// checked is the size of all the buffers so far, and so bounds a dictionary that is joined from several.
	checked int64
}

func (a *allocator) Allocate(size int) []byte {
	if size < 0 || int64(size) > 2*a.checked+1<<16 {
		panic(errDamaged)
	}
	defer func() {
		if recovered := recover(); recovered != nil {
			a.refusal = sqlerr.FromPanic(recovered, debug.Stack())
			panic(recovered)
		}
	}()
	return vector.Grow[byte](a.budget, nil, size)
}

func (a *allocator) Reallocate(size int, b []byte) []byte {
	defer a.Free(b)
	grown := a.Allocate(size)
	copy(grown, b)
	return grown
}

func (a *allocator) Free(b []byte) { vector.Free(a.budget, b) }

// messageReader gives the library a schema and then the messages at some offsets, each once it is checked.
type messageReader struct {
	source
	allocator
	shapes  *shapes
	schema  []byte
	offsets []int64
	body    []byte
}

func (r *messageReader) Retain()  {}
func (r *messageReader) Release() {}

func (r *messageReader) Message() (_ *ipc.Message, err error) {
	defer guard(&err)
	metadata := r.schema
	if r.schema = nil; metadata == nil {
		if len(r.offsets) == 0 {
			return nil, io.EOF
		}
		if metadata, err = r.read(r.offsets[0]); errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF // EOF would pass for the end of the stream
		} else if err != nil {
			return nil, err
		}
		r.offsets = r.offsets[1:]
	}
	return ipc.NewMessage(memory.NewBufferBytes(metadata), memory.NewBufferBytes(r.body)), nil
}

func (r *messageReader) read(offset int64) (metadata []byte, _ error) {
	m, err := r.message(offset)
	if err != nil || !m.is(ipc.MessageRecordBatch) && !m.is(ipc.MessageDictionaryBatch) {
		return nil, cmp.Or(err, errDamaged)
	}
	r.body = vector.Grow(r.budget, r.body, int(m.end-m.body))
	if err := r.fill(r.body, m.body); err != nil {
		return nil, err
	}
	size, err := r.shapes.check(m, r.body)
	r.checked += size
	return m.Bytes, err
}

// decoder cuts a split's record batches into the engine's.
type decoder struct {
	layout     *layout
	options    catalog.ReadOptions
	messages   messageReader
	records    *ipc.Reader
	from, to   int // the batch's rows in the record
	converters []arrowconv.Converter
}

func (l *layout) newDecoder(options catalog.ReadOptions) typedfile.Decoder {
	d := &decoder{layout: l, options: options, converters: make([]arrowconv.Converter, len(options.Columns))}
	d.messages.budget, d.messages.shapes = options.Allocator, l.shapes
	for i := range d.converters {
		d.converters[i].Allocator = options.Allocator
	}
	return d
}

// Open implements [typedfile.Decoder]. The dictionaries are read for the first split, and kept for the others.
func (d *decoder) Open(handle files.Handle, split catalog.Split) (err error) {
	m, l := &d.messages, d.layout
	m.source, m.offsets = source{handle, l.size}, l.messages[split.Offset:][:split.Length]
	if d.records != nil && d.records.Record() != nil && !l.isSerial {
		d.to = int(d.records.Record().NumRows())
		return nil
	}
	d.release()
	m.schema, m.offsets = l.schema, slices.Concat(l.dictionaries, m.offsets)
	d.records, err = ipc.NewReaderFromMessageReader(m, ipc.WithAllocator(&m.allocator), ipc.WithEnsureNativeEndian(true))
	return err
}

// Next implements [typedfile.Decoder].
func (d *decoder) Next() (int, error) {
	for d.records.Record() == nil || d.to == int(d.records.Record().NumRows()) {
		if len(d.messages.offsets) == 0 {
			return 0, nil
		}
		if d.to = 0; !d.records.Next() {
			return 0, cmp.Or(d.messages.refusal, d.records.Err())
		}
	}
	d.from, d.to = d.to, min(d.to+d.options.BatchRows, int(d.records.Record().NumRows()))
	return d.to - d.from, nil
}

// Column implements [typedfile.Decoder].
func (d *decoder) Column(i int) (_ *vector.Vector, err error) {
	defer guard(&err)
	return d.converters[i].Convert(d.records.Record().Column(d.options.Columns[i]).Data(), d.from, d.to)
}

func (d *decoder) release() {
	if d.records != nil {
		d.records.Release()
		d.records = nil
	}
}

// Close implements [typedfile.Decoder].
func (d *decoder) Close() {
	d.release()
	d.messages.Free(d.messages.body)
	for i := range d.converters {
		d.converters[i].Release()
	}
}
