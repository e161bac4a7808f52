// Package datetime holds Spark's rules for dates, timestamps, time zones and intervals, on the
// proleptic Gregorian calendar.
//
// A date is a count of days since 1970-01-01. A timestamp is a count of microseconds since the start
// of that day: an instant if it is counted in UTC, and a local time if it is read off a wall clock.
// A [Zone] converts between the two. Parsing and formatting allocate only for errors.
package datetime

import "math/bits"

// The lengths of the fixed units.
const (
	MicrosPerMilli  = 1000
	MicrosPerSecond = 1000 * MicrosPerMilli
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// The conversions count from a March 1st that is earlier than any date, so that leap days end their
// years and all divisions are unsigned. The method is Neri and Schneider's, in "Euclidean affine
// functions and their application to calendar algorithms".
const (
	daysPerEra  = 146097 // in 400 years
	originEras  = 1 << 22
	originYears = 400 * originEras
	originDays  = daysPerEra*originEras + 719468
	marchToJan  = 306 // days
)

// marchYear returns the year, begun on March 1st, that a date is in, and its day in it from zero.
func marchYear(days int32) (year int, day uint32) {
	n := 4*uint64(int64(days)+originDays) + 3
	century := n / daysPerEra
	p := 2939745 * (n%daysPerEra | 3)
	return int(100*century+p>>32) - originYears, uint32(p) / (2939745 * 4)
}

// Year returns the year of a date. The year before 1 is 0.
func Year(days int32) int {
	year, day := marchYear(days)
	return year + int((day+512-marchToJan)>>9)
}

// Month returns the month of a date, from 1 to 12.
func Month(days int32) int {
	_, day := marchYear(days)
	return int(marchDays[day%512].month)
}

// MonthDay returns the day of the month of a date, from 1.
func MonthDay(days int32) int {
	_, day := marchYear(days)
	return int(marchDays[day%512].day)
}

// Civil returns the year, month and day of a date.
func Civil(days int32) (year, month, day int) {
	year, n := marchYear(days)
	d := marchDays[n%512]
	return year + int((n+512-marchToJan)>>9), int(d.month), int(d.day)
}

// marchDays has the month and day of each day of a year begun in March. Its length spares a bounds check.
var marchDays = func() (table [512]struct{ month, day uint8 }) {
	for i := range 366 {
		n := 2141*i + 197913
		table[i].month, table[i].day = uint8((n>>16-1)%12+1), uint8(n&0xffff/2141+1)
	}
	return table
}()

// Days returns the date of a year, a month from 1 to 12 and a day, which may run past the month.
// It is exact for a billion years each way, which is more than a date holds.
func Days(year, month, day int) int64 {
	early := uint64(month-3) >> 63
	y, m := uint64(year+originYears)-early, uint64(month)+12*early
	century := y / 100
	return int64(1461*y/4-century+century/4+(979*m-2919)/32) + int64(day) - 1 - originDays
}

// MakeDate returns the date of a year, month and day, if there is one.
func MakeDate(year, month, day int) (int32, bool) {
	const maxYear = 1 << 23
	if year < -maxYear || year > maxYear || month < 1 || month > 12 || day < 1 || day > 28 && day > DaysIn(year, month) {
		return 0, false
	}
	days := Days(year, month, day)
	return int32(days), days == int64(int32(days))
}

// DaysIn returns the length of a month.
func DaysIn(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// Weekday returns 0 for a Monday, up to 6 for a Sunday.
func Weekday(days int32) int { return int(uint64(int64(days)+7<<31+3) % 7) }

// YearDay returns 1 for January 1st, up to 366.
func YearDay(days int32) int { return int(int64(days)-Days(Year(days), 1, 1)) + 1 }

// ISOWeek returns the ISO 8601 week of a date and the year that the week belongs to.
func ISOWeek(days int32) (year, week int) {
	thursday := days + int32(3-Weekday(days))
	return Year(thursday), (YearDay(thursday)-1)/7 + 1
}

// AddMonths moves a date by whole months, to the month's last day if it lacks the same one. It
// reports whether the result is in range.
func AddMonths(days, months int32) (int32, bool) {
	year, month, day := Civil(days)
	total := uint64(year+originYears)*12 + uint64(month-1) + uint64(months)
	year, month = int(total/12)-originYears, int(total%12)+1
	if day > 28 {
		day = min(day, DaysIn(year, month))
	}
	moved := Days(year, month, day)
	return int32(moved), moved == int64(int32(moved))
}

// FloorDiv divides x by a positive y, rounding down.
func FloorDiv(x, y int64) int64 { return x/y + (x%y)>>63 }

// FloorMod returns what FloorDiv leaves over, which is never negative.
func FloorMod(x, y int64) int64 { return x%y + y&((x%y)>>63) }

// DateOf returns the date of a local time.
func DateOf(local int64) int32 { return int32(FloorDiv(local, MicrosPerDay)) }

// TimeOfDay returns the microseconds from midnight to a local time.
func TimeOfDay(local int64) int64 { return FloorMod(local, MicrosPerDay) }

// At returns the local time that is micros after a date's midnight, and whether it is in range.
func At(days int32, micros int64) (int64, bool) { return MulAdd(int64(days), MicrosPerDay, micros) }

// MulAdd returns count*unit + rest for a positive unit, and whether that fits an int64.
func MulAdd(count, unit, rest int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(count), uint64(unit))
	lo, carry := bits.Add64(lo, uint64(rest), 0)
	return int64(lo), int64(hi+carry)-unit&(count>>63)+rest>>63 == int64(lo)>>63
}
