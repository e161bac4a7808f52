package datetime

import "time"

// ParseDate reads text as a cast to a date does: [+-]yyyy[-[m]m[-[d]d]], and after a whole date
// anything that starts with a space or a T.
func ParseDate(text string) (days int32, ok bool) {
	if len(text) == len(plainDate) {
		if days, ok := parsePlainDate(text); ok {
			return days, true
		}
	}
	s := scanner{text: trim(text)}
	days, ok = s.date(7)
	return days, ok && (s.done() || s.accept(' ') || s.accept('T'))
}

const plainDate = "yyyy-mm-dd"

// parsePlainDate is the short way for text that starts as nearly all dates do.
func parsePlainDate(s string) (int32, bool) {
	_ = s[len(plainDate)-1]
	y0, y1, y2, y3, m0, m1, d0, d1 := s[0]-'0', s[1]-'0', s[2]-'0', s[3]-'0', s[5]-'0', s[6]-'0', s[8]-'0', s[9]-'0'
	if s[4] != '-' || s[7] != '-' || y0 > 9 || y1 > 9 || y2 > 9 || y3 > 9 || m0 > 9 || m1 > 9 || d0 > 9 || d1 > 9 {
		return 0, false
	}
	return MakeDate(int(y0*10+y1)*100+int(y2*10+y3), int(m0*10+m1), int(d0*10+d1))
}

// date consumes a date, of which the day, or the month and day, may be missing at the text's end.
func (s *scanner) date(yearDigits int) (int32, bool) {
	if s.pos == 0 && len(s.text) >= len(plainDate) {
		if days, ok := parsePlainDate(s.text); ok {
			s.pos = len(plainDate)
			return days, true
		}
	}
	sign := s.sign()
	year, ok := s.number(4, yearDigits)
	parts := [2]int{1, 1}
	for i := 0; i < len(parts) && ok && !s.done(); i++ {
		if ok = s.accept('-'); ok {
			parts[i], ok = s.number(1, 2)
		}
	}
	if !ok {
		return 0, false
	}
	return MakeDate(sign*year, parts[0], parts[1])
}

// clock consumes [h]h[:[m]m[:[s]s[.f]]]. Only a time with seconds may be followed by anything.
func (s *scanner) clock() (micros int64, ok bool) {
	hour, ok := s.number(1, 2)
	var parts [2]int
	for i := 0; i < len(parts) && ok && !s.done(); i++ {
		if ok = s.accept(':'); ok {
			parts[i], ok = s.number(1, 2)
		}
	}
	if s.accept('.') {
		micros, _ = s.fraction()
	}
	return micros + int64(hour*3600+parts[0]*60+parts[1])*MicrosPerSecond, ok && hour < 24 && parts[0] < 60 && parts[1] < 60
}

// Stamp is the parts of a timestamp's text.
type Stamp struct {
	date      int32
	timeOfDay int64
	// HasDate, HasTime and HasZone tell which parts the text states.
	HasDate, HasTime, HasZone bool
	offset                    int64          // of a stated zone that is not a region
	region                    *time.Location // or nil
}

// ParseStamp reads what a cast to a timestamp takes: a date as for [ParseDate], a time of day, or
// both with a space or a T between them. A zone may follow the seconds.
func ParseStamp(text string) (Stamp, bool) {
	var st Stamp
	s := scanner{text: trim(text)}
	var ok bool
	if isTime := len(s.text) > 2 && (s.text[1] == ':' || s.text[2] == ':'); !s.accept('T') && !isTime {
		st.HasDate = true
		if st.date, ok = s.date(6); !ok || s.done() {
			return st, ok
		}
		if !s.accept(' ') && !s.accept('T') {
			return st, false
		}
	}
	st.HasTime = true
	if st.timeOfDay, ok = s.clock(); !ok || s.done() {
		return st, ok
	}
	ok = st.setZone(trim(s.rest()))
	return st, ok
}

func (st *Stamp) setZone(name string) bool {
	st.HasZone = true
	if _, seconds, ok := fixedZone(name); ok {
		st.offset = int64(seconds) * MicrosPerSecond
		return true
	}
	st.region = findZone(name)
	return st.region != nil
}

// Local returns the date and time as they are written, and whether they are in range.
func (st Stamp) Local() (int64, bool) { return At(st.date, st.timeOfDay) }

// Instant returns the instant that st names in its own zone or else in z, and whether it is in range.
func (st Stamp) Instant(z *Zone) (int64, bool) {
	if st.HasZone && st.region == nil {
		return At(st.date, st.timeOfDay-st.offset)
	}
	local, ok := st.Local()
	instant := st.zone(z).ToUTC(local)
	return instant, ok && (instant^local >= 0 || max(local, -local) < MicrosPerDay)
}

func (st Stamp) zone(session *Zone) *Zone {
	if st.region != nil && st.region != session.location {
		if session.stated == nil || session.stated.location != st.region {
			session.stated = NewZone(st.region)
		}
		return session.stated
	}
	return session
}

// ParseTimestamp reads text as a cast to a timestamp does: see [ParseStamp]. Text with no zone is a
// local time in z, and text with no date is on the day that it is now.
func ParseTimestamp(text string, z *Zone, now time.Time) (instant int64, ok bool) {
	st, ok := ParseStamp(text)
	switch {
	case !ok:
		return 0, false
	case st.HasDate:
	case st.HasZone && st.region == nil:
		st.date = DateOf(now.UnixMicro() + st.offset)
	default:
		st.date = st.zone(z).Date(now.UnixMicro())
	}
	return st.Instant(z)
}

// ParseTimestampNTZ reads text as a cast to timestamp_ntz does. It needs a date, and ignores a zone.
func ParseTimestampNTZ(text string) (local int64, ok bool) {
	st, ok := ParseStamp(text)
	if !ok || !st.HasDate {
		return 0, false
	}
	return st.Local()
}
