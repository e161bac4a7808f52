package temporal

import (
	"slices"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Arithmetic binds a call that has a date, a timestamp or an interval among its arguments. The
// operator is "+", "-", "*", "/" or "div" for two arguments, and "negative" or "abs" for one.
func Arithmetic(op string, c *function.Call) (*function.Scalar, error) {
	var s *function.Scalar
	switch ts := c.Types(); {
	case len(ts) == 1:
		s = signChange(op, ts[0])
	case len(ts) != 2:
		return nil, c.CheckArity(2, 2)
	case op == "+":
		if s = sum(c, ts[0], ts[1], 1); s == nil {
			s = swapped(sum(c, ts[1], ts[0], 1))
		}
	case op == "-":
		if s = difference(c, ts[0], ts[1]); s == nil {
			s = sum(c, ts[0], ts[1], -1)
		}
	case op == "*":
		if s = scaled(ts[0], ts[1], false); s == nil {
			s = swapped(scaled(ts[1], ts[0], false))
		}
	case op == "/":
		s = scaled(ts[0], ts[1], true)
	case op == "div":
		s = intervalQuotient(ts[0], ts[1])
	}
	if s == nil {
		return nil, c.Mismatch("this is not defined for these types")
	}
	return s, nil
}

// swapped makes s, which may be nil, take its two arguments the other way round.
func swapped(s *function.Scalar) *function.Scalar {
	if s == nil {
		return nil
	}
	return &function.Scalar{Signature: signature(s.Result, s.Params[1], s.Params[0]), Traits: s.Traits, New: func() function.Kernel {
		kernel := s.New()
		return func(f *function.Frame) error {
			slices.Reverse(f.Args)
			defer slices.Reverse(f.Args)
			return kernel(f)
		}
	}}
}

// sum binds a + sign*b, or returns nil.
func sum(c *function.Call, a, b types.Type, sign int32) *function.Scalar {
	if t, ok := commonInterval(a, b); ok {
		return intervalSum(t, sign)
	}
	if b == types.Null && a.IsDatetime() {
		b = types.DayTime
	}
	switch {
	case a == types.Date && isDayCount(b):
		return addInts(types.Int, types.Date, sign)
	case a == types.Date && b.Kind() == types.YearMonthKind:
		return addMonths(b, sign)
	case a == types.Date && b == types.Interval(types.Day, types.Day):
		return loop2(a, b, a, func(out, dates []int32, micros []int64) {
			for i, date := range dates {
				out[i] = date + sign*int32(micros[i]/datetime.MicrosPerDay)
			}
		})
	case a == types.Date && b == types.Calendar:
		return function.BinaryErr(a, b, a, func(date int32, by vector.Calendar) (int32, error) { return moveDate(date, by, sign) })
	case a == types.Date && b.IsInterval():
		return moveStamps(c, types.Timestamp, b, sign)
	case a.IsDatetime() && b.IsInterval():
		return moveStamps(c, a, b, sign)
	case a == types.String && b.IsInterval() && b.Kind() != types.YearMonthKind:
		return moveTexts(c, b, sign)
	default:
		return nil
	}
}

func moveDate(date int32, by vector.Calendar, sign int32) (int32, error) {
	if by.Micros != 0 {
		return 0, sqlerr.InvalidIntervalWithMicrosecondsAddition.New("a date cannot be moved by hours, minutes or seconds; cast it to a timestamp")
	}
	date, fits := datetime.AddMonths(date, sign*by.Months)
	moved := int64(date) + int64(sign)*int64(by.Days)
	return int32(moved), unless(fits && fitsInt32(moved), errDateOverflow)
}

// move adds sign times row i of any kind of interval to an instant. Whole days count on the local calendar.
func move(instant int64, by *vector.Vector, i int, sign int32, z *datetime.Zone) (int64, error) {
	var fits bool
	switch wide := int64(sign); by.Layout() {
	case vector.Int32Layout:
		instant, fits = z.Add(instant, sign*vector.Values[int32](by)[i], 0, 0)
	case vector.Int64Layout:
		micros := vector.Values[int64](by)[i]
		instant, fits = z.Add(instant, 0, wide*(micros/datetime.MicrosPerDay), wide*(micros%datetime.MicrosPerDay))
	default:
		c := vector.Values[vector.Calendar](by)[i]
		instant, fits = z.Add(instant, sign*c.Months, wide*int64(c.Days), wide*c.Micros)
	}
	return instant, unless(fits, errTimestampOverflow)
}

func moveStamps(c *function.Call, t, interval types.Type, sign int32) *function.Scalar {
	return zoned(c, t, signature(t, t, interval), func(f *function.Frame, z *datetime.Zone) error {
		if _, fixed := z.Fixed(); fixed && interval.Kind() == types.DayTimeKind {
			return addChecked[int64](f, sign, errTimestampOverflow)
		}
		stamps := vector.Values[int64](f.Args[0])
		return function.Fill(f, func(i int) (int64, error) { return move(stamps[i], f.Args[1], i, sign, z) })
	})
}

// moveTexts reads strings as timestamps, moves them and writes them back.
func moveTexts(c *function.Call, interval types.Type, sign int32) *function.Scalar {
	return zoned(c, types.Timestamp, signature(types.String, types.String, interval), func(f *function.Frame, z *datetime.Zone) error {
		return function.FillBytes(f, func(buf []byte, i int) ([]byte, error) {
			instant, ok := datetime.ParseTimestamp(f.Args[0].Text(i), z, c.Env.Now)
			if !ok {
				return nil, sqlerr.CastInvalidInput.New("%q is not a valid timestamp", f.Args[0].Text(i))
			}
			instant, err := move(instant, f.Args[1], i, sign, z)
			return datetime.AppendTimestamp(buf, z.ToLocal(instant)), err
		})
	})
}

// difference binds a - b for two points in time, or returns nil.
func difference(c *function.Call, a, b types.Type) *function.Scalar {
	t, ok := types.Common(a, b)
	switch {
	case !ok || !t.IsDatetime():
		return nil
	case t == types.Date:
		return function.BinaryErr(t, t, types.Interval(types.Day, types.Day), func(end, start int32) (int64, error) {
			micros, fits := datetime.MulAdd(int64(end)-int64(start), datetime.MicrosPerDay, 0)
			return micros, unless(fits, errIntervalOverflow)
		})
	}
	return zoned(c, t, signature(types.DayTime, t, t), func(f *function.Frame, z *datetime.Zone) error {
		if _, fixed := z.Fixed(); fixed {
			return addChecked[int64](f, -1, errIntervalOverflow)
		}
		ends, starts := vector.Values[int64](f.Args[0]), vector.Values[int64](f.Args[1])
		return function.Fill(f, func(i int) (int64, error) {
			micros, fits := subtract(z.ToLocal(ends[i]), z.ToLocal(starts[i]))
			return micros, unless(fits, errIntervalOverflow)
		})
	})
}

func add[T int32 | int64](x, y T) (sum T, fits bool) { return x + y, (x^(x+y))&(y^(x+y)) >= 0 }

func subtract[T int32 | int64](x, y T) (difference T, fits bool) { return x - y, (x^y)&(x^(x-y)) >= 0 }

// addChecked is the kernel of x + sign*y on integers.
func addChecked[T int32 | int64](f *function.Frame, sign int32, overflow error) error {
	out, ys := vector.Values[T](f.Out), vector.Values[T](f.Args[1])
	for i, x := range vector.Values[T](f.Args[0]) {
		var fits bool
		if sign > 0 {
			out[i], fits = add(x, ys[i])
		} else {
			out[i], fits = subtract(x, ys[i])
		}
		if !fits {
			if err := f.Fail(i, overflow); err != nil {
				return err
			}
		}
	}
	return nil
}
