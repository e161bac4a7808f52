package temporal

import (
	"math"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var (
	errDividedByZero  = sqlerr.IntervalDividedByZero.New("an interval was divided by zero; try_divide gives NULL instead")
	errDivisorIsEmpty = sqlerr.DivideByZero.New("division by an interval of no length")
)

// commonInterval returns the type to which two intervals of one kind are brought.
func commonInterval(a, b types.Type) (types.Type, bool) {
	t, ok := types.Common(a, b)
	return t, ok && t.IsInterval() && (t != types.Calendar || a == b)
}

// signChange binds negative or abs, or returns nil.
func signChange(op string, t types.Type) *function.Scalar {
	switch {
	case op != "negative" && op != "abs":
		return nil
	case t.Kind() == types.YearMonthKind:
		return negation[int32](t, op == "abs")
	case t.Kind() == types.DayTimeKind:
		return negation[int64](t, op == "abs")
	case t == types.Calendar && op == "negative":
		return function.UnaryErr(t, t, func(c vector.Calendar) (vector.Calendar, error) { return addCalendars(vector.Calendar{}, c, -1) })
	default:
		return nil
	}
}

func negation[T int32 | int64](t types.Type, onlyIfNegative bool) *function.Scalar {
	return function.UnaryErr(t, t, func(x T) (T, error) {
		if onlyIfNegative && x >= 0 {
			return x, nil
		}
		negated, fits := subtract(0, x)
		return negated, unless(fits, errIntervalOverflow)
	})
}

func intervalSum(t types.Type, sign int32) *function.Scalar {
	if t == types.Calendar {
		return function.BinaryErr(t, t, t, func(a, b vector.Calendar) (vector.Calendar, error) { return addCalendars(a, b, int64(sign)) })
	}
	return &function.Scalar{Signature: signature(t, t, t), New: function.Stateless(func(f *function.Frame) error {
		if t.Kind() == types.YearMonthKind {
			return addChecked[int32](f, sign, errIntervalOverflow)
		}
		return addChecked[int64](f, sign, errIntervalOverflow)
	})}
}

func addCalendars(a, b vector.Calendar, sign int64) (vector.Calendar, error) {
	micros, fits := add(a.Micros, b.Micros)
	if sign < 0 {
		micros, fits = subtract(a.Micros, b.Micros)
	}
	return makeCalendar(int64(a.Months)+sign*int64(b.Months), int64(a.Days)+sign*int64(b.Days), micros, fits)
}

// intervalQuotient binds a div b, or returns nil.
func intervalQuotient(a, b types.Type) *function.Scalar {
	t, ok := commonInterval(a, b)
	if !ok || t == types.Calendar {
		return nil
	}
	return &function.Scalar{Signature: signature(types.BigInt, t, t), New: function.Stateless(func(f *function.Frame) error {
		return function.Fill(f, func(i int) (int64, error) {
			x, y := f.Args[0].Int64(i), f.Args[1].Int64(i)
			if y == 0 {
				return 0, errDivisorIsEmpty
			}
			return x / y, unless(x != math.MinInt64 || y != -1, errCalendarOverflow)
		})
	})}
}

// scaled binds an interval times, or divided by, a number, or returns nil. Halves round away from zero.
func scaled(interval, number types.Type, divide bool) *function.Scalar {
	exact := number.IsIntegral() || number.Kind() == types.DecimalKind
	switch {
	case !interval.IsInterval() || !types.Coercible(number, types.Double):
		return nil
	case interval == types.Calendar:
		return function.BinaryErr(interval, types.Double, interval, func(c vector.Calendar, n float64) (vector.Calendar, error) {
			return scaleCalendar(c, n, divide)
		})
	case exact:
		number = types.AsDecimal(number)
	default:
		number = types.Double
	}
	scale := func(amount int64, n *vector.Vector, i int) (int64, error) {
		if exact {
			return scaleExactly(amount, n.Decimal(i), number.Scale(), divide)
		}
		return scaleRoughly(amount, vector.Values[float64](n)[i], divide)
	}
	if interval.Kind() == types.YearMonthKind {
		return scaling[int32](signature(types.YearMonth, interval, number), scale)
	}
	return scaling[int64](signature(types.DayTime, interval, number), scale)
}

func scaling[T int32 | int64](sig function.Signature, scale func(int64, *vector.Vector, int) (int64, error)) *function.Scalar {
	return &function.Scalar{Signature: sig, New: function.Stateless(func(f *function.Frame) error {
		amounts := vector.Values[T](f.Args[0])
		return function.Fill(f, func(i int) (T, error) {
			amount, err := scale(int64(amounts[i]), f.Args[1], i)
			if err == nil && int64(T(amount)) != amount {
				err = errIntervalOverflow
			}
			return T(amount), err
		})
	})}
}

func scaleExactly(amount int64, n decimal.Int128, scale int, divide bool) (int64, error) {
	wide := decimal.FromInt64(amount)
	var ok bool
	switch {
	case !divide:
		wide, ok = wide.MulShift(n, -scale)
	case n.IsZero():
		return 0, errDividedByZero
	default:
		wide, ok = wide.Div(n, scale)
	}
	amount, fits := wide.Int64()
	return amount, unless(ok && fits, errIntervalOverflow)
}

func apply(amount int64, n float64, divide bool) float64 {
	if divide {
		return float64(amount) / n
	}
	return float64(float64(amount) * n)
}

func scaleRoughly(amount int64, n float64, divide bool) (int64, error) {
	if divide && n == 0 {
		return 0, errDividedByZero
	}
	rounded := math.Round(apply(amount, n, divide))
	return int64(rounded), unless(math.MinInt64 <= rounded && rounded < math.MaxInt64, errIntervalOverflow)
}

// scaleCalendar drops a fraction of a month, and turns a fraction of a day into time.
func scaleCalendar(c vector.Calendar, n float64, divide bool) (vector.Calendar, error) {
	if divide && n == 0 {
		return c, errDividedByZero
	}
	days, fraction := math.Modf(apply(int64(c.Days), n, divide))
	micros := math.Floor(apply(c.Micros, n, divide) + float64(fraction*datetime.MicrosPerDay) + 0.5)
	return makeCalendar(saturate(apply(int64(c.Months), n, divide)), saturate(days), saturate(micros), true)
}
