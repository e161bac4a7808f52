package csv

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/csvfield"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/decimal"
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
	text, spans := view(cells.Heap()), cells.Spans()[i:]
	switch {
	case c.decimalComma:
	case c.typ == types.Int:
		i += plainIntegers(vector.Values[int32](v)[i:], text, spans)
	case c.typ == types.BigInt:
		i += plainIntegers(vector.Values[int64](v)[i:], text, spans)
	case c.typ == types.Double:
		i += plainDoubles(vector.Values[float64](v)[i:], text, spans)
	case c.typ == types.Date && !c.hasPattern:
		i += plainDates(vector.Values[int32](v)[i:], text, spans)
	case c.typ.Kind() == types.DecimalKind && v.Layout() == vector.Int64Layout:
		i += plainDecimals(vector.Values[int64](v)[i:], text, spans, c.typ)
	}
	return i
}

// plainNumber reads up to 18 digits with an optional minus and point. Scale is -1 if there is no point.
func plainNumber(s string) (unscaled int64, scale int, ok bool) {
	if s == "" || len(s) > decimal.MaxDigits64 || !isDigit(s[len(s)-1]) {
		return 0, 0, false
	}
	scale = -1
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			unscaled = unscaled*10 + int64(digit)
		case s[i] == '.' && scale < 0:
			scale = len(s) - i - 1
		case s[i] != '-' || i > 0:
			return 0, 0, false
		}
	}
	if s[0] == '-' {
		return -unscaled, scale, unscaled != 0 // a double's zero has a sign
	}
	return unscaled, scale, true
}

func plainIntegers[T int32 | int64](dst []T, text string, spans []vector.Span) int {
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		if !ok || scale >= 0 || int64(T(x)) != x {
			return i
		}
		dst[i] = T(x)
	}
	return len(spans)
}

func plainDoubles(dst []float64, text string, spans []vector.Span) int {
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		if !ok || max(x, -x) > 1<<53 { // up to there both operands are exact, so the quotient is rounded rightly
			return i
		}
		dst[i] = float64(x) / float64(decimal.Pow10Int64(max(scale, 0)))
	}
	return len(spans)
}

func plainDecimals(dst []int64, text string, spans []vector.Span, t types.Type) int {
	precision := min(t.Precision(), decimal.MaxDigits64)
	for i, span := range spans {
		x, scale, ok := plainNumber(text[span.Start:span.End()])
		shift := t.Scale() - max(scale, 0)
		if !ok || shift < 0 || shift > precision || max(x, -x) >= decimal.Pow10Int64(precision-shift) {
			return i
		}
		dst[i] = x * decimal.Pow10Int64(shift)
	}
	return len(spans)
}

func plainDates(dst []int32, text string, spans []vector.Span) int {
	for i, span := range spans {
		days, ok := datetime.ParseDate(text[span.Start:span.End()])
		if !ok {
			return i
		}
		dst[i] = days
	}
	return len(spans)
}
