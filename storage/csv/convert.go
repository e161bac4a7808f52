package csv

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/internal/plainvalue"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// format is a column's type and how its values are written.
type format struct {
	typ                         types.Type
	pattern                     string // of a date or timestamp, if it was detected
	decimalComma, groupingComma bool
}

// converter turns the cells of a column into values, on one goroutine.
type converter struct {
	format
	read       csvfield.Reader
	hasPattern bool
	respelled  []byte
	misfits    []int
}

func newConverter(f format, o *options) (*converter, error) {
	times := o.times
	if f.pattern != "" {
		times.Date, times.Timestamp = f.pattern, f.pattern
	}
	read, err := csvfield.NewReader(f.typ, o.floats, &times)
	return &converter{format: f, read: read, hasPattern: times.Date != ""}, err
}

// convert makes v the values of cells. It returns the rows that do not fit the type, which are NULL.
func (c *converter) convert(v, cells *vector.Vector, separator string) (misfits []int) {
	v.Reset(c.typ, cells.Len())
	v.AddNulls(cells.Nulls())
	c.misfits = c.misfits[:0]
	for i := c.convertPlain(v, cells, 0); i < cells.Len(); i = c.convertPlain(v, cells, i+1) {
		value := number.Trim(cells.Text(i))
		switch {
		case cells.IsNull(i):
		case value == "":
			v.SetNull(i)
		case !c.convertOne(v, i, value, separator):
			v.SetNull(i)
			c.misfits = append(c.misfits, i)
		}
	}
	return c.misfits
}

func (c *converter) convertOne(v *vector.Vector, i int, value, separator string) bool {
	hasComma := c.typ.IsNumeric() && strings.Contains(value, ",")
	if hasComma && c.groupingComma {
		c.respelled = slices.DeleteFunc(append(c.respelled[:0], value...), func(b byte) bool { return b == ',' })
		return c.read(v, i, view(c.respelled))
	}
	if hasComma && !c.decimalComma {
		whole, _, hasPoint := strings.Cut(strings.TrimLeft(value, "+-"), ".")
		if isGrouped(whole, ',') { // which Spark allows in a decimal; but unless commas separate, 1,234 may be a fraction
			return (hasPoint || separator == "," || strings.Count(whole, ",") > 1) && c.read(v, i, value)
		}
		if separator == "," || hasPoint { // beside 1.234,5 a plain 1.234 would be misread
			return false
		}
	}
	if hasComma || c.decimalComma {
		var ok bool
		if c.respelled, ok = withDecimalPoint(c.respelled[:0], value); !ok {
			return false
		}
		value = view(c.respelled)
	}
	return c.read(v, i, value)
}

// convertPlain converts the rows from i on for as long as they are written in the usual way, and
// returns the first that it leaves.
func (c *converter) convertPlain(v, cells *vector.Vector, i int) int {
	if c.decimalComma || c.hasPattern && c.typ == types.Date {
		return i
	}
	return plainvalue.Convert(v, view(cells.Heap()), cells.Spans(), i)
}
