package parquet

import (
	"bytes"
	"context"

	"github.com/apache/thrift/lib/go/thrift"
)

// thriftReader reads Thrift structures from memory. Thrift refuses a list that has more entries than
// there are bytes left, and grows a string only as its bytes arrive.
type thriftReader struct {
	input    bytes.Buffer
	protocol *thrift.TCompactProtocol
}

// read fills s from the start of data and returns how many bytes that took.
func (r *thriftReader) read(s thrift.TStruct, data []byte) (size int, err error) {
	if r.protocol == nil {
		r.protocol = thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: &r.input}, &thrift.TConfiguration{MaxMessageSize: maxFooterSize})
	}
	r.input = *bytes.NewBuffer(data)
	if err := s.Read(context.Background(), r.protocol); err != nil {
		r.protocol = nil // it is stuck inside the structure
		return 0, err
	}
	return len(data) - r.input.Len(), nil
}

// thriftWriter encodes Thrift structures in memory.
type thriftWriter struct {
	output   bytes.Buffer
	protocol *thrift.TCompactProtocol
}

// encode returns bytes that are valid until the next call.
func (w *thriftWriter) encode(s thrift.TStruct) ([]byte, error) {
	if w.protocol == nil {
		w.protocol = thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: &w.output}, nil)
	}
	w.output.Reset()
	err := s.Write(context.Background(), w.protocol)
	return w.output.Bytes(), err
}
