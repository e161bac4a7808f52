package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// pageRows is how many rows are measured before any is written, which keeps memory bounded.
const pageRows = 10_000

type tableEncoder struct {
	cells  *Cells
	schema types.Schema
	widths []int // they only grow
	// page holds the cells of the rows that are held back, row after row, at first after the header's.
	page    []string
	started bool
}

// NewTable returns an encoder of an aligned table. Numbers stand to the right, a cell may have several
// lines, and other control characters are escaped, so that data cannot steer a terminal.
func NewTable(c *plan.Context, schema types.Schema) (Encoder, error) {
	cells, err := NewCells(c, schema)
	e := &tableEncoder{cells: cells, schema: schema, widths: make([]int, len(schema))}
	for i, f := range schema {
		e.add(i, f.Name)
	}
	return e, err
}

func (e *tableEncoder) add(column int, text string) {
	text = Printable(text)
	for line := range strings.SplitSeq(text, "\n") {
		e.widths[column] = max(e.widths[column], width(line))
	}
	e.page = append(e.page, text)
}

func (e *tableEncoder) Batch(out []byte, batch *vector.Batch) ([]byte, error) {
	texts, err := e.cells.Of(batch)
	if err != nil {
		return out, err
	}
	for row := range batch.Rows {
		for i, text := range texts {
			if text.IsNull(row) {
				e.add(i, "NULL")
			} else {
				e.add(i, string(text.Bytes(row)))
			}
		}
	}
	if len(e.page) >= pageRows*len(e.schema) {
		out = e.appendPage(out)
	}
	return out, nil
}

func (e *tableEncoder) End(out []byte) []byte { return e.appendRule(e.appendPage(out)) }

func (e *tableEncoder) appendPage(out []byte) []byte {
	for at := 0; at < len(e.page); at += len(e.schema) {
		row := e.page[at : at+len(e.schema)]
		if e.started {
			out = e.appendRow(out, row)
		} else {
			out, e.started = e.appendRule(e.appendRow(e.appendRule(out), row)), true
		}
	}
	e.page = e.page[:0]
	return out
}

// appendRow writes as many lines as the tallest cell has, and uses up the cells.
func (e *tableEncoder) appendRow(out []byte, row []string) []byte {
	for more := true; more; {
		more = false
		for i, cell := range row {
			line, rest, continues := strings.Cut(cell, "\n")
			row[i], more = rest, more || continues
			out = append(out, "| "...)
			if padding := strings.Repeat(" ", e.widths[i]-width(line)); e.schema[i].Type.IsNumeric() {
				out = append(append(out, padding...), line...)
			} else {
				out = append(append(out, line...), padding...)
			}
			out = append(out, ' ')
		}
		out = append(out, "|\n"...)
	}
	return out
}

func (e *tableEncoder) appendRule(out []byte) []byte {
	for _, w := range e.widths {
		out = append(append(out, '+'), strings.Repeat("-", w+2)...)
	}
	return append(out, "+\n"...)
}

// width returns the columns that a line of printable text takes on a terminal.
func width(line string) int {
	if utf8.RuneCountInString(line) == len(line) {
		return len(line)
	}
	return uniseg.StringWidth(line)
}

// Printable returns text with its control characters, other than line feeds, written as escapes.
func Printable(text string) string {
	unsafe := func(r rune) bool { return r != '\n' && unicode.IsControl(r) }
	if !strings.ContainsFunc(text, unsafe) && utf8.ValidString(text) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unsafe(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
