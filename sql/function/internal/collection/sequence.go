package collection

import (
	"cmp"
	"math"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var sequenceFunctions = []function.Function{{
	Name: "sequence", Usage: "sequence(start, stop[, step])", Scalar: bindSequence,
	Doc: "The integers, dates or timestamps from `start` to `stop`, both included, a `step` apart. " +
		"The step of dates and timestamps is an interval. By default it is one, or one day, towards `stop`.",
	Examples: []function.Example{
		{SQL: "sequence(3, 1)", Want: "[3, 2, 1]"},
		{SQL: "sequence(DATE'2024-01-31', DATE'2024-04-01', INTERVAL 1 MONTH)", Want: "[2024-01-31, 2024-02-29, 2024-03-31]"},
	},
}}

func bindSequence(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(2, 3); err != nil {
		return nil, err
	}
	params := c.Types()
	bounds := params
	if len(params) == 3 && params[2].IsInterval() {
		bounds = params[:2]
	}
	elem, _ := types.Common(bounds...)
	copy(bounds, repeated(len(bounds), elem))
	switch {
	case elem.IsIntegral() && len(bounds) == len(params):
		return scalar(types.Array(elem), mayFail, function.Stateless(integerSequence), params...), nil
	case elem.IsDatetime() && len(bounds) == 2:
		location := c.Env.Location
		if elem == types.TimestampNTZ {
			location = nil
		}
		kernel := func() function.Kernel { return timeSequence{datetime.NewZone(location)}.run }
		return scalar(types.Array(elem), mayFail, kernel, params...), nil
	default:
		return nil, c.Mismatch("it takes integers, or dates or timestamps with an interval for a step")
	}
}

// eachSequence makes each row of the result what extend appends to the elements for its bounds.
func eachSequence(f *function.Frame, extend func(elements *vector.Vector, i int, start, stop int64) error) error {
	elements, out := f.Out.Elements(), f.Out.Spans()
	for i := range out {
		if f.Skip(i) {
			continue
		}
		first := elements.Len()
		if err := extend(elements, i, f.Args[0].Int64(i), f.Args[1].Int64(i)); err != nil {
			return err
		}
		out[i] = vector.Span{Start: uint32(first), Len: uint32(elements.Len() - first)}
	}
	return nil
}

// integerSequence counts the elements first, so as to refuse too many at once and to allocate once.
func integerSequence(f *function.Frame) error {
	step := func(i int, start, stop int64) int64 {
		if len(f.Args) == 3 {
			return f.Args[2].Int64(i)
		}
		return int64(cmp.Compare(stop, start))
	}
	count := 0
	err := eachSequence(f, func(_ *vector.Vector, i int, start, stop int64) error {
		n, err := countSteps(f, count, start, stop, step(i, start, stop))
		count += n
		return err
	})
	if err != nil {
		return err
	}
	f.Out.Elements().Reserve(count)
	return eachSequence(f, func(elements *vector.Vector, i int, start, stop int64) error {
		return appendSteps(f, elements, start, stop, step(i, start, stop))
	})
}

// countSteps returns the length of a sequence, and checks that there is room for it after the elements so far.
func countSteps(f *function.Frame, soFar int, start, stop, step int64) (int, error) {
	distance, stride := uint64(stop-start), uint64(step)
	switch {
	case start == stop:
		return 1, nil
	case cmp.Compare(stop, start) != cmp.Compare(step, 0):
		return 0, sqlerr.InvalidParameterValue.New("the step of a `sequence` must lead from its start towards its stop")
	case step < 0:
		distance, stride = -distance, -stride
	}
	if stride > 1 {
		distance /= stride
	}
	n := int(min(distance, maxElements)) + 1
	return n, checkSize(f, int64(soFar+n))
}

func appendSteps(f *function.Frame, elements *vector.Vector, start, stop, step int64) error {
	n, err := countSteps(f, elements.Len(), start, stop, step)
	if err != nil {
		return err
	}
	first := elements.Len()
	switch elements.Resize(first + n); elements.Layout() {
	case vector.Int8Layout:
		fillSteps(vector.Values[int8](elements)[first:], start, step)
	case vector.Int16Layout:
		fillSteps(vector.Values[int16](elements)[first:], start, step)
	case vector.Int32Layout:
		fillSteps(vector.Values[int32](elements)[first:], start, step)
	default:
		fillSteps(vector.Values[int64](elements)[first:], start, step)
	}
	return nil
}

func fillSteps[T int8 | int16 | int32 | int64](values []T, start, step int64) {
	for i := range values {
		values[i] = T(start)
		start += step
	}
}

// timeSequence makes sequences of dates and timestamps. Months and days are steps on its zone's calendar.
type timeSequence struct{ zone *datetime.Zone }

func (t timeSequence) run(f *function.Frame) error {
	dates := f.Args[0].Type() == types.Date
	return eachSequence(f, func(elements *vector.Vector, i int, start, stop int64) error {
		step := vector.Calendar{Days: int32(cmp.Or(cmp.Compare(stop, start), 1))}
		if len(f.Args) == 3 {
			step = calendarStep(f.Args[2], i)
		}
		switch onCalendar := step.Months != 0 || step.Days != 0; {
		case dates && !onCalendar:
			return sqlerr.InvalidParameterValue.New("the step of a `sequence` of dates must be at least a day")
		case dates && step.Months == 0 && step.Micros == 0:
			return appendSteps(f, elements, start, stop, int64(step.Days))
		case dates:
			return t.appendDates(f, elements, int32(start), int32(stop), step)
		case !onCalendar:
			return appendSteps(f, elements, start, stop, step.Micros)
		default:
			return t.appendInstants(f, elements, start, stop, step, func(instant int64) int64 { return instant })
		}
	})
}

// calendarStep returns row i of any type of interval as months, days and microseconds.
func calendarStep(steps *vector.Vector, i int) vector.Calendar {
	switch steps.Type().Kind() {
	case types.YearMonthKind:
		return vector.Calendar{Months: int32(steps.Int64(i))}
	case types.DayTimeKind:
		return vector.Calendar{Days: int32(steps.Int64(i) / datetime.MicrosPerDay), Micros: steps.Int64(i) % datetime.MicrosPerDay}
	default:
		return vector.Values[vector.Calendar](steps)[i]
	}
}

func (t timeSequence) appendDates(f *function.Frame, elements *vector.Vector, start, stop int32, step vector.Calendar) error {
	from, fromFits := t.zone.Midnight(start)
	to, toFits := t.zone.Midnight(stop)
	if !fromFits || !toFits {
		return sqlerr.DatetimeOverflow.New("the dates of a `sequence` are outside the range of timestamps")
	}
	return t.appendInstants(f, elements, from, to, step, func(instant int64) int64 { return int64(t.zone.Date(instant)) })
}

// appendInstants adds multiples of the step to start, so that a short month does not shift those after it.
func (t timeSequence) appendInstants(f *function.Frame, elements *vector.Vector, start, stop int64, step vector.Calendar, value func(instant int64) int64) error {
	const shortestMonth = 28
	estimate, ok := datetime.MulAdd(int64(step.Months)*shortestMonth+int64(step.Days), datetime.MicrosPerDay, step.Micros)
	if !ok {
		return sqlerr.DatetimeOverflow.New("the step of a `sequence` is longer than the range of timestamps")
	}
	if start == stop {
		return appendSteps(f, elements, value(start), value(start), 0)
	}
	if _, err := countSteps(f, elements.Len(), start, stop, estimate); err != nil {
		return err
	}
	for n, at := int64(1), start; ok && cmp.Compare(at, stop) != cmp.Compare(estimate, 0); n++ {
		if err := checkSize(f, int64(elements.Len()+1)); err != nil {
			return err
		}
		elements.Resize(elements.Len() + 1)
		elements.SetInt64(elements.Len()-1, value(at))
		months := n * int64(step.Months)
		at, ok = t.zone.Add(start, int32(months), n*int64(step.Days), n*step.Micros)
		ok = ok && math.MinInt32 <= months && months <= math.MaxInt32
	}
	return nil
}
