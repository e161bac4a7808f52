package temporal

import (
	"slices"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// The kernels here see one row at a time. The analyzer repeats a row for each sliding window that
// holds it, and merges the sessions of a group.
var windowFunctions = []function.Function{
	{
		Name: "window", Usage: "window(time, length[, slide[, offset]])",
		Doc: "Puts each row in the windows of time that hold it, as a struct of start and end; the end is not part of the window. " +
			"A window starts every slide, which defaults to the length, counted from 1970-01-01 00:00:00 UTC plus the offset. " +
			"The three are constant strings such as '10 minutes', with no months. A row whose time is NULL is dropped. " +
			"In GROUP BY, the key is named window.",
		Examples: example("SELECT window.start FROM VALUES (TIMESTAMP'2024-05-01 10:17:00') AS t(at) GROUP BY window(at, '15 minutes')",
			"2024-05-01 10:15:00"),
		Scalar: bindWindow,
	},
	{
		Name: "session_window", Usage: "session_window(time, gap)",
		Doc: "In GROUP BY, gathers the rows that agree on the other keys into sessions, each of which ends when a gap passes with no row. " +
			"The key is named session_window, and is a struct of start and end. The gap is a string such as '5 minutes' and may " +
			"differ by row. A row is dropped if its time is NULL or its gap is not a positive interval.",
		Examples: example("SELECT session_window.end FROM VALUES (TIMESTAMP'2024-05-01 10:00:00'), (TIMESTAMP'2024-05-01 10:04:00') AS t(at) "+
			"GROUP BY session_window(at, '5 minutes')", "2024-05-01 10:09:00"),
		Scalar: bindSessionWindow,
	},
	{
		Name: "window_time", Usage: "window_time(window)", Doc: "The last instant of a window or a session: a microsecond before its end.",
		Examples: example("SELECT window_time(window(TIMESTAMP'2024-05-01 10:17:00', '1 hour'))", "2024-05-01 10:59:59.999999"),
		Scalar:   bindWindowTime,
	},
	{
		Name: "window_shifts", Internal: true, Usage: "window_shifts(time, length[, slide[, offset]])",
		Doc:    "The microseconds by which each window that may hold a time starts before the latest one.",
		Scalar: bindWindowShifts,
	},
	{
		Name: "earlier_window", Internal: true, Usage: "earlier_window(window, time, shift)",
		Doc:    "The window moved back by some microseconds, or NULL if it then ends before the time.",
		Scalar: bindEarlierWindow,
	},
}

// maxOverlap is the most sliding windows that may hold one row.
const maxOverlap = 1_000_000

// windowType is the type of a window over timestamps of type t.
func windowType(t types.Type) types.Type {
	return types.Struct(types.Field{Name: "start", Type: t}, types.Field{Name: "end", Type: t})
}

// timeOfWindow returns the type of the bounds, if t is the type of a window.
func timeOfWindow(t types.Type) (types.Type, bool) {
	if t == windowType(types.TimestampNTZ) {
		return types.TimestampNTZ, true
	}
	return types.Timestamp, t == windowType(types.Timestamp)
}

func bounds(windows *vector.Vector) (starts, ends []int64) {
	return vector.Values[int64](windows.Fields()[0]), vector.Values[int64](windows.Fields()[1])
}

// windowSpec has the microseconds of a call of window.
type windowSpec struct {
	params                []types.Type
	length, slide, offset int64
}

func readWindowSpec(c *function.Call) (windowSpec, error) {
	if _, err := c.Expect(2, stampType(c, 0), types.String, types.String, types.String); err != nil {
		return windowSpec{}, err
	}
	var micros [3]int64
	for i := 1; i < len(c.Args); i++ {
		var err error
		if micros[i-1], err = duration(c, i); err != nil {
			return windowSpec{}, err
		}
	}
	w := windowSpec{slices.Replace(c.Types(), 0, 1, stampType(c, 0)), micros[0], micros[1], micros[2]}
	if len(c.Args) == 2 {
		w.slide = w.length
	}
	switch {
	case w.slide <= 0 || w.slide > w.length:
		return w, c.Mismatch("the length must be positive, and the slide positive and no longer")
	case w.offset <= -w.slide || w.offset >= w.slide:
		return w, c.Mismatch("the offset must be shorter than the slide")
	case (w.length-1)/w.slide >= maxOverlap:
		return w, sqlerr.LimitExceeded.New("each row would be in more than %d windows; use a longer slide", maxOverlap)
	}
	return w, nil
}

// duration returns the microseconds that constant argument i stands for.
func duration(c *function.Call, i int) (int64, error) {
	switch arg := c.Args[i]; {
	case arg.Const == nil || arg.Const.IsNull(0):
	case arg.Type == types.Int || arg.Type == types.BigInt || arg.Type.Kind() == types.DayTimeKind:
		return arg.Const.Int64(0), nil
	case arg.Type == types.String:
		length, err := datetime.ParseCalendar(arg.Const.Text(0))
		micros, fits := datetime.At(length.Days, length.Micros)
		if err != nil || !fits {
			return 0, sqlerr.CannotParseInterval.New("%q is not a length of time, such as '10 minutes'", arg.Const.Text(0))
		}
		if length.Months == 0 {
			return micros, nil
		}
	}
	return 0, c.Mismatch("argument %d must be a constant length of time with no months, such as '10 minutes'", i+1)
}

// bindWindow gives the latest window that holds each time.
func bindWindow(c *function.Call) (*function.Scalar, error) {
	w, err := readWindowSpec(c)
	if err != nil {
		return nil, err
	}
	return total(&function.Scalar{Signature: signature(windowType(w.params[0]), w.params...), New: function.Stateless(func(f *function.Frame) error {
		starts, ends := bounds(f.Out)
		for i, stamp := range vector.Values[int64](f.Args[0]) {
			starts[i] = stamp - datetime.FloorMod(stamp-w.offset, w.slide)
			ends[i] = starts[i] + w.length
		}
		return nil
	})}), nil
}

func bindWindowShifts(c *function.Call) (*function.Scalar, error) {
	w, err := readWindowSpec(c)
	if err != nil {
		return nil, err
	}
	result := types.Array(types.Struct(types.Field{Name: "shift", Type: types.BigInt}))
	return &function.Scalar{Signature: signature(result, w.params...), New: function.Stateless(func(f *function.Frame) error {
		count := int((w.length-1)/w.slide) + 1
		f.Out.Elements().Resize(count)
		for i := range count {
			f.Out.Elements().Fields()[0].SetInt64(i, int64(i)*w.slide)
		}
		for i := range f.Rows {
			f.Out.Spans()[i] = vector.Span{Len: uint32(count)}
		}
		return nil
	})}, nil
}

func bindEarlierWindow(c *function.Call) (*function.Scalar, error) {
	t := stampType(c, 1)
	return c.Bind(windowType(t), function.Stateless(func(f *function.Frame) error {
		starts, ends := bounds(f.Out)
		lateStarts, lateEnds := bounds(f.Args[0])
		stamps := vector.Values[int64](f.Args[1])
		for i, shift := range vector.Values[int64](f.Args[2]) {
			if starts[i], ends[i] = lateStarts[i]-shift, lateEnds[i]-shift; ends[i] <= stamps[i] {
				f.Out.SetNull(i)
			}
		}
		return nil
	}), 3, windowType(t), t, types.BigInt)
}

// bindSessionWindow gives the session that each row would have alone, or NULL for a row to drop.
func bindSessionWindow(c *function.Call) (*function.Scalar, error) {
	t := stampType(c, 0)
	params, err := c.Expect(2, t, types.String)
	if err != nil {
		return nil, err
	}
	if gap := c.Args[1].Type; gap.IsInterval() {
		params[1] = gap
	} else if gap != types.String && gap != types.Null {
		return nil, c.Mismatch("the gap must be a string such as '5 minutes', or an interval")
	}
	texts := newSetting(c, 1, "", func(text string) (*vector.Vector, error) {
		gap, err := datetime.ParseCalendar(text)
		if err != nil {
			gap = vector.Calendar{}
		}
		return vector.Of(types.Calendar, gap), nil
	})
	texts.constant = texts.constant || params[1].IsInterval()
	return texts.scalar(c, t, signature(windowType(t), params...), func(f *function.Frame, texts *setting[*vector.Vector], z *datetime.Zone) error {
		starts, ends := bounds(f.Out)
		for i, stamp := range vector.Values[int64](f.Args[0]) {
			if f.Skip(i) {
				continue
			}
			gap, row := f.Args[1], i
			if params[1] == types.String {
				gap, row = texts.at(i), 0
			}
			end, err := move(stamp, gap, row, 1, z)
			if err != nil {
				return err
			}
			if starts[i], ends[i] = stamp, end; end <= stamp {
				f.Out.SetNull(i)
			}
		}
		return nil
	}), nil
}

func bindWindowTime(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckArity(1, 1); err != nil {
		return nil, err
	}
	t, ok := timeOfWindow(c.Args[0].Type)
	if !ok {
		return nil, c.Mismatch("it takes the result of window or session_window")
	}
	return total(&function.Scalar{Signature: signature(t, windowType(t)), New: function.Stateless(func(f *function.Frame) error {
		out := vector.Values[int64](f.Out)
		_, ends := bounds(f.Args[0])
		for i := range out {
			out[i] = ends[i] - 1
		}
		f.Out.AddNulls(f.Args[0].Fields()[1].Nulls())
		return nil
	})}), nil
}
