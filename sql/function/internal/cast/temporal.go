package cast

import (
	"math"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// microsScale is the scale at which microseconds are a decimal number of seconds.
const microsScale = 6

// newZone returns the session's zone, for one goroutine.
func newZone(env *function.Env) *datetime.Zone {
	if env == nil {
		return datetime.NewZone(nil)
	}
	return datetime.NewZone(env.Location)
}

// datetime casts to or from a date or a timestamp. As a number, a timestamp is seconds since 1970.
func (c conversion) datetime() *function.Scalar {
	switch {
	case c.from.IsDatetime() && c.to.IsDatetime():
		return c.betweenDatetimes()
	case c.from == types.Timestamp && c.to.IsNumeric():
		return c.timestampToNumber()
	case c.from.IsNumeric() && c.to == types.Timestamp:
		return c.numberToTimestamp()
	default:
		return nil
	}
}

func (c conversion) betweenDatetimes() *function.Scalar {
	return c.with(c.from != types.Date, func() function.Kernel {
		zone := datetime.NewZone(nil)
		if c.from == types.Timestamp || c.to == types.Timestamp {
			zone = newZone(c.env)
		}
		switch {
		case c.from == types.Date:
			return checked(c, sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
				return zone.Midnight(vector.Values[int32](f.Args[0])[i])
			})
		case c.to == types.Date:
			return mapTimestamps(zone.Date)
		case c.to == types.Timestamp:
			return mapTimestamps(zone.ToUTC)
		default:
			return mapTimestamps(zone.ToLocal)
		}
	})
}

func mapTimestamps[R function.Value](fn func(int64) R) function.Kernel {
	return func(f *function.Frame) error {
		out := vector.Values[R](f.Out)
		for i, micros := range vector.Values[int64](f.Args[0])[:len(out)] {
			if !f.Skip(i) {
				out[i] = fn(micros)
			}
		}
		return nil
	}
}

func (c conversion) timestampToNumber() *function.Scalar {
	switch c.to.Kind() {
	case types.DoubleKind:
		return c.total(mapTimestamps(func(micros int64) float64 { return float64(micros) / datetime.MicrosPerSecond }))
	case types.FloatKind:
		return c.total(mapTimestamps(func(micros int64) float32 { return float32(float64(micros) / datetime.MicrosPerSecond) }))
	case types.DecimalKind:
		return c.partial(c.toDecimal(microsScale, (*vector.Vector).Decimal))
	default:
		return c.with(c.to == types.BigInt, function.Stateless(c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
			return datetime.FloorDiv(f.Args[0].Int64(i), datetime.MicrosPerSecond), true
		})))
	}
}

func (c conversion) numberToTimestamp() *function.Scalar {
	switch c.from.Kind() {
	case types.FloatKind:
		return c.partial(floatToTimestamp[float32](c))
	case types.DoubleKind:
		return c.partial(floatToTimestamp[float64](c))
	case types.DecimalKind:
		return c.partial(checked(c, sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
			micros, ok := f.Args[0].Decimal(i).Shift(microsScale-c.from.Scale(), decimal.Down)
			narrow, fits := micros.Int64()
			return narrow, ok && fits
		}))
	default: // too many seconds give the first or the last timestamp
		return c.total(checked(c, sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
			seconds := f.Args[0].Int64(i)
			if micros, ok := datetime.MulAdd(seconds, datetime.MicrosPerSecond, 0); ok {
				return micros, true
			}
			return math.MaxInt64 ^ seconds>>63, true
		}))
	}
}

func floatToTimestamp[A float32 | float64](c conversion) function.Kernel {
	return func(f *function.Frame) error {
		return function.Fill(f, func(i int) (int64, error) {
			seconds := float64(vector.Values[A](f.Args[0])[i])
			switch micros, ok := truncate(seconds * datetime.MicrosPerSecond); {
			case ok:
				return micros, nil
			case math.IsNaN(seconds) || math.IsInf(seconds, 0):
				return 0, c.failure(f, i, sqlerr.CastInvalidInput)
			default:
				return 0, c.failure(f, i, sqlerr.CastOverflow)
			}
		})
	}
}

// interval casts to or from an interval. As a number, an interval counts its type's last unit.
func (c conversion) interval() *function.Scalar {
	switch {
	case c.from == types.Calendar || c.to == types.Calendar || c.from.IsFloating() || c.to.IsFloating():
		return nil
	case c.from.Kind() == c.to.Kind():
		unit := lastUnit(c.to)
		return c.total(c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
			return f.Args[0].Int64(i) / unit * unit, true
		}))
	case c.to.IsNumeric():
		return c.partial(c.intervalToNumber())
	case c.from.IsNumeric():
		return c.partial(c.numberToInterval())
	default:
		return nil
	}
}

func lastUnit(t types.Type) int64 {
	_, last := t.Units()
	return datetime.UnitSize(last)
}

func (c conversion) intervalToNumber() function.Kernel {
	unit := lastUnit(c.from)
	switch {
	case c.to.IsIntegral():
		return c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) { return f.Args[0].Int64(i) / unit, true })
	case unit == datetime.MicrosPerSecond:
		return c.toDecimal(microsScale, (*vector.Vector).Decimal)
	default:
		return c.toDecimal(0, func(v *vector.Vector, i int) decimal.Int128 { return decimal.FromInt64(v.Int64(i) / unit) })
	}
}

func (c conversion) numberToInterval() function.Kernel {
	unit := lastUnit(c.to)
	return c.checkedInteger(sqlerr.CastOverflow, func(f *function.Frame, i int) (int64, bool) {
		if c.from.IsIntegral() {
			return datetime.MulAdd(f.Args[0].Int64(i), unit, 0)
		}
		size, ok := f.Args[0].Decimal(i).MulShift(decimal.FromInt64(unit), -c.from.Scale())
		narrow, fits := size.Int64()
		return narrow, ok && fits
	})
}
