package temporal

import (
	"math"
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var shiftFunctions = []function.Function{
	{
		Name: "date_add", Aliases: []string{"dateadd"}, Usage: "date_add(date, days)",
		Doc:      "The date some days later. With a unit and two more arguments it is timestampadd.",
		Examples: example("date_add(DATE'2024-02-28', 2)", "2024-03-01"),
		Scalar:   orWithUnit(bindDays(1), bindTimestampAdd),
	},
	{
		Name: "date_sub", Usage: "date_sub(date, days)", Doc: "The date some days earlier.",
		Examples: example("date_sub(DATE'2024-03-01', 1)", "2024-02-29"),
		Scalar:   bindDays(-1),
	},
	{
		Name: "datediff", Aliases: []string{"date_diff"}, Usage: "datediff(end, start)",
		Doc:      "The days from start to end. With a unit and two more arguments it is timestampdiff.",
		Examples: example("datediff(DATE'2024-03-01', DATE'2024-02-01')", "29"),
		Scalar:   orWithUnit(function.Overloads(addInts(types.Date, types.Int, -1)), bindTimestampDiff),
	},
	{
		Name: "add_months", Usage: "add_months(date, months)",
		Doc:      "The same day some months later, or the last day of that month if it is too short.",
		Examples: example("add_months(DATE'2024-01-31', 1)", "2024-02-29"),
		Scalar:   function.Overloads(addMonths(types.Int, 1)),
	},
	{
		Name: "last_day", Usage: "last_day(date)", Doc: "The last day of the date's month.",
		Examples: example("last_day(DATE'2023-02-10')", "2023-02-28"),
		Scalar:   function.Overloads(loop(types.Date, types.Date, lastDays)),
	},
	{
		Name: "next_day", Usage: "next_day(date, weekday)",
		Doc:      "The first later date on the weekday, which is an English name or its first two or three letters.",
		Examples: example("next_day(DATE'2024-02-29', 'Mon')", "2024-03-04"),
		Scalar:   function.Overloads(function.BinaryErr(types.Date, types.String, types.Date, nextDay)),
	},
	{
		Name: "months_between", Usage: "months_between(end, start[, round])",
		Doc: "The months from start to end. It is whole if both are on the same day of the month, or both on the last; " +
			"otherwise a month counts as 31 days. It is rounded to 8 places unless round is false.",
		Examples: example("months_between(DATE'2024-03-16', DATE'2024-01-01')", "2.48387097"),
		Scalar:   bindMonthsBetween,
	},
}

// orWithUnit binds a call of three arguments with its second binder.
func orWithUnit(plain, withUnit function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if len(c.Args) == 3 && c.Args[0].Type == types.String {
			return withUnit(c)
		}
		return plain(c)
	}
}

// isDayCount reports whether a date may be moved by a number of type t.
func isDayCount(t types.Type) bool { return t.IsIntegral() && t != types.BigInt }

func bindDays(sign int32) function.Binder[function.Scalar] {
	s := addInts(types.Int, types.Date, sign)
	return func(c *function.Call) (*function.Scalar, error) {
		if _, err := c.Expect(2, s.Params...); err != nil {
			return nil, err
		}
		if t := c.Args[1].Type; t.IsNumeric() && !isDayCount(t) {
			return nil, c.Mismatch("the days must be an int, a smallint or a tinyint")
		}
		return s, nil
	}
}

// addInts adds a date and sign times a second date or count of days.
func addInts(second, result types.Type, sign int32) *function.Scalar {
	return loop2(types.Date, second, result, func(out, dates, others []int32) {
		out, others = out[:len(dates)], others[:len(dates)]
		for i, date := range dates {
			out[i] = date + sign*others[i]
		}
	})
}

// addMonths moves a date by sign times a count of months of type t.
func addMonths(t types.Type, sign int32) *function.Scalar {
	return &function.Scalar{Signature: signature(types.Date, types.Date, t), New: function.Stateless(func(f *function.Frame) error {
		out, counts := vector.Values[int32](f.Out), vector.Values[int32](f.Args[1])
		for i, date := range vector.Values[int32](f.Args[0]) {
			var fits bool
			if out[i], fits = datetime.AddMonths(date, sign*counts[i]); !fits {
				if err := f.Fail(i, errDateOverflow); err != nil {
					return err
				}
			}
		}
		return nil
	})}
}

func lastDays(out, dates []int32) {
	for i, date := range dates {
		year, month, day := datetime.Civil(date)
		out[i] = date + int32(datetime.DaysIn(year, month)-day)
	}
}

func nextDay(date int32, name string) (int32, error) {
	for weekday := range 7 {
		short, full := datetime.WeekdayName(weekday)
		if strings.EqualFold(name, short) || strings.EqualFold(name, short[:2]) || strings.EqualFold(name, full) {
			return date + int32((weekday-datetime.Weekday(date)+6)%7+1), nil
		}
	}
	return 0, sqlerr.IllegalDayOfWeek.New("%q is not a day of the week, such as 'Monday', 'Mon' or 'Mo'", name)
}

func bindMonthsBetween(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(2, types.Timestamp, types.Timestamp, types.Boolean)
	return total(zoned(c, types.Timestamp, signature(types.Double, params...), func(f *function.Frame, z *datetime.Zone) error {
		ends, starts := vector.Values[int64](f.Args[0]), vector.Values[int64](f.Args[1])
		return function.Fill(f, func(i int) (float64, error) {
			between := monthsBetween(ends[i], starts[i], z)
			if len(f.Args) == 2 || vector.Values[bool](f.Args[2])[i] {
				between = math.Floor(float64(between*1e8)+0.5) / 1e8
			}
			return between, nil
		})
	})), err
}

func monthsBetween(end, start int64, z *datetime.Zone) float64 {
	const secondsPerDay = datetime.MicrosPerDay / datetime.MicrosPerSecond
	type position struct {
		month, day, second int
		onLastDay          bool
	}
	locate := func(instant int64) position {
		date := z.Date(instant)
		midnight, _ := z.Midnight(date)
		year, month, day := datetime.Civil(date)
		return position{12*year + month, day, int((instant - midnight) / datetime.MicrosPerSecond), day == datetime.DaysIn(year, month)}
	}
	a, b := locate(end), locate(start)
	whole := float64(a.month - b.month)
	if a.day == b.day || a.onLastDay && b.onLastDay {
		return whole
	}
	return whole + float64((a.day-b.day)*secondsPerDay+a.second-b.second)/(31*secondsPerDay)
}
