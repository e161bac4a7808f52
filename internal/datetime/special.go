package datetime

import (
	"strings"
	"time"

	"github.com/glintsql/glint/sql/types"
)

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
