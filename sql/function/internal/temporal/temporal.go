// Package temporal holds the functions and the arithmetic of dates, timestamps and intervals.
package temporal

import (
	"slices"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Family is the date and time functions.
var Family = function.Family{
	Name: "Date and time",
	Functions: slices.Concat(
		clockFunctions, fieldFunctions, extractFunctions, shiftFunctions, unitFunctions, truncFunctions,
		makeFunctions, makeIntervalFunctions, epochFunctions, textFunctions, zoneFunctions, windowFunctions,
	),
}

// The errors of results that their types cannot hold.
var (
	errDateOverflow      = sqlerr.ArithmeticOverflow.New("the result is outside the range of dates")
	errTimestampOverflow = sqlerr.DatetimeOverflow.New("the result is outside the range of timestamps")
	errIntervalOverflow  = sqlerr.IntervalArithmeticOverflow.New("the result is outside the range of its interval type")
	errCalendarOverflow  = sqlerr.ArithmeticOverflow.New("the result is outside the range of intervals")
)

// unless returns err unless a result fits its type.
func unless(fits bool, err error) error {
	if fits {
		return nil
	}
	return err
}

func example(sql, want string) []function.Example { return []function.Example{{SQL: sql, Want: want}} }

func signature(result types.Type, params ...types.Type) function.Signature {
	return function.Signature{Params: params, Result: result}
}

// total marks s as unable to fail.
func total(s *function.Scalar) *function.Scalar {
	s.Total = true
	return s
}

// loop makes a call of one argument from a loop that cannot fail. The loop also runs over NULL rows.
func loop[A, R vector.Fixed](arg, result types.Type, run func(out []R, in []A)) *function.Scalar {
	return total(&function.Scalar{Signature: signature(result, arg), New: function.Stateless(func(f *function.Frame) error {
		run(vector.Values[R](f.Out), vector.Values[A](f.Args[0]))
		return nil
	})})
}

// loop2 is loop for two arguments.
func loop2[A, B, R vector.Fixed](a, b, result types.Type, run func(out []R, x []A, y []B)) *function.Scalar {
	return total(&function.Scalar{Signature: signature(result, a, b), New: function.Stateless(func(f *function.Frame) error {
		run(vector.Values[R](f.Out), vector.Values[A](f.Args[0]), vector.Values[B](f.Args[1]))
		return nil
	})})
}

// zoneOf returns the zone in which values of type t are read: the session's for timestamps. A
// timestamp_ntz holds its local time, which makes it the same as an instant read in UTC.
func zoneOf(c *function.Call, t types.Type) *datetime.Zone {
	if t == types.TimestampNTZ {
		return datetime.NewZone(nil)
	}
	return datetime.NewZone(c.Env.Location)
}

// zoned makes a call whose kernel is given the zone of type t.
func zoned(c *function.Call, t types.Type, s function.Signature, kernel func(*function.Frame, *datetime.Zone) error) *function.Scalar {
	return &function.Scalar{Signature: s, New: func() function.Kernel {
		z := zoneOf(c, t)
		return func(f *function.Frame) error { return kernel(f, z) }
	}}
}

// stampType returns the parameter type for argument i of a function that takes either kind of timestamp.
func stampType(c *function.Call, i int) types.Type {
	if i < len(c.Args) && c.Args[i].Type == types.TimestampNTZ {
		return types.TimestampNTZ
	}
	return types.Timestamp
}

// lenient returns the try_ form of a function. Unlike [function.Try] it leaves the call able to
// fail, as it still does for a bad pattern or zone.
func lenient(bind function.Binder[function.Scalar]) function.Binder[function.Scalar] {
	return func(c *function.Call) (*function.Scalar, error) {
		s, err := bind(c)
		if err == nil {
			s.Lenient = true
		}
		return s, err
	}
}
