package temporal

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const calendarFields = "years[, months[, weeks[, days[, hours[, minutes[, seconds]]]]]]"

var makeIntervalFunctions = []function.Function{
	{
		Name: "make_ym_interval", Usage: "make_ym_interval([years[, months]])", Doc: "The year-month interval of this length.",
		Examples: example("make_ym_interval(1, 14)", "INTERVAL '2-2' YEAR TO MONTH"),
		Scalar: fromCounts(types.YearMonth, func(f *function.Frame, i int) (int32, error) {
			sum, fits := sumOfUnits(f, i, 0, 12, 1)
			return int32(sum), unless(fits && fitsInt32(sum), errIntervalOverflow)
		}, types.Int, types.Int),
	},
	{
		Name: "make_dt_interval", Usage: "make_dt_interval([days[, hours[, minutes[, seconds]]]])",
		Doc:      "The day-time interval of this length. The seconds may have a fraction.",
		Examples: example("make_dt_interval(1, 25, 0, 1.5)", "INTERVAL '2 01:00:01.5' DAY TO SECOND"),
		Scalar: fromCounts(types.DayTime, func(f *function.Frame, i int) (int64, error) {
			sum, fits := sumOfUnits(f, i, 0, datetime.MicrosPerDay, datetime.MicrosPerHour, datetime.MicrosPerMinute, 1)
			return sum, unless(fits, errIntervalOverflow)
		}, types.Int, types.Int, types.Int, intervalSeconds),
	},
	{
		Name: "make_interval", Usage: "make_interval([" + calendarFields + "])",
		Doc:      "The calendar interval of this length. It keeps its months, its days and its time apart, and cannot be sorted.",
		Examples: example("make_interval(0, 14, 1, 1, 2)", "1 years 2 months 8 days 2 hours"),
		Scalar:   bindMakeInterval,
	},
	{
		Name: "try_make_interval", Usage: "try_make_interval(" + calendarFields + ")", Doc: "Like make_interval, but NULL if the result is out of range.",
		Examples: example("try_make_interval(200000000)", "NULL"),
		Scalar: function.Try(func(c *function.Call) (*function.Scalar, error) {
			if len(c.Args) == 0 {
				return nil, c.CheckArity(1, 7)
			}
			return bindMakeInterval(c)
		}),
	},
}

// intervalSeconds is a count of microseconds.
var intervalSeconds = types.Decimal(18, 6)

var bindMakeInterval = fromCounts(types.Calendar, func(f *function.Frame, i int) (vector.Calendar, error) {
	monthSum, _ := sumOfUnits(f, i, 0, 12, 1)
	daySum, _ := sumOfUnits(f, i, 2, 7, 1)
	micros, fits := sumOfUnits(f, i, 4, datetime.MicrosPerHour, datetime.MicrosPerMinute, 1)
	return makeCalendar(monthSum, daySum, micros, fits)
}, types.Int, types.Int, types.Int, types.Int, types.Int, types.Int, intervalSeconds)

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

func makeCalendar(months, days, micros int64, microsFit bool) (vector.Calendar, error) {
	return vector.Calendar{Months: int32(months), Days: int32(days), Micros: micros},
		unless(microsFit && fitsInt32(months) && fitsInt32(days), errCalendarOverflow)
}

// fromCounts binds a function whose parameters are all optional.
func fromCounts[R function.Value](
	result types.Type, value func(f *function.Frame, i int) (R, error), accepted ...types.Type,
) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		params, err := c.Expect(0, accepted...)
		return &function.Scalar{Signature: signature(result, params...), New: function.Stateless(func(f *function.Frame) error {
			return function.Fill(f, func(i int) (R, error) { return value(f, i) })
		})}, err
	}
}

// sumOfUnits adds up row i of the arguments from first on, each times its size. Absent ones are zero.
func sumOfUnits(f *function.Frame, i, first int, sizes ...int64) (sum int64, fits bool) {
	fits = true
	for arg := first; arg < min(len(f.Args), first+len(sizes)) && fits; arg++ {
		sum, fits = datetime.MulAdd(f.Args[arg].Int64(i), sizes[arg-first], sum)
	}
	return sum, fits
}
