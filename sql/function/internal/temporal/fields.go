package temporal

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var fieldFunctions = []function.Function{
	dateField("year", "The year of a date.", "2024", years),
	dateField("quarter", "The quarter of the year, from 1 to 4.", "1", quarters),
	dateField("month", "The month, from 1 to 12.", "2", months),
	dateField("day", "The day of the month, from 1.", "29", monthDays, "dayofmonth"),
	dateField("dayofyear", "The day of the year, from 1.", "60", yearDays),
	dateField("dayofweek", "The day of the week, from 1 for Sunday to 7 for Saturday.", "5", weekdays(1, 1)),
	dateField("weekday", "The day of the week, from 0 for Monday to 6 for Sunday.", "3", weekdays(0, 0)),
	dateField("weekofyear", "The ISO 8601 week. Weeks start on Monday, and week 1 holds the year's first Thursday.", "9", weeks),
	timeField("hour", "The hour of the day, from 0 to 23.", "13", hours),
	timeField("minute", "The minute of the hour.", "45", minutes),
	timeField("second", "The whole seconds of the minute.", "30", seconds),
	{
		Name: "dayname", Usage: "dayname(date)", Doc: "The first three letters of the weekday's English name.",
		Examples: example("dayname(DATE'2024-02-29')", "Thu"),
		Scalar: function.Overloads(function.Unary(types.Date, types.String, func(date int32) string {
			short, _ := datetime.WeekdayName(datetime.Weekday(date))
			return short
		})),
	},
	{
		Name: "monthname", Usage: "monthname(date)", Doc: "The first three letters of the month's English name.",
		Examples: example("monthname(DATE'2024-02-29')", "Feb"),
		Scalar: function.Overloads(function.Unary(types.Date, types.String, func(date int32) string {
			_, month, _ := datetime.Civil(date)
			return datetime.MonthName(month)
		})),
	},
}

// dateLoop computes a field of each date.
type dateLoop func(out, dates []int32)

// timeLoop computes a field of each timestamp, as it reads in a zone.
type timeLoop func(out []int32, stamps []int64, z *datetime.Zone)

func dateField(name, doc, want string, run dateLoop, aliases ...string) function.Function {
	return function.Function{
		Name: name, Aliases: aliases, Usage: name + "(date)", Doc: doc, Examples: example(name+"(DATE'2024-02-29')", want),
		Scalar: function.Overloads(loop(types.Date, types.Int, run)),
	}
}

func timeField(name, doc, want string, run timeLoop) function.Function {
	return function.Function{
		Name: name, Usage: name + "(timestamp)", Doc: doc, Examples: example(name+"(TIMESTAMP'2024-02-29 13:45:30.5')", want),
		Scalar: func(c *function.Call) (*function.Scalar, error) {
			t := stampType(c, 0)
			_, err := c.Expect(1, t)
			return run.scalar(c, t), err
		},
	}
}

func (run timeLoop) scalar(c *function.Call, t types.Type) *function.Scalar {
	return total(zoned(c, t, signature(types.Int, t), func(f *function.Frame, z *datetime.Zone) error {
		run(vector.Values[int32](f.Out), vector.Values[int64](f.Args[0]), z)
		return nil
	}))
}

func years(out, dates []int32) {
	for i, date := range dates {
		out[i] = int32(datetime.Year(date))
	}
}

func quarters(out, dates []int32) {
	months(out, dates)
	for i, month := range out {
		out[i] = (month + 2) / 3
	}
}

func months(out, dates []int32) {
	for i, date := range dates {
		out[i] = int32(datetime.Month(date))
	}
}

func monthDays(out, dates []int32) {
	for i, date := range dates {
		out[i] = int32(datetime.MonthDay(date))
	}
}

func yearDays(out, dates []int32) {
	for i, date := range dates {
		out[i] = int32(datetime.YearDay(date))
	}
}

// weekdays numbers the days from first, in a week that starts the given days before Monday.
func weekdays(beforeMonday, first int) dateLoop {
	return func(out, dates []int32) {
		for i, date := range dates {
			out[i] = int32((datetime.Weekday(date)+beforeMonday)%7 + first)
		}
	}
}

func weeks(out, dates []int32) {
	for i, date := range dates {
		_, week := datetime.ISOWeek(date)
		out[i] = int32(week)
	}
}

func weekYears(out, dates []int32) {
	for i, date := range dates {
		year, _ := datetime.ISOWeek(date)
		out[i] = int32(year)
	}
}

func hours(out []int32, stamps []int64, z *datetime.Zone) {
	for i, stamp := range stamps {
		out[i] = int32(uint64(datetime.TimeOfDay(stamp+z.Offset(stamp))) / datetime.MicrosPerHour)
	}
}

func minutes(out []int32, stamps []int64, z *datetime.Zone) {
	for i, stamp := range stamps {
		out[i] = int32(uint64(datetime.FloorMod(stamp+z.Offset(stamp), datetime.MicrosPerHour)) / datetime.MicrosPerMinute)
	}
}

func seconds(out []int32, stamps []int64, z *datetime.Zone) {
	for i, stamp := range stamps {
		out[i] = int32(uint64(datetime.FloorMod(stamp+z.Offset(stamp), datetime.MicrosPerMinute)) / datetime.MicrosPerSecond)
	}
}
