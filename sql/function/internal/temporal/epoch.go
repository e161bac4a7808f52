package temporal

import (
	"math"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
)

var epochFunctions = []function.Function{
	{
		Name: "unix_date", Usage: "unix_date(date)", Doc: "The days from 1970-01-01 to the date.",
		Examples: example("unix_date(DATE'1970-02-01')", "31"),
		Scalar:   exactly(loop(types.Date, types.Int, copyDays)),
	},
	{
		Name: "date_from_unix_date", Usage: "date_from_unix_date(days)", Doc: "The date some days after 1970-01-01.",
		Examples: example("date_from_unix_date(31)", "1970-02-01"),
		Scalar:   function.Overloads(loop(types.Int, types.Date, copyDays)),
	},
	sinceEpoch("unix_seconds", "seconds", "61", func(out, stamps []int64) {
		for i, stamp := range stamps {
			out[i] = datetime.FloorDiv(stamp, datetime.MicrosPerSecond)
		}
	}),
	sinceEpoch("unix_millis", "milliseconds", "61500", func(out, stamps []int64) {
		for i, stamp := range stamps {
			out[i] = datetime.FloorDiv(stamp, datetime.MicrosPerMilli)
		}
	}),
	sinceEpoch("unix_micros", "microseconds", "61500000", func(out, stamps []int64) { copy(out, stamps) }),
	{
		Name: "timestamp_seconds", Usage: "timestamp_seconds(seconds)",
		Doc:      "The instant some seconds after 1970-01-01 00:00:00 UTC. The seconds may have a fraction.",
		Examples: example("timestamp_seconds(61.5)", "1970-01-01 00:01:01.5"),
		Scalar:   bindTimestampSeconds,
	},
	{
		Name: "timestamp_millis", Usage: "timestamp_millis(milliseconds)", Doc: "The instant some whole milliseconds after 1970-01-01 00:00:00 UTC.",
		Examples: example("timestamp_millis(61500)", "1970-01-01 00:01:01.5"),
		Scalar:   afterEpoch(datetime.MicrosPerMilli),
	},
	{
		Name: "timestamp_micros", Usage: "timestamp_micros(microseconds)", Doc: "The instant some whole microseconds after 1970-01-01 00:00:00 UTC.",
		Examples: example("timestamp_micros(-1)", "1969-12-31 23:59:59.999999"),
		Scalar:   afterEpoch(1),
	},
}

func copyDays(out, days []int32) { copy(out, days) }

// exactly binds a call of one argument that is not coerced.
func exactly(s *function.Scalar) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(1, 1); err != nil {
			return nil, err
		}
		if t := c.Args[0].Type; t != s.Params[0] && t != types.Null {
			return nil, c.Mismatch("it takes a %s", s.Params[0])
		}
		return s, nil
	}
}

func sinceEpoch(name, unit, want string, run func(out, stamps []int64)) function.Function {
	return function.Function{
		Name: name, Usage: name + "(timestamp)", Doc: "The " + unit + " from 1970-01-01 00:00:00 UTC to the instant, rounded down.",
		Examples: example(name+"(TIMESTAMP'1970-01-01 00:01:01.5Z')", want),
		Scalar:   exactly(loop(types.Timestamp, types.BigInt, run)),
	}
}

// afterEpoch binds a function from a whole count of units, of size microseconds each, to an instant.
func afterEpoch(size int64) function.Binder[function.Scalar] {
	s := function.UnaryErr(types.BigInt, types.Timestamp, func(count int64) (int64, error) {
		instant, fits := datetime.MulAdd(count, size, 0)
		return instant, unless(fits, errTimestampOverflow)
	})
	s.Total = size == 1
	return func(c *function.Call) (*function.Scalar, error) {
		if err := c.CheckArity(1, 1); err != nil {
			return nil, err
		}
		if t := c.Args[0].Type; !t.IsIntegral() && t != types.Null {
			return nil, c.Mismatch("it takes a whole number")
		}
		return s, nil
	}
}

func bindTimestampSeconds(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	switch t := c.Args[0].Type; {
	case t.IsFloating():
		return total(function.UnaryErr(types.Double, types.Timestamp, func(seconds float64) (int64, error) {
			return saturate(seconds * datetime.MicrosPerSecond), unless(!math.IsNaN(seconds) && !math.IsInf(seconds, 0), function.ErrNull)
		})), nil
	case t.Kind() == types.DecimalKind:
		return function.UnaryErr(t, types.Timestamp, func(seconds decimal.Int128) (int64, error) { return exactMicros(seconds, t.Scale()) }), nil
	case t.IsIntegral(), t == types.Null:
		return afterEpoch(datetime.MicrosPerSecond)(c)
	default:
		return nil, c.Mismatch("it takes a number")
	}
}

// saturate converts as Java does: toward zero, to the nearest int64 if out of range, and NaN to zero.
func saturate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	default:
		return int64(max(x, math.MinInt64))
	}
}

func exactMicros(seconds decimal.Int128, scale int) (int64, error) {
	const microsScale = 6
	wide, ok := seconds.Rescale(scale, microsScale)
	micros, fits := wide.Int64()
	if !ok || !fits {
		return 0, errTimestampOverflow
	}
	if back, _ := wide.Rescale(microsScale, scale); back != seconds {
		return 0, sqlerr.InvalidFractionOfSecond.New("%s seconds is not a whole number of microseconds", seconds.Text(scale))
	}
	return micros, nil
}
