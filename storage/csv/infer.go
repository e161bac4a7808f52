package csv

import (
	"math/bits"
	"strings"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// readings is a set of ways to read a value. A column is read in the first way that suits all its values.
type readings uint64

const (
	asInt readings = 1 << iota
	asBigInt
	asLongInteger // as a decimal with no fraction
	asDouble
	asCommaDouble   // 1.234,5
	asGroupedDouble // 1,234.5
	asBoolean
	asDate
	asTimestamp
	firstSpelling // and one bit for each of the others

	asNumber    = asInt | asBigInt | asLongInteger | asDouble | asCommaDouble | asGroupedDouble
	anySpelling = ^(firstSpelling - 1)
)

// spelling is a way to write dates or timestamps other than ISO 8601's.
type spelling struct {
	typ     types.Type
	pattern string
	order   int // spellings of one order agree on any text that both can read
}

var spellings = func() (all []spelling) {
	dates := []string{
		"yyyy/M/d", "yyyy.M.d", "d.M.yyyy", "d/M/yyyy", "d-M-yyyy", "M/d/yyyy", "M-d-yyyy",
		"d-MMM-yyyy", "d MMM yyyy", "d MMMM yyyy", "MMM d, yyyy", "MMMM d, yyyy",
	}
	for i, clock := range []string{"", "[ H:mm[:ss[.SSSSSS]]]", "[ h:mm[:ss] a]"} {
		for _, date := range dates {
			s := spelling{typ: types.Timestamp, pattern: date + clock, order: int(date[0])}
			if i == 0 {
				s.typ = types.Date
			}
			all = append(all, s)
		}
	}
	return all
}()

// evidence is what the values of a column have shown. The zero value is that of no values.
type evidence struct {
	excluded                     readings
	digits                       int // of the longest integer
	hasValue, hasComma, hasPoint bool
}

func (e *evidence) add(other evidence) {
	e.excluded, e.digits = e.excluded|other.excluded, max(e.digits, other.digits)
	e.hasValue, e.hasComma, e.hasPoint = e.hasValue || other.hasValue, e.hasComma || other.hasComma, e.hasPoint || other.hasPoint
}

// inference tests values, on one goroutine. If inferSchema is stated, it follows Spark. Otherwise
// it knows more spellings, and leaves as text what a number would lose something of.
type inference struct {
	*options
	allowed         readings
	date, timestamp *datetime.Parser // if a format is stated
	spellings       []*datetime.Parser
}

func newInference(o *options, separator string) (_ *inference, err error) {
	n := &inference{options: o, allowed: firstSpelling<<len(spellings) - 1}
	switch {
	case o.inferSchema == yes:
		n.allowed &^= asCommaDouble | asGroupedDouble | anySpelling
	case separator == ",":
		n.allowed &^= asCommaDouble | asLongInteger
	default:
		n.allowed &^= asLongInteger
	}
	if !o.preferDate {
		n.allowed &^= asDate | anySpelling
	}
	if o.times.Date != "" {
		if n.date, err = datetime.NewParser(o.times.Date); err != nil {
			return nil, err
		}
		n.allowed &^= anySpelling
	}
	if o.times.Timestamp != "" {
		n.timestamp, err = datetime.NewParser(o.times.Timestamp)
		n.allowed &^= anySpelling
	}
	n.spellings = make([]*datetime.Parser, len(spellings))
	return n, err
}

// observe adds the values of a vector of cells to e.
func (n *inference) observe(e *evidence, cells *vector.Vector) {
	possible, heap, nulls := n.allowed&^e.excluded, view(cells.Heap()), cells.Nulls()
	for i, span := range cells.Spans() {
		written := heap[span.Start:span.End()]
		value := number.Trim(written)
		if nulls != nil && nulls[i] || value == "" {
			continue
		}
		e.hasValue = true
		var found readings
		if possible&asNumber != 0 {
			if found = n.numberReadings(value, e); n.inferSchema == yes && len(value) != len(written) {
				found &= asDouble
			}
		}
		if possible&^asNumber != 0 {
			found |= n.otherReadings(value, possible)
		}
		if possible &= found; possible == 0 {
			break
		}
	}
	e.excluded = ^possible
}

func isBoolean(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

func (n *inference) otherReadings(value string, possible readings) (found readings) {
	if possible&asBoolean != 0 && isBoolean(value) {
		return asBoolean
	}
	if possible&(asDate|asTimestamp) != 0 {
		found = n.standardReadings(value)
	}
	if found != 0 || len(value) < len("1/1/2000") {
		return found
	}
	for rest := possible & anySpelling; rest != 0; rest &= rest - 1 {
		i := spellingIndex(rest)
		if n.spellings[i] == nil {
			n.spellings[i], _ = datetime.NewParser(spellings[i].pattern)
		}
		if parses(n.spellings[i], value) {
			found |= firstSpelling << i
		}
	}
	return found
}

func spellingIndex(r readings) int { return bits.TrailingZeros64(uint64(r / firstSpelling)) }

func parses(p *datetime.Parser, value string) bool {
	_, ok := p.Parse(value)
	return ok
}

// standardReadings tries the stated formats, or else ISO 8601. A cast would also take a year or a
// time alone, but those are no sign of a timestamp.
func (n *inference) standardReadings(value string) (found readings) {
	if len(value) >= len("2000-1-1") && value[4] == '-' && strings.IndexByte(value[5:8], '-') > 0 {
		if len(value) <= len(time.DateOnly) && isDigit(value[len(value)-1]) && value[len(value)-2] != ' ' && value[len(value)-2] != 'T' {
			if _, ok := datetime.ParseDate(value); ok {
				found = asDate | asTimestamp
			}
		} else if _, ok := datetime.ParseStamp(value); ok {
			found = asTimestamp
		}
	}
	if n.date != nil {
		if found &^= asDate; parses(n.date, value) {
			found |= asDate
		}
	}
	if n.timestamp != nil {
		if found &^= asTimestamp; parses(n.timestamp, value) {
			found |= asTimestamp
		}
	}
	return found
}

// marks is what a table's columns show of how it writes fractions.
type marks struct{ comma, point bool }

func marksOf(columns []evidence) (m marks) {
	for _, e := range columns {
		possible := ^e.excluded
		m.comma = m.comma || e.hasComma && possible == asCommaDouble
		m.point = m.point || e.hasPoint && possible&(asDouble|asGroupedDouble) != 0 && possible&asCommaDouble == 0
	}
	return m
}

// conclude returns how to read a column. Numbers that could mean two things stay text.
func (e evidence) conclude(table marks) format {
	switch possible := ^e.excluded; {
	case !e.hasValue:
	case possible&asInt != 0:
		return format{typ: types.Int}
	case possible&asBigInt != 0:
		return format{typ: types.BigInt}
	case possible&asLongInteger != 0:
		return format{typ: types.Decimal(e.digits, 0)}
	case possible&asDouble != 0:
		if possible&asCommaDouble == 0 || !table.comma { // or else 1.234 may be a thousand
			return format{typ: types.Double}
		}
	case possible&asCommaDouble != 0:
		if e.hasComma && table == (marks{comma: true}) {
			return format{typ: types.Double, decimalComma: true}
		}
	case possible&asGroupedDouble != 0:
		if e.hasPoint {
			return format{typ: types.Double, groupingComma: true}
		}
	case possible&asBoolean != 0:
		return format{typ: types.Boolean}
	case possible&asDate != 0:
		return format{typ: types.Date}
	case possible&asTimestamp != 0:
		return format{typ: types.Timestamp}
	case possible&anySpelling != 0:
		return spelledFormat(possible & anySpelling)
	}
	return format{typ: types.String}
}

// spelledFormat keeps the text if no value shows whether the day or the month comes first.
func spelledFormat(possible readings) format {
	first := spellings[spellingIndex(possible)]
	for ; possible != 0; possible &= possible - 1 {
		if spellings[spellingIndex(possible)].order != first.order {
			return format{typ: types.String}
		}
	}
	return format{typ: first.typ, pattern: first.pattern}
}
