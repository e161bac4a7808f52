package temporal

import (
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

const stampFields = "(year, month, day, hour, minute, second"

var makeFunctions = []function.Function{
	{
		Name: "make_date", Usage: "make_date(year, month, day)", Doc: "The date with these fields. It is an error if there is none.",
		Examples: example("make_date(2024, 2, 29)", "2024-02-29"),
		Scalar:   function.Overloads(function.TernaryErr(types.Int, types.Int, types.Int, types.Date, makeDate)),
	},
	{
		Name: "make_timestamp", Aliases: []string{"make_timestamp_ltz"}, Usage: "make_timestamp" + stampFields + "[, zone])",
		Doc: "The instant with these fields in the zone, or else in the session's. The seconds may have a fraction; " +
			"exactly 60 is the start of the next minute.",
		Examples: example("make_timestamp(2024, 2, 29, 12, 0, 1.5, '+02:00')", "2024-02-29 10:00:01.5"),
		Scalar:   bindMakeTimestamp(types.Timestamp),
	},
	{
		Name: "make_timestamp_ntz", Usage: "make_timestamp_ntz" + stampFields + ")", Doc: "The timestamp_ntz with these fields.",
		Examples: example("make_timestamp_ntz(2016, 12, 31, 23, 59, 60)", "2017-01-01 00:00:00"),
		Scalar:   bindMakeTimestamp(types.TimestampNTZ),
	},
	{
		Name: "try_make_timestamp", Aliases: []string{"try_make_timestamp_ltz"}, Usage: "try_make_timestamp" + stampFields + "[, zone])",
		Doc:      "Like make_timestamp, but NULL if a field is out of range.",
		Examples: example("try_make_timestamp(2023, 2, 29, 0, 0, 0)", "NULL"),
		Scalar:   lenient(bindMakeTimestamp(types.Timestamp)),
	},
	{
		Name: "try_make_timestamp_ntz", Usage: "try_make_timestamp_ntz" + stampFields + ")",
		Doc:      "Like make_timestamp_ntz, but NULL if a field is out of range.",
		Examples: example("try_make_timestamp_ntz(2024, 1, 1, 24, 0, 0)", "NULL"),
		Scalar:   function.Try(bindMakeTimestamp(types.TimestampNTZ)),
	},
}

func makeDate(year, month, day int32) (int32, error) {
	const maxYear = 999_999_999 // of Java's dates
	date, ok := datetime.MakeDate(int(year), int(month), int(day))
	switch {
	case ok:
		return date, nil
	case -maxYear <= year && year <= maxYear && 1 <= month && month <= 12 && 1 <= day && int(day) <= datetime.DaysIn(int(year), int(month)):
		return 0, errDateOverflow
	default:
		return 0, sqlerr.DatetimeFieldOutOfBounds.New("there is no date with year %d, month %d and day %d", year, month, day)
	}
}

func bindMakeTimestamp(result types.Type) function.Binder[function.Scalar] {
	fields := []types.Type{types.Int, types.Int, types.Int, types.Int, types.Int, types.Decimal(16, 6)}
	accepted := fields
	if result == types.Timestamp {
		accepted = append(accepted, types.String)
	}
	return func(c *function.Call) (*function.Scalar, error) {
		if c.Name == "make_timestamp" || c.Name == "try_make_timestamp" {
			if len(c.Args) == 1 {
				return bindMidnight(c)
			} else if len(c.Args) == 2 || len(c.Args) == 3 {
				return nil, c.Mismatch("it takes a date alone, or six fields and an optional zone")
			}
		}
		params, err := c.Expect(len(fields), accepted...)
		if err != nil {
			return nil, err
		}
		stated := newSetting(c, len(fields), "UTC", loadZone)
		return stated.scalar(c, result, signature(result, params...), makeTimestamps), nil
	}
}

func bindMidnight(c *function.Call) (*function.Scalar, error) {
	params, err := c.Expect(1, types.Date)
	return zoned(c, types.Timestamp, signature(types.Timestamp, params...), func(f *function.Frame, z *datetime.Zone) error {
		dates := vector.Values[int32](f.Args[0])
		return function.Fill(f, func(i int) (int64, error) {
			midnight, fits := z.Midnight(dates[i])
			return midnight, unless(fits, errTimestampOverflow)
		})
	}), err
}

func makeTimestamps(f *function.Frame, stated *setting[*datetime.Zone], z *datetime.Zone) error {
	var fields [5][]int32
	for i := range fields {
		fields[i] = vector.Values[int32](f.Args[i])
	}
	micros := vector.Values[int64](f.Args[len(fields)])
	return function.Fill(f, func(i int) (int64, error) {
		sinceMidnight, err := makeTime(fields[3][i], fields[4][i], micros[i])
		if err != nil {
			return 0, err
		}
		date, err := makeDate(fields[0][i], fields[1][i], fields[2][i])
		if err != nil {
			return 0, err
		}
		if stated.arg < len(f.Args) {
			z = stated.at(i)
		}
		local, fits := datetime.At(date, sinceMidnight)
		return z.ToUTC(local), unless(fits, errTimestampOverflow)
	})
}

func makeTime(hour, minute int32, micros int64) (int64, error) {
	seconds := float64(micros) / datetime.MicrosPerSecond
	switch {
	case 60 < seconds && seconds < 61:
		return 0, sqlerr.InvalidFractionOfSecond.New("the 60th second cannot have a fraction, as %v does", seconds)
	case hour < 0 || hour > 23 || minute < 0 || minute > 59 || seconds < 0 || seconds > 60:
		return 0, sqlerr.DatetimeFieldOutOfBounds.New("there is no time with hour %d, minute %d and second %v", hour, minute, seconds)
	default:
		return int64(60*hour+minute)*datetime.MicrosPerMinute + micros, nil
	}
}
