package temporal

import (
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const unitList = "YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND"

var unitFunctions = []function.Function{
	{
		Name: "timestampadd", Usage: "timestampadd(unit, count, timestamp)",
		Doc:      "The timestamp a count of units later. The unit is " + unitList + ", without quotes.",
		Examples: example("timestampadd(HOUR, 36, TIMESTAMP'2024-02-28 00:00:00')", "2024-02-29 12:00:00"),
		Scalar:   bindTimestampAdd,
	},
	{
		Name: "timestampdiff", Aliases: []string{"timediff"}, Usage: "timestampdiff(unit, start, end)",
		Doc:      "The whole units from start to end on the session's clock. The units are those of timestampadd.",
		Examples: example("timestampdiff(MONTH, DATE'2024-01-15', DATE'2024-04-14')", "2"),
		Scalar:   bindTimestampDiff,
	},
}

// unit is a length of time that is some months or some microseconds. The zero value is no unit.
type unit struct{ months, micros int64 }

const microsPerWeek = 7 * datetime.MicrosPerDay

var units = map[string]unit{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
	"week": {micros: microsPerWeek}, "day": {micros: datetime.MicrosPerDay},
	"hour": {micros: datetime.MicrosPerHour}, "minute": {micros: datetime.MicrosPerMinute},
	"second": {micros: datetime.MicrosPerSecond}, "millisecond": {micros: datetime.MicrosPerMilli}, "microsecond": {micros: 1},
}

func loadUnit(name string) (unit, error) {
	u, ok := units[strings.ToLower(name)]
	if !ok {
		return u, sqlerr.InvalidParameterValue.New("the unit must be %s, not %s", unitList, name)
	}
	return u, nil
}

func bindTimestampAdd(c *function.Call) (*function.Scalar, error) {
	t := stampType(c, 2)
	params, err := c.Expect(3, types.String, types.BigInt, t)
	if err != nil {
		return nil, err
	}
	step := newSetting(c, 0, "", func(name string) (unit, error) {
		if strings.EqualFold(name, "dayofyear") {
			name = "day"
		}
		return loadUnit(name)
	})
	return step.scalar(c, t, signature(t, params...), func(f *function.Frame, step *setting[unit], z *datetime.Zone) error {
		counts, stamps := vector.Values[int64](f.Args[1]), vector.Values[int64](f.Args[2])
		return function.Fill(f, func(i int) (int64, error) {
			moved, fits := step.at(i).add(stamps[i], counts[i], z)
			return moved, unless(fits, errTimestampOverflow)
		})
	}), nil
}

// add moves an instant by count units: on the local calendar for a day or more, and otherwise by elapsed time.
func (u unit) add(instant, count int64, z *datetime.Zone) (int64, bool) {
	switch {
	case u.months == 0 && u.micros < datetime.MicrosPerDay:
		return datetime.MulAdd(count, u.micros, instant)
	case count != int64(int32(count)) || count*u.months != int64(int32(count*u.months)):
		return 0, false
	default:
		return z.Add(instant, int32(count*u.months), count*(u.micros/datetime.MicrosPerDay), 0)
	}
}

func bindTimestampDiff(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(3, types.String, types.Timestamp, types.Timestamp)
	if err != nil {
		return nil, err
	}
	step := newSetting(c, 0, "", loadUnit)
	return step.scalar(c, types.Timestamp, signature(types.BigInt, params...), func(f *function.Frame, step *setting[unit], z *datetime.Zone) error {
		starts, ends := vector.Values[int64](f.Args[1]), vector.Values[int64](f.Args[2])
		return function.Fill(f, func(i int) (int64, error) { return step.at(i).between(z.ToLocal(starts[i]), z.ToLocal(ends[i])) })
	}), nil
}

// between counts the whole units from one local time to another.
func (u unit) between(start, end int64) (int64, error) {
	if u.months == 0 {
		micros, fits := subtract(end, start)
		return micros / u.micros, unless(fits, errTimestampOverflow)
	}
	from, to := datetime.DateOf(start), datetime.DateOf(end)
	switch ahead := datetime.TimeOfDay(end) - datetime.TimeOfDay(start); {
	case to > from && ahead < 0:
		to--
	case to < from && ahead > 0:
		to++
	}
	// With 32 days to every month, the day decides only whether the last month is whole.
	position := func(date int32) int64 {
		year, month, day := datetime.Civil(date)
		return int64((12*year+month)*32 + day)
	}
	return (position(to) - position(from)) / 32 / u.months, nil
}
