package datetime

import (
	"strconv"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/vector"
)

// The parts of a calendar interval.
const (
	monthsPart = iota
	daysPart
	microsPart
)

type calendarUnit struct {
	name string
	part int
	size int64
}

var calendarUnits = [...]calendarUnit{
	{"year", monthsPart, 12}, {"month", monthsPart, 1}, {"week", daysPart, 7}, {"day", daysPart, 1},
	{"hour", microsPart, MicrosPerHour}, {"minute", microsPart, MicrosPerMinute}, {"second", microsPart, MicrosPerSecond},
	{"millisecond", microsPart, MicrosPerMilli}, {"microsecond", microsPart, 1},
}

// ParseCalendar reads text as a cast to the calendar interval type does: signed counts of units, as
// in "1 month -2 days 1.5 seconds", after an optional "interval".
func ParseCalendar(text string) (vector.Calendar, error) {
	s := scanner{text: trim(text)}
	var parts [3]int64
	ok := !s.acceptFold("interval") || s.blanks()
	for first := true; ok && (first || !s.done()); first = false {
		ok = s.calendarTerm(&parts) && (s.blanks() || s.done())
	}
	c := vector.Calendar{Months: int32(parts[monthsPart]), Days: int32(parts[daysPart]), Micros: parts[microsPart]}
	if !ok || int64(c.Months) != parts[monthsPart] || int64(c.Days) != parts[daysPart] {
		return c, sqlerr.InvalidIntervalFormat.New("%q is malformed or out of range for an interval, such as '1 day 30 minutes'", text)
	}
	return c, nil
}

// calendarTerm consumes a count and its unit, and adds them to parts.
func (s *scanner) calendarTerm(parts *[3]int64) bool {
	sign := int64(s.sign())
	s.blanks()
	count, ok := s.number(1, 18)
	var micros int64
	fractional := s.accept('.')
	if fractional {
		var digits int
		micros, digits = s.fraction()
		ok = (ok || digits > 0) && digits <= 9
	}
	if !ok || !s.blanks() {
		return false
	}
	for _, u := range calendarUnits {
		if s.acceptFold(u.name) {
			s.acceptFold("s")
			term, termFits := MulAdd(sign*int64(count), u.size, sign*micros)
			parts[u.part], ok = MulAdd(term, 1, parts[u.part])
			return ok && termFits && (!fractional || u.size == MicrosPerSecond)
		}
	}
	return false
}

// AppendCalendar appends a calendar interval as a cast to a string writes it, such as "1 years 2.5 seconds".
func AppendCalendar(buf []byte, c vector.Calendar) []byte {
	start := len(buf)
	term := func(n int64, unit string) {
		if n != 0 {
			buf = append(strconv.AppendInt(buf, n, 10), unit...)
		}
	}
	term(int64(c.Months/12), " years ")
	term(int64(c.Months%12), " months ")
	term(int64(c.Days), " days ")
	term(c.Micros/MicrosPerHour, " hours ")
	term(c.Micros%MicrosPerHour/MicrosPerMinute, " minutes ")
	micros := c.Micros % MicrosPerMinute
	if micros == 0 && len(buf) > start {
		return buf[:len(buf)-1]
	}
	if micros < 0 {
		buf, micros = append(buf, '-'), -micros
	}
	buf = strconv.AppendInt(buf, micros/MicrosPerSecond, 10)
	return append(appendFraction(buf, uint64(micros%MicrosPerSecond)), " seconds"...)
}
