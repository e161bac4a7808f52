package vector

import (
	"bytes"
	"encoding/gob"

	"github.com/glintsql/glint/sql/types"
)

type wireVector struct {
	Type       types.Type
	Layout     Layout
	Rows       int
	Data, Heap []byte
	Nulls      []bool
	Children   []wireVector
}

// GobEncode lets plans that hold constants be sent to another process.
func (v *Vector) GobEncode() ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(toWire(v.Clone()))
	return buf.Bytes(), err
}

// GobDecode reverses GobEncode.
func (v *Vector) GobDecode(data []byte) error {
	var w wireVector
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return err
	}
	v.Alias(fromWire(w).Clone())
	return nil
}

func toWire(v *Vector) wireVector {
	w := wireVector{Type: v.typ, Layout: v.layout, Rows: v.rows, Data: v.data, Heap: v.heap, Nulls: v.nulls}
	for _, child := range v.children {
		w.Children = append(w.Children, toWire(child))
	}
	return w
}

func fromWire(w wireVector) *Vector {
	v := &Vector{contents: contents{typ: w.Type, layout: w.Layout, rows: w.Rows, data: w.Data, heap: w.Heap, nulls: w.Nulls}}
	for _, child := range w.Children {
		v.children = append(v.children, fromWire(child))
	}
	return v
}
