package render

import (
	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

type csvEncoder struct {
	cells *Cells
	// header waits for the first rows, so that a query that fails at once prints nothing.
	header []byte
	// free marks the columns whose text may be empty or hold any character.
	free []bool
}

// NewCSV returns an encoder of a header and RFC 4180 rows. NULL is nothing, and the empty string is "".
// Package encoding/csv cannot tell those two apart.
func NewCSV(c *plan.Context, schema types.Schema) (Encoder, error) {
	cells, err := NewCells(c, schema)
	e := &csvEncoder{cells: cells}
	for i, f := range schema {
		if i > 0 {
			e.header = append(e.header, ',')
		}
		e.header = rfc4180.Append(e.header, f.Name)
		e.free = append(e.free, !f.Type.IsNumeric() && !f.Type.IsDatetime())
	}
	e.header = append(e.header, '\n')
	return e, err
}

func (e *csvEncoder) Batch(out []byte, batch *vector.Batch) ([]byte, error) {
	texts, err := e.cells.Of(batch)
	if err != nil {
		return out, err
	}
	out = e.End(out)
	for row := range batch.Rows {
		for i, text := range texts {
			if i > 0 {
				out = append(out, ',')
			}
			switch {
			case text.IsNull(row):
			case e.free[i]:
				out = rfc4180.Append(out, text.Text(row))
			default:
				out = append(out, text.Bytes(row)...)
			}
		}
		out = append(out, '\n')
	}
	return out, nil
}

func (e *csvEncoder) End(out []byte) []byte {
	out, e.header = append(out, e.header...), nil
	return out
}

var rfc4180 = csvfield.NewQuoting(",", `"`, `"`)
