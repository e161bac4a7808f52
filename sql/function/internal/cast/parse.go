package cast

import (
	"errors"
	"time"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func (c conversion) fromString() *function.Scalar {
	switch c.to.Kind() {
	case types.BinaryKind:
		return c.total(view)
	case types.BooleanKind:
		return c.partial(parse(c, number.ParseBool))
	case types.TinyIntKind:
		return c.partial(parse(c, number.ParseInt[int8]))
	case types.SmallIntKind:
		return c.partial(parse(c, number.ParseInt[int16]))
	case types.IntKind:
		return c.partial(parse(c, number.ParseInt[int32]))
	case types.BigIntKind:
		return c.partial(parse(c, number.ParseInt[int64]))
	case types.FloatKind:
		return c.partial(parse(c, number.ParseFloat32))
	case types.DoubleKind:
		return c.partial(parse(c, number.ParseFloat64))
	case types.DecimalKind:
		return c.partial(c.parseDecimal)
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		return c.with(false, c.newDatetimeParser)
	case types.YearMonthKind:
		return c.partial(parseInterval[int32])
	case types.DayTimeKind:
		return c.partial(parseInterval[int64])
	case types.CalendarKind:
		return c.total(parseCalendar)
	default:
		return nil
	}
}

func parse[R vector.Fixed](c conversion, read func(string) (R, bool)) function.Kernel {
	return func(f *function.Frame) error {
		in, out := f.Args[0], vector.Values[R](f.Out)
		for i := range out {
			if f.Skip(i) {
				continue
			}
			var ok bool
			if out[i], ok = read(in.Text(i)); !ok {
				if err := f.Fail(i, c.failure(f, i, sqlerr.CastInvalidInput)); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func (c conversion) parseDecimal(f *function.Frame) error {
	return function.Fill(f, func(i int) (decimal.Int128, error) {
		text := f.Args[0].Text(i)
		x, err := number.ParseDecimal(text, c.to.Precision(), c.to.Scale())
		if err == nil {
			return x, nil
		}
		class := sqlerr.NumericValueOutOfRange
		if errors.Is(err, decimal.ErrSyntax) {
			class = sqlerr.CastInvalidInput
		} else if _, err := number.ParseDecimal(text, types.MaxPrecision, 0); err != nil {
			class = sqlerr.NumericOutOfSupportedRange
		}
		return x, c.failure(f, i, class)
	})
}

func (c conversion) newDatetimeParser() function.Kernel {
	zone := newZone(c.env)
	var now time.Time
	if c.env != nil {
		now = c.env.Now
	}
	special := func(text string) (int64, bool) {
		if !c.constant {
			return 0, false
		}
		return datetime.Special(c.to, text, zone, now)
	}
	if c.to == types.Date {
		return parse(c, func(text string) (int32, bool) {
			if days, ok := special(text); ok {
				return int32(days), true
			}
			return datetime.ParseDate(text)
		})
	}
	return parse(c, func(text string) (int64, bool) {
		if micros, ok := special(text); ok {
			return micros, true
		}
		if c.to == types.TimestampNTZ {
			return datetime.ParseTimestampNTZ(text)
		}
		return datetime.ParseTimestamp(text, zone, now)
	})
}

func parseInterval[R int32 | int64](f *function.Frame) error {
	return function.Fill(f, func(i int) (R, error) {
		x, err := datetime.ParseInterval(f.Args[0].Text(i), f.Out.Type())
		return R(x), err
	})
}

// parseCalendar gives NULL for malformed text, as Spark does even in ANSI mode.
func parseCalendar(f *function.Frame) error {
	return function.Fill(f, func(i int) (vector.Calendar, error) {
		x, err := datetime.ParseCalendar(f.Args[0].Text(i))
		if err != nil {
			return x, function.ErrNull
		}
		return x, nil
	})
}
