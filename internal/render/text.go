// Package render writes results as text: a table for people, and CSV or JSON for programs.
package render

import (
	"bytes"
	"encoding/hex"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Encoder spells a result piece by piece. Each method appends to out and returns it.
type Encoder interface {
	// Batch takes flat vectors, and may hold rows back.
	Batch(out []byte, batch *vector.Batch) ([]byte, error)
	// End follows the last batch, of which there may be none.
	End(out []byte) []byte
}

// textFunc spells each value of a flat vector. The result is valid until the next call.
type textFunc func(*vector.Vector) (*vector.Vector, error)

func newTextFunc(c *plan.Context, t types.Type) (textFunc, error) {
	switch t {
	case types.String, types.Null:
		return func(v *vector.Vector) (*vector.Vector, error) { return v, nil }, nil
	case types.Binary:
		return hexText(), nil
	}
	cast, err := c.Caster(t, types.String)
	return func(v *vector.Vector) (*vector.Vector, error) { return cast.Call(v.Len(), v) }, err
}

func hexText() textFunc {
	var out vector.Vector
	return func(v *vector.Vector) (*vector.Vector, error) {
		out.Reset(types.String, v.Len())
		out.AddNulls(v.Nulls())
		for i := range v.Len() {
			out.SetBytes(i, bytes.ToUpper(hex.AppendEncode(nil, v.Bytes(i))))
		}
		return &out, nil
	}
}

// Cells spells values as CAST(v AS STRING) does, except that binary is upper-case hex.
type Cells struct {
	funcs []textFunc
	texts []*vector.Vector
}

// NewCells returns the Cells for batches of the schema, for one goroutine.
func NewCells(c *plan.Context, schema types.Schema) (*Cells, error) {
	cells := &Cells{funcs: make([]textFunc, len(schema)), texts: make([]*vector.Vector, len(schema))}
	for i, f := range schema {
		var err error
		if cells.funcs[i], err = newTextFunc(c, f.Type); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// Of returns the text of each column, with NULLs kept. It is valid until the next call.
func (c *Cells) Of(batch *vector.Batch) ([]*vector.Vector, error) {
	for i, column := range batch.Columns {
		var err error
		if c.texts[i], err = c.funcs[i](column); err != nil {
			return nil, err
		}
	}
	return c.texts, nil
}
