package arrowconv

import (
	"fmt"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/number"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/vector"
)

// convertFixed sets the values of a vector whose NULLs are known.
func convertFixed(v *vector.Vector, s stretch, dt arrow.DataType) error {
	switch dt.ID() {
	case arrow.BOOL:
		s.unpack(vector.Values[bool](v), 1, true)
	case arrow.UINT8:
		copyNumbers(vector.Values[int16](v), values[uint8](s))
	case arrow.UINT16:
		copyNumbers(vector.Values[int32](v), values[uint16](s))
	case arrow.UINT32:
		copyNumbers(vector.Values[int64](v), values[uint32](s))
	case arrow.UINT64:
		return setDecimals(v, values[uint64](s), func(x uint64) (decimal.Int128, bool) { return decimal.Int128{Lo: x}, true })
	case arrow.DECIMAL128:
		return setDecimals(v, values[decimal.Int128](s), func(x decimal.Int128) (decimal.Int128, bool) { return x, true })
	case arrow.DECIMAL256:
		return setDecimals(v, values[[2]decimal.Int128](s), func(x [2]decimal.Int128) (decimal.Int128, bool) {
			return x[0], x[1] == decimal.FromInt64(x[0].Hi>>63)
		})
	case arrow.FLOAT16:
		for i, half := range values[uint16](s) {
			vector.Values[float32](v)[i] = number.FromFloat16(half)
		}
	case arrow.DATE64:
		return setScaled(v, values[int64](s), 1, datetime.MicrosPerDay/1000)
	case arrow.TIME32:
		return setMicros(v, values[int32](s), dt)
	case arrow.TIME64, arrow.TIMESTAMP, arrow.DURATION:
		return setMicros(v, values[int64](s), dt)
	case arrow.INTERVAL_DAY_TIME:
		for i, x := range values[arrow.DayTimeInterval](s) {
			vector.Values[vector.Calendar](v)[i] = vector.Calendar{Days: x.Days, Micros: 1000 * int64(x.Milliseconds)}
		}
	case arrow.INTERVAL_MONTH_DAY_NANO:
		for i, x := range values[arrow.MonthDayNanoInterval](s) {
			vector.Values[vector.Calendar](v)[i] = vector.Calendar{Months: x.Months, Days: x.Days, Micros: x.Nanoseconds / 1000}
		}
	default:
		width := v.Layout().Width()
		copy(v.Raw(), whole[byte](s, 1)[s.from*width:s.to*width])
	}
	return nil
}

func copyNumbers[To int16 | int32 | int64, From uint8 | uint16 | uint32](dst []To, src []From) {
	for i, x := range src {
		dst[i] = To(x)
	}
}

func errRange(v *vector.Vector) error {
	return fmt.Errorf("a value is too large for its type, %s", v.Type())
}

func setDecimals[T any](v *vector.Vector, src []T, narrow func(T) (decimal.Int128, bool)) error {
	precision := v.Type().Precision()
	for i := range src {
		if x, ok := narrow(src[i]); ok && x.Fits(precision) {
			v.SetDecimal(i, x)
		} else if !v.IsNull(i) {
			return errRange(v)
		}
	}
	return nil
}

func setMicros[T int32 | int64](v *vector.Vector, src []T, dt arrow.DataType) error {
	nanos := int64(dt.(arrow.TemporalWithUnit).TimeUnit().Multiplier())
	return setScaled(v, src, max(nanos/1000, 1), max(1000/nanos, 1))
}

// setScaled rounds down, so that an instant before 1970 stays within its microsecond.
func setScaled[T int32 | int64](v *vector.Vector, src []T, times, by int64) error {
	for i, stored := range src {
		x, ok := int64(stored), true
		if by > 1 {
			x = datetime.FloorDiv(x, by)
		} else if times > 1 {
			x, ok = datetime.MulAdd(x, times, 0)
		}
		if v.SetInt64(i, x); (!ok || v.Int64(i) != x) && !v.IsNull(i) {
			return errRange(v)
		}
	}
	return nil
}
