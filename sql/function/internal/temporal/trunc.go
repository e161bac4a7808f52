package temporal

import (
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var truncFunctions = []function.Function{
	{
		Name: "trunc", Usage: "trunc(date, unit)",
		Doc:      "The first day of the date's 'year' ('yyyy', 'yy'), 'quarter', 'month' ('mon', 'mm') or 'week', which is a Monday. Any other unit gives NULL.",
		Examples: example("trunc(DATE'2024-05-17', 'quarter')", "2024-04-01"),
		Scalar:   bindTrunc,
	},
	{
		Name: "date_trunc", Usage: "date_trunc(unit, timestamp)",
		Doc: "The start of the unit that holds the timestamp, in the session's zone. The units are those of trunc, 'day' ('dd'), " +
			"'hour', 'minute', 'second', 'millisecond' and 'microsecond'. Any other gives NULL.",
		Examples: example("date_trunc('hour', TIMESTAMP'2024-05-17 09:41:07')", "2024-05-17 09:00:00"),
		Scalar:   bindDateTrunc,
	},
}

var truncAliases = map[string]string{"yyyy": "year", "yy": "year", "mon": "month", "mm": "month", "dd": "day"}

func loadTruncUnit(name string) (unit, error) {
	name = strings.ToLower(name)
	if full, ok := truncAliases[name]; ok {
		name = full
	}
	return units[name], nil
}

// spansDays reports whether u is a week or longer.
func (u unit) spansDays() bool { return u.months > 0 || u.micros == microsPerWeek }

// firstDay returns the date that starts a unit which spans days.
func (u unit) firstDay(date int32) int32 {
	switch u.months {
	case 0:
		return date - int32(datetime.Weekday(date))
	case 1:
		return date + 1 - int32(datetime.MonthDay(date))
	case 3:
		year, month, _ := datetime.Civil(date)
		return int32(datetime.Days(year, month-(month-1)%3, 1))
	default:
		return int32(datetime.Days(datetime.Year(date), 1, 1))
	}
}

// eachUnit calls run for each stretch of rows that share a unit. A constant unit makes one stretch.
func eachUnit(f *function.Frame, s *setting[unit], run func(u unit, from, to int) bool) {
	for from := 0; from < f.Rows; {
		u, to := s.at(from), from+1
		if s.constant {
			to = f.Rows
		}
		for to < f.Rows && s.at(to) == u {
			to++
		}
		for known := run(u, from, to); !known && from < to; from++ {
			f.Out.SetNull(from)
		}
		from = to
	}
}

func bindTrunc(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(2, types.Date, types.String)
	if err != nil {
		return nil, err
	}
	step := newSetting(c, 1, "", loadTruncUnit)
	return total(step.scalar(c, types.TimestampNTZ, signature(types.Date, params...), func(f *function.Frame, step *setting[unit], _ *datetime.Zone) error {
		out, dates := vector.Values[int32](f.Out), vector.Values[int32](f.Args[0])
		eachUnit(f, step, func(u unit, from, to int) bool {
			for i := from; i < to; i++ {
				out[i] = u.firstDay(dates[i])
			}
			return u.spansDays()
		})
		return nil
	})), nil
}

func bindDateTrunc(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(2, types.String, types.Timestamp)
	if err != nil {
		return nil, err
	}
	step := newSetting(c, 0, "", loadTruncUnit)
	return total(step.scalar(c, types.Timestamp, signature(types.Timestamp, params...), func(f *function.Frame, step *setting[unit], z *datetime.Zone) error {
		out, stamps := vector.Values[int64](f.Out), vector.Values[int64](f.Args[1])
		eachUnit(f, step, func(u unit, from, to int) bool {
			switch {
			case u.spansDays():
				truncToDays(out[from:to], stamps[from:to], u, z)
			case u.micros > 0:
				truncWithinDay(out[from:to], stamps[from:to], u.micros, z)
			}
			return u != unit{}
		})
		return nil
	})), nil
}

func truncToDays(out, stamps []int64, u unit, z *datetime.Zone) {
	if offset, fixed := z.Fixed(); fixed {
		for i, stamp := range stamps {
			out[i] = int64(u.firstDay(datetime.DateOf(stamp+offset)))*datetime.MicrosPerDay - offset
		}
		return
	}
	for i, stamp := range stamps {
		out[i], _ = z.Midnight(u.firstDay(z.Date(stamp)))
	}
}

func truncWithinDay(out, stamps []int64, size int64, z *datetime.Zone) {
	offset, fixed := z.Fixed()
	for i, stamp := range stamps {
		if !fixed {
			offset = z.Offset(stamp)
		}
		// Each constant divisor becomes a multiplication.
		switch local := stamp + offset; size {
		case datetime.MicrosPerDay:
			stamp -= datetime.FloorMod(local, datetime.MicrosPerDay)
		case datetime.MicrosPerHour:
			stamp -= datetime.FloorMod(local, datetime.MicrosPerHour)
		case datetime.MicrosPerMinute:
			stamp -= datetime.FloorMod(local, datetime.MicrosPerMinute)
		case datetime.MicrosPerSecond:
			stamp -= datetime.FloorMod(local, datetime.MicrosPerSecond)
		case datetime.MicrosPerMilli:
			stamp -= datetime.FloorMod(local, datetime.MicrosPerMilli)
		}
		if !fixed {
			stamp = z.ToUTCKeeping(stamp+offset, offset)
		}
		out[i] = stamp
	}
}
