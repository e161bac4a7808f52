package datetime

import (
	"math"
	"math/bits"
	"strings"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

// intervalFields describes each unit as a field of a year-month or day-time interval.
var intervalFields = [...]struct {
	name      string
	size      uint64 // in months or microseconds
	separator byte   // comes before it, unless it is the first field
	limit     int    // bounds it, unless it is the first field
}{
	types.Year:   {"YEAR", 12, 0, 0},
	types.Month:  {"MONTH", 1, '-', 12},
	types.Day:    {"DAY", MicrosPerDay, 0, 0},
	types.Hour:   {"HOUR", MicrosPerHour, ' ', 24},
	types.Minute: {"MINUTE", MicrosPerMinute, ':', 60},
	types.Second: {"SECOND", MicrosPerSecond, ':', 60},
}

// UnitSize returns the months in a year or a month, and the microseconds in any other unit.
func UnitSize(u types.Unit) int64 { return int64(intervalFields[u].size) }

// AppendInterval appends the months or microseconds of a year-month or day-time interval of type t
// as a cast to a string writes them, such as INTERVAL '1 02:30' DAY TO MINUTE.
func AppendInterval(buf []byte, value int64, t types.Type) []byte {
	buf = append(buf, "INTERVAL '"...)
	rest := uint64(value)
	if value < 0 {
		buf, rest = append(buf, '-'), -rest
	}
	first, last := t.Units()
	for u := first; u <= last; u++ {
		field, width := intervalFields[u], 1
		if u > first {
			buf = append(buf, field.separator)
		}
		if u > types.Day {
			width = 2
		}
		buf, rest = appendPadded(buf, rest/field.size, width), rest%field.size
	}
	if last == types.Second {
		buf = appendFraction(buf, rest)
	}
	buf = append(append(buf, "' "...), intervalFields[first].name...)
	if first != last {
		buf = append(append(buf, " TO "...), intervalFields[last].name...)
	}
	return buf
}

// ParseInterval reads text as a cast to the year-month or day-time interval type t does, and returns
// months or microseconds. The text is t's fields, such as "-1 02:30", or a whole literal of type t.
func ParseInterval(text string, t types.Type) (int64, error) {
	fields, sign := trim(text), 1
	if s := (scanner{text: fields}); s.acceptFold("interval") && s.blanks() {
		sign = s.sign()
		opened := s.accept('\'')
		quoted, units, _ := strings.Cut(s.rest(), "'")
		if opened && namesUnits(units, t) {
			fields = quoted
		}
	}
	value, ok := parseFields(fields, sign, t)
	if !ok {
		first, _ := t.Units()
		sample := AppendInterval(nil, 5*UnitSize(first)/2, t)
		return 0, sqlerr.InvalidIntervalFormat.New("%q is malformed or out of range for an %s, such as %s", text, t, sample)
	}
	return value, nil
}

// namesUnits reports whether text is white space and then the units of t.
func namesUnits(text string, t types.Type) bool {
	first, last := t.Units()
	s := scanner{text: text}
	word := func(w string) bool { return s.blanks() && s.acceptFold(w) }
	return word(intervalFields[first].name) && (first == last || word("TO") && word(intervalFields[last].name)) && s.done()
}

func parseFields(text string, sign int, t types.Type) (int64, bool) {
	s := scanner{text: text}
	sign *= s.sign()
	first, last := t.Units()
	leading, ok := s.number(1, 18)
	overflow, total := bits.Mul64(uint64(leading), intervalFields[first].size)
	ok = ok && overflow == 0 && total <= 1<<63
	for _, field := range intervalFields[first+1 : last+1] {
		separated := s.accept(field.separator)
		n, found := s.number(1, 2)
		ok = ok && separated && found && n < field.limit
		total += uint64(n) * field.size
	}
	if last == types.Second && s.accept('.') {
		micros, digits := s.fraction()
		ok = ok && digits >= 1 && digits <= 9
		total += uint64(micros)
	}
	limit := uint64(math.MaxInt64)
	if t.Kind() == types.YearMonthKind {
		limit = math.MaxInt32
	}
	if sign < 0 {
		limit++
	}
	return int64(sign) * int64(total), ok && s.done() && total <= limit
}
