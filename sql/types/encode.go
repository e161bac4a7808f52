package types

import (
	"bytes"
	"encoding/gob"
)

type wireType struct {
	Kind   Kind
	Fields Schema
}

// GobEncode lets plans that hold types be sent to another process.
func (t Type) GobEncode() ([]byte, error) {
	if !t.IsNested() {
		return []byte{byte(t.kind), t.a, t.b}, nil
	}
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(wireType{Kind: t.kind, Fields: t.Fields()})
	return buf.Bytes(), err
}

// GobDecode reverses GobEncode.
func (t *Type) GobDecode(data []byte) error {
	if len(data) == 3 {
		*t = Type{kind: Kind(data[0]), a: data[1], b: data[2]}
		return nil
	}
	var w wireType
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return err
	}
	*t = nested(w.Kind, w.Fields...)
	return nil
}
