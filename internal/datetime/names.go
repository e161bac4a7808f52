package datetime

import "time"

// names are the words for the values of a field, from its first value on.
type names struct {
	first       int
	short, full []string
}

var (
	eraNames     = names{0, []string{"BC", "AD"}, []string{"Before Christ", "Anno Domini"}}
	halfDayNames = names{0, []string{"AM", "PM"}, nil}
	quarterNames = names{1, []string{"Q1", "Q2", "Q3", "Q4"}, []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}}
	monthNames   = abbreviate(1, 12, func(i int) string { return time.Month(i + 1).String() })
	weekdayNames = abbreviate(0, 7, func(i int) string { return time.Weekday((i + 1) % 7).String() })
)

func abbreviate(first, count int, name func(int) string) names {
	n := names{first: first}
	for i := range count {
		n.short, n.full = append(n.short, name(i)[:3]), append(n.full, name(i))
	}
	return n
}

// words returns the names that an item which is not a number uses, and the value of the first.
func (t *item) words() (words []string, first int) {
	var n *names
	switch t.letter {
	case 'G':
		n = &eraNames
	case 'a':
		n = &halfDayNames
	case 'Q', 'q':
		n = &quarterNames
	case 'M', 'L':
		n = &monthNames
	case 'E':
		n = &weekdayNames
	default:
		return nil, 0
	}
	if t.count == 4 {
		return n.full, n.first
	}
	return n.short, n.first
}

// MonthName returns the first three letters of the name of a month from 1 to 12.
func MonthName(month int) string { return monthNames.short[month-1] }

// WeekdayName returns the first three letters and the whole of the name of a [Weekday].
func WeekdayName(weekday int) (short, full string) {
	return weekdayNames.short[weekday], weekdayNames.full[weekday]
}

// zoneName is what a region is called while it has an offset. Text that gives a name means the region.
type zoneName struct {
	short   string
	minutes int
	full    string
	region  string
}

var zoneNames = []zoneName{
	{"UTC", 0, "Coordinated Universal Time", "UTC"},
	{"GMT", 0, "Greenwich Mean Time", "GMT"},
	{"BST", 60, "British Summer Time", "Europe/London"},
	{"WET", 0, "Western European Standard Time", "Europe/Lisbon"},
	{"WEST", 60, "Western European Summer Time", "Europe/Lisbon"},
	{"CET", 60, "Central European Standard Time", "Europe/Paris"},
	{"CEST", 120, "Central European Summer Time", "Europe/Paris"},
	{"EET", 120, "Eastern European Standard Time", "Europe/Bucharest"},
	{"EEST", 180, "Eastern European Summer Time", "Europe/Bucharest"},
	{"MSK", 180, "Moscow Standard Time", "Europe/Moscow"},
	{"SAST", 120, "South Africa Standard Time", "Africa/Johannesburg"},
	{"AST", -240, "Atlantic Standard Time", "America/Halifax"},
	{"ADT", -180, "Atlantic Daylight Time", "America/Halifax"},
	{"EST", -300, "Eastern Standard Time", "America/New_York"},
	{"EDT", -240, "Eastern Daylight Time", "America/New_York"},
	{"CST", -360, "Central Standard Time", "America/Chicago"},
	{"CDT", -300, "Central Daylight Time", "America/Chicago"},
	{"MST", -420, "Mountain Standard Time", "America/Denver"},
	{"MDT", -360, "Mountain Daylight Time", "America/Denver"},
	{"PST", -480, "Pacific Standard Time", "America/Los_Angeles"},
	{"PDT", -420, "Pacific Daylight Time", "America/Los_Angeles"},
	{"AKST", -540, "Alaska Standard Time", "America/Anchorage"},
	{"AKDT", -480, "Alaska Daylight Time", "America/Anchorage"},
	{"HST", -600, "Hawaii-Aleutian Standard Time", "Pacific/Honolulu"},
	{"BRT", -180, "Brasilia Standard Time", "America/Sao_Paulo"},
	{"GST", 240, "Gulf Standard Time", "Asia/Dubai"},
	{"IST", 330, "India Standard Time", "Asia/Kolkata"},
	{"NPT", 345, "Nepal Time", "Asia/Kathmandu"},
	{"CST", 480, "China Standard Time", "Asia/Shanghai"},
	{"HKT", 480, "Hong Kong Standard Time", "Asia/Hong_Kong"},
	{"SGT", 480, "Singapore Standard Time", "Asia/Singapore"},
	{"JST", 540, "Japan Standard Time", "Asia/Tokyo"},
	{"KST", 540, "Korean Standard Time", "Asia/Seoul"},
	{"AEST", 600, "Australian Eastern Standard Time", "Australia/Sydney"},
	{"AEDT", 660, "Australian Eastern Daylight Time", "Australia/Sydney"},
	{"NZST", 720, "New Zealand Standard Time", "Pacific/Auckland"},
	{"NZDT", 780, "New Zealand Daylight Time", "Pacific/Auckland"},
}

func (n *zoneName) text(full bool) string {
	if full {
		return n.full
	}
	return n.short
}

// appendZoneName appends what a zone is called at an instant, or its offset if no name is known.
func appendZoneName(buf []byte, location *time.Location, instant int64, full bool) []byte {
	short, offset := time.UnixMicro(instant).In(location).Zone()
	for i := range zoneNames {
		if n := &zoneNames[i]; n.minutes*60 == offset && (n.short == short || n.region == location.String()) {
			return append(buf, n.text(full)...)
		}
	}
	if _, _, fixed := fixedZone(location.String()); fixed || !full && isLetter(short[0]) {
		return append(buf, short...)
	}
	return appendOffset(append(buf, "GMT"...), offset, offsetStyle{colon: true, minutes: true})
}
