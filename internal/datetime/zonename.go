package datetime

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that regions load on a host without a zone database

	"github.com/glintsql/glint/sql/sqlerr"
)

// shortZones are the three-letter names that Java takes.
//
//nolint:misspell // ECT is a zone
var shortZones = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
	"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
	"CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EST": "-05:00", "HST": "-10:00",
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
	"MST": "-07:00", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
	"SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}

// regions maps the names of the regions loaded so far to their immutable locations.
var regions sync.Map

// LoadZone returns the zone with a name: a region such as "Europe/Paris", one of Java's short names
// such as "PST", "Z", or an offset such as "+1", "-0330" or "+05:30", alone or after "UTC", "GMT" or
// "UT". The location's name is the normal form. The host's own zone has no name.
func LoadZone(name string) (*time.Location, error) {
	if location := findZone(name); location != nil {
		return location, nil
	}
	return nil, sqlerr.InvalidTimezone.New("%q is not a time zone; give a region such as 'Europe/Paris' or an offset such as '+01:00'", name)
}

func findZone(name string) *time.Location {
	if long, ok := shortZones[name]; ok {
		name = long
	}
	prefix, offset, ok := fixedZone(name)
	switch {
	case !ok:
		return findRegion(name)
	case prefix == "UTC" && offset == 0:
		return time.UTC
	case prefix == "" && offset == 0:
		return time.FixedZone("Z", 0)
	case offset == 0:
		return time.FixedZone(prefix, 0)
	default:
		return time.FixedZone(string(appendOffset([]byte(prefix), offset, offsetStyle{colon: true, minutes: true, seconds: true})), offset)
	}
}

func findRegion(name string) *time.Location {
	if location, ok := regions.Load(name); ok {
		return location.(*time.Location)
	}
	// The host's database has names that Java's lacks; "localtime" and other files are in lower case.
	if name == "" || name[0] < 'A' || name[0] > 'Z' || name == "Local" || name == "Factory" || name == "ROC" ||
		strings.Contains(name, ".") || strings.Contains(name, "//") {
		return nil
	}
	name = strings.Clone(name)
	location, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	regions.Store(name, location)
	return location
}

// fixedZone reads a name that states an offset, which it returns in seconds.
func fixedZone(name string) (prefix string, offset int, ok bool) {
	if name == "Z" {
		return "", 0, true
	}
	for _, p := range [...]string{"UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(name, p); found {
			if rest == "" {
				return p, 0, true
			}
			prefix, name = p, rest
			break
		}
	}
	offset, ok = parseOffset(name)
	return prefix, offset, ok
}

const maxOffsetSeconds = 18 * 3600

// parseOffset reads a sign and then h[h], hhmm, hhmmss, h[h]:m[m] or h[h]:mm:ss.
func parseOffset(text string) (int, bool) {
	s := scanner{text: text}
	sign := s.sign()
	if s.pos == 0 {
		return 0, false
	}
	var minutes, seconds int
	hours, ok := s.number(1, 6)
	switch digits := s.pos - 1; {
	case digits == 6:
		hours, minutes, seconds = hours/10000, hours/100%100, hours%100
	case digits == 4:
		hours, minutes = hours/100, hours%100
	case digits > 2:
		return 0, false
	case ok && s.accept(':'):
		start := s.pos
		if minutes, ok = s.number(1, 2); s.pos == start+2 && s.accept(':') {
			seconds, ok = s.number(2, 2)
		}
	}
	total := hours*3600 + minutes*60 + seconds
	return sign * total, ok && s.done() && minutes < 60 && seconds < 60 && total <= maxOffsetSeconds
}

// offsetStyle is a way to write an offset from UTC.
type offsetStyle struct {
	colon   bool
	minutes bool // written even when zero
	seconds bool // written unless zero
}

func appendOffset(buf []byte, offset int, style offsetStyle) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	buf = appendTwo(append(buf, sign), offset/3600)
	part := func(n int) {
		if style.colon {
			buf = append(buf, ':')
		}
		buf = appendTwo(buf, n)
	}
	if minutes := offset / 60 % 60; style.minutes || minutes != 0 {
		part(minutes)
	}
	if seconds := offset % 60; style.seconds && seconds != 0 {
		part(seconds)
	}
	return buf
}
