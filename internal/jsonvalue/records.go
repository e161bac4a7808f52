package jsonvalue

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/plainvalue"
	"github.com/glintsql/glint/internal/timeformat"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Resume starts on the records of a text from a position on: between two values or, if inArray,
// after an element of a top-level array.
func (s *Scanner) Resume(text string, at int, inArray bool) {
	s.Reset(text)
	if s.at, s.token = at, ObjectEnd; inArray {
		s.open = append(s.open, ']')
	}
}

// NextRecord moves to the start of the next object that is at the top, or in an array at the top, and
// reports whether there is one. Any other value there is a fault. A comma may follow an object at the top.
func (s *Scanner) NextRecord() bool {
	for {
		if len(s.open) == 0 && s.token == ObjectEnd && s.peek() == ',' {
			s.at++
		}
		switch token := s.Next(); {
		case token == ObjectStart, token == End:
			return token != End
		case token != ArrayEnd && (token != ArrayStart || len(s.open) > 1):
			s.at = s.start
			s.token = s.fail("a record is not an object")
		}
	}
}

// Position returns where the current token ends or a fault is, and whether that is within an array or object.
func (s *Scanner) Position() (at int, isWithin bool) { return s.at, len(s.open) > 0 }

// Fault says how the text is malformed, and whether more text could mend that.
func (s *Scanner) Fault() (fault string, isCutShort bool) { return s.fault, s.cutShort }

// Cell is where a value is written in a text. The zero value stands for a missing one.
type Cell struct {
	Start, End uint32
	token      Token
	escaped    bool
	plain      bool // it has no escape and no exponent
}

// Locator finds some fields of records without converting them.
type Locator struct {
	names *nameSet
	width int
}

// NewLocator returns a locator of the named fields, for one goroutine.
func NewLocator(names []string) *Locator { return &Locator{newNameSet(names...), len(names)} }

// Locate reads the record that s is at the start of, and sets cells[k*stride] for the k-th name if it has that field.
func (l *Locator) Locate(s *Scanner, cells []Cell, stride int) {
	for n := noName; ; {
		if n = s.nextField(l.names, l.locatePlain(s, n, cells, stride)); n == noName {
			return
		}
		cell := Cell{Start: uint32(s.start), token: s.token, escaped: s.escaped}
		s.Skip()
		cell.End = uint32(s.at)
		l.set(cells, n, stride, cell)
	}
}

func (l *Locator) set(cells []Cell, n, stride int, cell Cell) {
	if uint(n-firstName) < uint(l.width) {
		cells[(n-firstName)*stride] = cell
	}
}

// locatePlain goes on from the field last for as long as each is the one that was expected, and is a number or
// a string with no escape. It returns the last that it took.
func (l *Locator) locatePlain(s *Scanner, last int, cells []Cell, stride int) int {
	text, at := s.input, s.at
	for {
		n, lead := l.names.expected(last)
		start := at + len(lead)
		if start >= len(text) || !lead.starts(text, at) {
			break
		}
		var end int
		token := String
		if b := text[start]; b == '"' {
			if end = skipPlain(text, start+1, '"') + 1; end > len(text) || text[end-1] != '"' {
				break
			}
		} else if end, token = skipNumber(text, start); end == unusual || end == len(text) || inWord[text[end]] {
			break
		}
		l.set(cells, n, stride, Cell{Start: uint32(start), End: uint32(end), token: token, plain: true})
		at, last, s.token = end, n, token
	}
	s.at = at
	return last
}

// ColumnDecoder converts cells to one type, on one goroutine. Unlike a [Decoder], it keeps the
// spelling of a value that is read as a string.
type ColumnDecoder struct {
	decoder Decoder
	misfits []Misfit
	spans   []vector.Span
}

// Misfit is the first value in a row that does not fit the type of its place.
type Misfit struct {
	Row  int
	At   int // where the value starts
	Type types.Type
}

// NewColumnDecoder returns a decoder of t. If emptyIsNull, "" fits any type. Its error is a faulty pattern.
func NewColumnDecoder(t types.Type, syntax Syntax, times *timeformat.Options, emptyIsNull bool) (c *ColumnDecoder, err error) {
	c = &ColumnDecoder{decoder: Decoder{scanner: Scanner{Syntax: syntax}, typ: t, times: times, verbatim: true, emptyIsNull: emptyIsNull}}
	c.decoder.root, err = c.decoder.newReader(t)
	return c, err
}

// Decode makes v the values of some cells of a text, which it may borrow. A misfit is NULL.
func (c *ColumnDecoder) Decode(v *vector.Vector, text []byte, cells []Cell) []Misfit {
	d := &c.decoder
	v.Reset(d.typ, len(cells))
	c.misfits = c.misfits[:0]
	if d.typ == types.String && !slices.ContainsFunc(cells, func(cell Cell) bool { return cell.escaped && cell.token == String }) {
		borrowStrings(v, text, cells)
		return nil
	}
	d.scanner.Reset(view(text))
	spans := c.plainSpans(cells)
	for i := plainvalue.Convert(v, view(text), spans, 0); i < len(cells); i = plainvalue.Convert(v, view(text), spans, i+1) {
		if cells[i].token == End {
			v.SetNull(i)
			continue
		}
		d.scanner.moveTo(cells[i])
		if !d.read(d.root, v, i) {
			v.SetNull(i)
		}
		if d.misfit != (types.Type{}) {
			c.misfits, d.misfit = append(c.misfits, Misfit{i, d.misfitAt, d.misfit}), types.Type{}
		}
	}
	return c.misfits
}

// SurelyFit reports whether the cells' lengths alone show that Decode would find no misfit.
func (c *ColumnDecoder) SurelyFit(cells []Cell) bool {
	digits, fractions := uint32(0), false
	switch t := c.decoder.typ; t.Kind() {
	case types.IntKind:
		digits = 9
	case types.BigIntKind:
		digits = shortInteger
	case types.DecimalKind:
		digits, fractions = uint32(t.Precision()-t.Scale()), true
	}
	for _, cell := range cells {
		short := cell.End-cell.Start <= digits && (cell.token == Integer || cell.token == Float && cell.plain && fractions)
		if !short && cell.token != Null && cell.token != End {
			return false
		}
	}
	return true
}

// moveTo makes a cell's first token the current one.
func (s *Scanner) moveTo(cell Cell) {
	s.token, s.escaped, s.start, s.at = cell.token, cell.escaped, int(cell.Start), int(cell.End)
	switch cell.token {
	case ObjectStart, ArrayStart:
		s.at, s.open = s.start+1, append(s.open[:0], s.input[s.start]+2)
	case String:
		s.text = s.input[s.start+1 : s.at-1]
	default:
		s.text = s.input[s.start:s.at]
	}
}

func borrowStrings(v *vector.Vector, text []byte, cells []Cell) {
	v.BorrowHeap(text)
	spans := v.Spans()
	for i, cell := range cells {
		switch cell.token {
		case String:
			spans[i] = cell.unquoted()
		case End, Null:
			v.SetNull(i)
		default:
			spans[i] = vector.Span{Start: cell.Start, Len: cell.End - cell.Start}
		}
	}
}

// plainSpans returns where the cells' numbers or dates are. What else they hold is not plain.
func (c *ColumnDecoder) plainSpans(cells []Cell) []vector.Span {
	c.spans = slices.Grow(c.spans[:0], len(cells))[:len(cells)]
	isDate, hasPattern := c.decoder.typ == types.Date, c.decoder.times.Date != ""
	for i, cell := range cells {
		switch {
		case !isDate:
			c.spans[i] = vector.Span{Start: cell.Start, Len: cell.End - cell.Start}
		case cell.token == String && !cell.escaped && !hasPattern:
			c.spans[i] = cell.unquoted()
		default:
			c.spans[i] = vector.Span{}
		}
	}
	return c.spans
}

func (c Cell) unquoted() vector.Span {
	return vector.Span{Start: c.Start + 1, Len: c.End - c.Start - 2}
}

// shortInteger is the length up to which an integer surely fits 64 bits.
const shortInteger = 18

func parseShort(integer string) (x int64) {
	digits, isNegative := strings.CutPrefix(integer, "-")
	for i := range len(digits) {
		x = x*10 + int64(digits[i]-'0')
	}
	if isNegative {
		return -x
	}
	return x
}

// Readable reports whether JSON can be read as t, which it can unless t holds a map whose keys are not strings.
func Readable(t types.Type) bool {
	return (t.Kind() != types.MapKind || t.Key() == types.String) &&
		!slices.ContainsFunc(t.Fields(), func(f types.Field) bool { return !Readable(f.Type) })
}
