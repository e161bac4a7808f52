package datetime

import "strings"

// The fields that a text can state.
const (
	eraField = iota
	yearField
	monthField
	dayField
	yearDayField
	julianField
	halfDayField
	hourField
	halfDayHourField
	minuteField
	secondField
	nanosField
	fieldCount
)

// reading is a text and what has been read of it so far.
type reading struct {
	scanner
	values [fieldCount]int
	stated uint // a bit for each field
	stamp  Stamp
}

// Parse reads the whole of a text. Fields that it does not state are those of 1970-01-01 00:00:00.
func (p *Parser) Parse(text string) (Stamp, bool) {
	r := reading{scanner: scanner{text: text}}
	r.values[eraField], r.values[yearField], r.values[monthField], r.values[dayField] = 1, 1970, 1, 1
	if !r.items(p.items) || !r.done() {
		return Stamp{}, false
	}
	ok := r.resolveDate() && r.resolveTime()
	return r.stamp, ok
}

func (r *reading) has(field int) bool { return r.stated&(1<<field) != 0 }

// agrees reports whether a field is not stated or has the value.
func (r *reading) agrees(field, value int) bool { return !r.has(field) || r.values[field] == value }

func (r *reading) set(field, value int) bool {
	ok := r.agrees(field, value)
	r.values[field], r.stated = value, r.stated|1<<field
	return ok
}

func (r *reading) items(items []item) bool {
	for i := range items {
		ok := true
		switch t := &items[i]; {
		case t.letter == 0:
			ok = len(t.text) == 1 && r.accept(t.text[0]) || r.acceptFold(t.text)
		case t.most > 0:
			ok = r.numeral(t)
		case t.letter == '[':
			if before := *r; !r.items(t.items) {
				*r = before
			}
		default:
			ok = r.word(t)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (r *reading) numeral(t *item) bool {
	padded := t.isYear() && t.count >= 4 // such a year has a plus sign just when it overflows its width
	minus := t.most == maxDigits && r.accept('-')
	plus := padded && !minus && r.accept('+')
	start, most := r.pos, t.most
	if t.reserved > 0 {
		run := 0
		for start+run < len(r.text) && run < most+t.reserved && isDigit(r.text[start+run]) {
			run++
		}
		most = max(t.least, run-t.reserved)
	}
	n, ok := r.number(t.least, most)
	switch digits := r.pos - start; {
	case !ok, minus && n == 0, padded && !minus && plus != (digits > t.count):
		return false
	case minus:
		n = -n
	case t.letter == 'S':
		n *= powersOfTen[9-digits]
	case t.isYear() && t.count == 2:
		n += 2000
	}
	return r.setLetter(t.letter, n)
}

func (r *reading) setLetter(letter byte, n int) bool {
	switch letter {
	case 'G':
		return r.set(eraField, n)
	case 'y':
		return n > 0 && r.set(yearField, n)
	case 'u':
		return r.set(yearField, n)
	case 'M', 'L':
		return r.set(monthField, n)
	case 'd':
		return r.set(dayField, n)
	case 'D':
		return r.set(yearDayField, n)
	case 'g':
		return r.set(julianField, n)
	case 'a':
		return r.set(halfDayField, n)
	case 'H':
		return uint(n) < 24 && r.set(hourField, n)
	case 'k':
		return uint(n-1) < 24 && r.set(hourField, n%24)
	case 'K':
		return uint(n) < 12 && r.set(halfDayHourField, n)
	case 'h':
		return uint(n-1) < 12 && r.set(halfDayHourField, n%12)
	case 'm':
		return uint(n) < 60 && r.set(minuteField, n)
	case 's':
		return uint(n) < 60 && r.set(secondField, n)
	default:
		return r.set(nanosField, n)
	}
}

func (r *reading) word(t *item) bool {
	words, first := t.words()
	for i, w := range words {
		if r.acceptFold(w) {
			return r.setLetter(t.letter, first+i)
		}
	}
	switch {
	case words != nil:
		return false
	case t.letter == 'V':
		return r.zoneID()
	case t.letter == 'z':
		return r.zoneName(t.count == 4) || r.zoneID()
	case t.isGMTOffset():
		return r.gmtOffset(t.count == 4)
	}
	style, zulu := t.offsetForm()
	if zulu && r.acceptFold("Z") {
		return r.setOffset(0)
	}
	return r.offset(style, 2)
}

func (r *reading) setOffset(seconds int) bool {
	r.stamp.HasZone, r.stamp.offset = true, int64(seconds)*MicrosPerSecond
	return max(seconds, -seconds) <= maxOffsetSeconds
}

func (r *reading) hasSign() bool { return !r.done() && (r.text[r.pos] == '+' || r.text[r.pos] == '-') }

func (r *reading) offset(style offsetStyle, hourDigits int) bool {
	signed, sign := r.hasSign(), r.sign()
	hours, ok := r.number(hourDigits, 2)
	part := func() (int, bool) {
		start := r.pos
		if !style.colon || r.accept(':') {
			if n, ok := r.number(2, 2); ok && n < 60 {
				return n, true
			}
		}
		r.pos = start
		return 0, false
	}
	minutes, hasMinutes := part()
	seconds := 0
	if hasMinutes && style.seconds {
		seconds, _ = part()
	}
	return signed && ok && (hasMinutes || !style.minutes) && r.setOffset(sign*(hours*3600+minutes*60+seconds))
}

func (r *reading) gmtOffset(full bool) bool {
	switch {
	case !r.acceptFold("GMT"):
		return false
	case !r.hasSign():
		return r.setOffset(0)
	case full:
		return r.offset(offsetStyle{colon: true, minutes: true, seconds: true}, 2)
	default:
		return r.offset(offsetStyle{colon: true, seconds: true}, 1)
	}
}

func (r *reading) zoneName(full bool) bool {
	start := r.pos
	for i := range zoneNames {
		if n := &zoneNames[i]; r.acceptFold(n.text(full)) && !r.hasSign() {
			return r.stamp.setZone(n.region)
		}
		r.pos = start
	}
	return false
}

// zoneID consumes an offset, alone or after a prefix, or the name of a region.
func (r *reading) zoneID() bool {
	prefixed := r.acceptFold("UTC") || r.acceptFold("GMT") || r.acceptFold("UT")
	if r.hasSign() {
		return r.offset(offsetStyle{colon: true, minutes: true, seconds: true}, 2)
	}
	if prefixed {
		return r.setOffset(0)
	}
	start := r.pos
	for !r.done() && (isLetter(r.text[r.pos]) || isDigit(r.text[r.pos]) || strings.IndexByte("/_+-", r.text[r.pos]) >= 0) {
		r.pos++
	}
	name := r.text[start:r.pos]
	return shortZones[name] == "" && r.stamp.setZone(name)
}

func (r *reading) resolveDate() bool {
	year := r.values[yearField]
	if r.values[eraField] == 0 && r.has(yearField) {
		year = 1 - year
	}
	r.stamp.HasDate = true
	var days int
	switch {
	case r.has(julianField):
		days = r.values[julianField] - modifiedJulianEpoch
	case r.has(yearDayField):
		first, ok := MakeDate(year, 1, 1)
		if days = int(first) + r.values[yearDayField] - 1; !ok || Year(int32(days)) != year {
			return false
		}
	default:
		var ok bool
		r.stamp.date, ok = MakeDate(year, r.values[monthField], r.values[dayField])
		return ok
	}
	r.stamp.date = int32(days)
	y, month, day := Civil(r.stamp.date)
	return int(r.stamp.date) == days && (y == year || !r.has(yearField)) && r.agrees(monthField, month) && r.agrees(dayField, day)
}

func (r *reading) resolveTime() bool {
	hour := r.values[hourField]
	if !r.has(hourField) {
		hour = 12*r.values[halfDayField] + r.values[halfDayHourField]
	}
	r.stamp.HasTime = r.stated>>halfDayField != 0
	seconds := hour*3600 + r.values[minuteField]*60 + r.values[secondField]
	r.stamp.timeOfDay = int64(seconds)*MicrosPerSecond + int64(r.values[nanosField]/1000)
	return r.agrees(halfDayField, hour/12) && r.agrees(halfDayHourField, hour%12)
}
