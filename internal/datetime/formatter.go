package datetime

import (
	"slices"
	"strings"
)

// modifiedJulianEpoch is the modified Julian day of 1970-01-01.
const modifiedJulianEpoch = 40587

// moment is an instant split into the fields of its local time.
type moment struct {
	zone             *Zone
	instant          int64
	offset           int // seconds
	date             int32
	year, month, day int
	seconds, micros  int // since midnight, and since that second
}

// WritesDateOnly reports whether all the instants of a local date are written alike.
func (f *Formatter) WritesDateOnly() bool {
	return !slices.ContainsFunc(f.items, func(t item) bool { return t.letter != 0 && strings.IndexByte("GyuQqMLDdgEF", t.letter) < 0 })
}

// Append appends an instant as it reads in z. For a local time, give the zone of UTC.
func (f *Formatter) Append(buf []byte, instant int64, z *Zone) []byte {
	offset := z.Offset(instant)
	micros := TimeOfDay(instant + offset)
	m := moment{
		zone: z, instant: instant, offset: int(offset / MicrosPerSecond), date: DateOf(instant + offset),
		seconds: int(micros / MicrosPerSecond), micros: int(micros % MicrosPerSecond),
	}
	m.year, m.month, m.day = Civil(m.date)
	return m.appendItems(buf, f.items)
}

func (m *moment) appendItems(buf []byte, items []item) []byte {
	for i := range items {
		switch t := &items[i]; {
		case t.letter == 0 && len(t.text) == 1:
			buf = append(buf, t.text[0])
		case t.letter == 0:
			buf = append(buf, t.text...)
		case t.letter == 'S':
			buf = appendPadded(buf, uint64(1000*m.micros/powersOfTen[9-t.count]), t.count)
		case t.most > 0:
			buf = appendNumber(buf, t, m.field(t.letter))
		case t.letter == '[':
			buf = m.appendItems(buf, t.items)
		default:
			if words, first := t.words(); words != nil {
				buf = append(buf, words[m.field(t.letter)-first]...)
			} else {
				buf = m.appendZone(buf, t)
			}
		}
	}
	return buf
}

func (m *moment) field(letter byte) int {
	switch letter {
	case 'G':
		return min(max(m.year, 0), 1)
	case 'y':
		return max(m.year, 1-m.year)
	case 'u':
		return m.year
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'M', 'L':
		return m.month
	case 'd':
		return m.day
	case 'D':
		return YearDay(m.date)
	case 'g':
		return int(m.date) + modifiedJulianEpoch
	case 'E':
		return Weekday(m.date)
	case 'F':
		return (m.day-1)/7 + 1
	case 'a':
		return m.seconds / (12 * 3600)
	case 'H':
		return m.seconds / 3600
	case 'k':
		return (m.seconds/3600+23)%24 + 1
	case 'K':
		return m.seconds / 3600 % 12
	case 'h':
		return (m.seconds/3600+11)%12 + 1
	case 'm':
		return m.seconds / 60 % 60
	default:
		return m.seconds % 60
	}
}

func appendNumber(buf []byte, t *item, n int) []byte {
	switch {
	case t.most == 2:
		return appendTwo(buf, max(n, -n)%100)
	case n < 0:
		buf, n = append(buf, '-'), -n
	case t.isYear() && t.count >= 4 && n >= powersOfTen[t.count]:
		buf = append(buf, '+')
	case t.count == 4 && n < 10000:
		return appendTwo(appendTwo(buf, n/100), n%100)
	}
	return appendPadded(buf, uint64(n), t.count)
}

func (m *moment) appendZone(buf []byte, t *item) []byte {
	switch {
	case t.letter == 'V':
		return append(buf, m.zone.location.String()...)
	case t.letter == 'z':
		return appendZoneName(buf, m.zone.location, m.instant, t.count == 4)
	case t.isGMTOffset():
		return appendGMTOffset(buf, m.offset, t.count == 4)
	}
	style, zulu := t.offsetForm()
	if zulu && m.offset == 0 {
		return append(buf, 'Z')
	}
	return appendOffset(buf, m.offset, style)
}

func appendGMTOffset(buf []byte, offset int, full bool) []byte {
	if buf = append(buf, "GMT"...); offset == 0 {
		return buf
	}
	hour := len(buf) + 1
	buf = appendOffset(buf, offset, offsetStyle{colon: true, minutes: full || offset%60 != 0, seconds: true})
	if !full && buf[hour] == '0' {
		buf = append(buf[:hour], buf[hour+1:]...)
	}
	return buf
}
