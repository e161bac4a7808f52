package datetime

import (
	"math"
	"slices"
	"sort"
	"time"
)

// Zone converts between instants and the local times of one time zone. It remembers the periods
// between clock changes that it has met, so it is for one goroutine.
type Zone struct {
	location *time.Location
	current  period
	known    []period // in order
	stated   *Zone    // the last other region that a parsed text named
}

// period is the instants from first to last, in all of which local time is ahead of UTC by offset.
type period struct{ first, last, offset int64 }

// maxKnownPeriods covers centuries of daylight saving.
const maxKnownPeriods = 1024

// NewZone returns a converter for a location. Nil means UTC.
func NewZone(location *time.Location) *Zone {
	if location == nil {
		location = time.UTC
	}
	z := &Zone{location: location}
	z.current = z.load(0)
	return z
}

// Location returns the location that z was made for.
func (z *Zone) Location() *time.Location { return z.location }

// Fixed returns the zone's offset in microseconds, and whether it never changes.
func (z *Zone) Fixed() (offset int64, ok bool) {
	return z.current.offset, z.current.first == math.MinInt64 && z.current.last == math.MaxInt64
}

// Offset returns the microseconds by which local time is ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if instant < z.current.first || instant > z.current.last {
		z.seek(instant)
	}
	return z.current.offset
}

// ToLocal returns the local time of an instant.
func (z *Zone) ToLocal(instant int64) int64 { return instant + z.Offset(instant) }

// ToUTC returns the instant of a local time. A time that a clock change repeats is its first
// occurrence, and one that it skips moves later by the length of the gap.
func (z *Zone) ToUTC(local int64) int64 {
	// No offset is as long as a day, so the search starts in or before the right period.
	offset := z.Offset(max(local, math.MinInt64+MicrosPerDay) - MicrosPerDay)
	for local-offset > z.current.last {
		change := z.current.last + 1
		next := z.Offset(change)
		if local-next < change {
			break
		}
		offset = next
	}
	return local - offset
}

// ToUTCKeeping is like ToUTC, but takes the occurrence of a repeated time that has the given offset.
func (z *Zone) ToUTCKeeping(local, offset int64) int64 {
	if z.Offset(local-offset) == offset {
		return local - offset
	}
	return z.ToUTC(local)
}

// Date returns the local date of an instant.
func (z *Zone) Date(instant int64) int32 { return DateOf(z.ToLocal(instant)) }

// Midnight returns the first instant of a local date, and whether it is in range.
func (z *Zone) Midnight(days int32) (int64, bool) {
	local, ok := At(days, 0)
	return z.ToUTC(local), ok
}

// Add moves an instant by months and then days on the local calendar, and then by micros of elapsed
// time. It reports whether the result is in range.
func (z *Zone) Add(instant int64, months int32, days, micros int64) (int64, bool) {
	if months != 0 {
		offset := z.Offset(instant)
		date, dateFits := AddMonths(DateOf(instant+offset), months)
		local, fits := At(date, TimeOfDay(instant+offset))
		if !dateFits || !fits {
			return 0, false
		}
		instant = z.ToUTCKeeping(local, offset)
	}
	if days != 0 {
		offset := z.Offset(instant)
		local, fits := MulAdd(days, MicrosPerDay, instant+offset)
		if !fits {
			return 0, false
		}
		instant = z.ToUTCKeeping(local, offset)
	}
	sum := instant + micros
	return sum, (sum < instant) == (micros < 0)
}

func (z *Zone) seek(instant int64) {
	i := sort.Search(len(z.known), func(i int) bool { return z.known[i].last >= instant })
	if i < len(z.known) && z.known[i].first <= instant {
		z.current = z.known[i]
		return
	}
	z.current = z.load(instant)
	if len(z.known) < maxKnownPeriods {
		z.known = slices.Insert(z.known, i, z.current)
	}
}

func (z *Zone) load(instant int64) period {
	t := time.UnixMicro(instant).In(z.location)
	_, seconds := t.Zone()
	p := period{first: math.MinInt64, last: math.MaxInt64, offset: int64(seconds) * MicrosPerSecond}
	start, end := t.ZoneBounds()
	if first, ok := MulAdd(start.Unix(), MicrosPerSecond, 0); ok && !start.IsZero() {
		p.first = first
	}
	if last, ok := MulAdd(end.Unix(), MicrosPerSecond, -1); ok && !end.IsZero() {
		p.last = last
	}
	// Where a rule stands for the clock changes, package time ends every year after 365 days.
	if p.last < instant {
		p.last += MicrosPerDay
	}
	return p
}
