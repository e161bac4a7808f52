package datetime

import (
	"strings"
	"time"

	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Literal returns the one value of a literal whose type t is a date, a timestamp or an interval. The
// location is the session's, and now is when the query began.
func Literal(t types.Type, text string, location *time.Location, now time.Time) (*vector.Vector, error) {
	if t == types.Calendar {
		c, err := ParseCalendar(text)
		return vector.Of(t, c), err
	}
	var value int64
	var err error
	if t.IsInterval() {
		value, err = ParseInterval(text, t)
	} else {
		value, err = datetimeLiteral(t, text, NewZone(location), now)
	}
	v := vector.New(t, 1)
	v.SetInt64(0, value)
	return v, err
}

func datetimeLiteral(t types.Type, text string, z *Zone, now time.Time) (int64, error) {
	value, ok := Parse(t, text, z, now)
	if !ok {
		value, ok = Special(t, text, z, now)
	}
	if !ok {
		return 0, sqlerr.InvalidTypedLiteral.New("%q is not a valid %s", text, t)
	}
	return value, nil
}

// Special reads "epoch", "now", "today", "tomorrow" or "yesterday" as a date or timestamp of type t.
// Only literals and casts of constants take these words.
func Special(t types.Type, text string, z *Zone, now time.Time) (int64, bool) {
	local, ok := specialTime(text, z, now)
	switch {
	case t == types.Date:
		return int64(DateOf(local)), ok
	case t == types.TimestampNTZ || local == 0:
		return local, ok
	case strings.EqualFold(trim(text), "now"):
		return now.UnixMicro(), ok
	default:
		return z.ToUTC(local), ok
	}
}

// specialTime returns the local time in z that a special word names.
func specialTime(text string, z *Zone, now time.Time) (local int64, ok bool) {
	word, zone, _ := strings.Cut(trim(text), " ")
	if zone != "" && (findZone(trim(zone)) == nil || strings.EqualFold(word, "now")) {
		return 0, false
	}
	local = z.ToLocal(now.UnixMicro())
	today := local - TimeOfDay(local)
	switch strings.ToLower(word) {
	case "epoch":
		return 0, true
	case "now":
		return local, true
	case "today":
		return today, true
	case "tomorrow":
		return today + MicrosPerDay, true
	case "yesterday":
		return today - MicrosPerDay, true
	default:
		return 0, false
	}
}
