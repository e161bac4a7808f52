package temporal

import (
	"slices"
	"strings"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var extractFunctions = []function.Function{
	{
		Name: "extract", Usage: "extract(field FROM source)",
		Doc: "One field of a date, a timestamp or an interval: YEAR, MONTH, DAY, HOUR, MINUTE or SECOND, which keeps its fraction. " +
			"Dates and timestamps also have QUARTER, WEEK, YEAROFWEEK, DOY, DOW (1 for Sunday) and DOW_ISO (1 for Monday).",
		Examples: []function.Example{
			{SQL: "extract(DOY FROM DATE'2024-02-29')", Want: "60"},
			{SQL: "extract(SECOND FROM INTERVAL '1:02.5' MINUTE TO SECOND)", Want: "2.500000"},
		},
		Scalar: bindExtract,
	},
	{
		Name: "date_part", Aliases: []string{"datepart"}, Usage: "date_part(field, source)",
		Doc:      "The same as extract, with the field as a constant string.",
		Examples: example("date_part('quarter', DATE'2024-11-05')", "4"),
		Scalar:   bindExtract,
	},
}

// unitNames has the spellings of the fields that intervals share with dates and timestamps.
var unitNames = [...][]string{
	types.Year:   {"year", "y", "years", "yr", "yrs"},
	types.Month:  {"month", "mon", "mons", "months"},
	types.Day:    {"day", "d", "days"},
	types.Hour:   {"hour", "h", "hours", "hr", "hrs"},
	types.Minute: {"minute", "m", "min", "mins", "minutes"},
	types.Second: {"second", "s", "sec", "seconds", "secs"},
}

var dateLoops = map[string]dateLoop{
	"year": years, "yearofweek": weekYears, "quarter": quarters, "qtr": quarters, "month": months,
	"week": weeks, "w": weeks, "weeks": weeks, "day": monthDays, "doy": yearDays,
	"dayofweek": weekdays(1, 1), "dow": weekdays(1, 1), "dayofweek_iso": weekdays(0, 1), "dow_iso": weekdays(0, 1),
}

// secondsType holds the seconds of a minute, in microseconds.
var secondsType = types.Decimal(8, 6)

func bindExtract(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 2); err != nil {
		return nil, err
	}
	field, source := c.Args[0], c.Args[1].Type
	switch {
	case field.Const == nil || field.Type != types.String && field.Type != types.Null:
		return nil, sqlerr.NonFoldableArgument.New("the field of `%s` must be a constant string", c.Name)
	case field.Const.IsNull(0):
		return &function.Scalar{
			Signature: signature(types.Double, c.Types()...), New: function.Stateless(func(*function.Frame) error { return nil }),
		}, nil
	case !source.IsInterval() && !types.Coercible(source, types.Date):
		return nil, c.Mismatch("it takes a date, a timestamp or an interval")
	}
	name := strings.ToLower(field.Const.Text(0))
	unit := slices.IndexFunc(unitNames[:], func(names []string) bool { return slices.Contains(names, name) })
	var s *function.Scalar
	switch {
	case unit >= 0 && source.IsInterval():
		s = intervalField(types.Unit(unit), source)
	case unit >= 0:
		s = datetimeField(c, unitNames[unit][0])
	case !source.IsInterval():
		s = datetimeField(c, name)
	}
	if s == nil {
		return nil, sqlerr.InvalidExtractField.New("%s has no field `%s`", source, field.Const.Text(0))
	}
	return afterField(s), nil
}

// afterField makes a call of one argument take the field's name before it.
func afterField(s *function.Scalar) *function.Scalar {
	return total(&function.Scalar{Signature: signature(s.Result, types.String, s.Params[0]), New: func() function.Kernel {
		kernel := s.New()
		return func(f *function.Frame) error {
			rest := *f
			rest.Args = f.Args[1:]
			return kernel(&rest)
		}
	}})
}

func datetimeField(c *function.Call, name string) *function.Scalar {
	if run, ok := dateLoops[name]; ok {
		return loop(types.Date, types.Int, run)
	}
	switch t := stampType(c, 1); name {
	case "hour":
		return timeLoop(hours).scalar(c, t)
	case "minute":
		return timeLoop(minutes).scalar(c, t)
	case "second":
		return zoned(c, t, signature(secondsType, t), func(f *function.Frame, z *datetime.Zone) error {
			out := vector.Values[int64](f.Out)
			for i, stamp := range vector.Values[int64](f.Args[0]) {
				out[i] = datetime.FloorMod(z.ToLocal(stamp), datetime.MicrosPerMinute)
			}
			return nil
		})
	default:
		return nil
	}
}

// intervalField returns nil if intervals of type t lack the unit.
func intervalField(unit types.Unit, t types.Type) *function.Scalar {
	if first, last := t.Units(); t != types.Calendar && (unit < first || unit > last) {
		return nil
	}
	result, size := types.TinyInt, datetime.UnitSize(unit)
	switch unit {
	case types.Year, types.Day:
		result = types.Int
	case types.Second:
		result, size = secondsType, 1
	}
	return &function.Scalar{Signature: signature(result, t), New: function.Stateless(func(f *function.Frame) error {
		for i := range f.Rows {
			amount := intervalAmount(f.Args[0], i, unit)
			if unit != types.Year && unit != types.Day {
				amount %= datetime.UnitSize(unit - 1)
			}
			if amount /= size; unit == types.Day && t == types.Calendar {
				amount += int64(vector.Values[vector.Calendar](f.Args[0])[i].Days)
			}
			f.Out.SetInt64(i, amount)
		}
		return nil
	})}
}

// intervalAmount returns the months or the microseconds of row i, whichever the unit is counted in.
func intervalAmount(v *vector.Vector, i int, unit types.Unit) int64 {
	switch {
	case v.Type() != types.Calendar:
		return v.Int64(i)
	case unit <= types.Month:
		return int64(vector.Values[vector.Calendar](v)[i].Months)
	default:
		return vector.Values[vector.Calendar](v)[i].Micros
	}
}
