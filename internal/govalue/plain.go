package govalue

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Getter returns a copy of one row of a flat vector. It is for one goroutine.
type Getter[T any] func(v *vector.Vector, row int) (T, error)

// PlainType returns the Go type that [Plain] gives for values of t.
func PlainType(t types.Type) reflect.Type {
	switch kind := t.Kind(); {
	case kind == types.NullKind:
		return reflect.TypeFor[any]()
	case kind == types.BooleanKind:
		return reflect.TypeFor[bool]()
	case t.IsIntegral():
		return reflect.TypeFor[int64]()
	case t.IsFloating():
		return reflect.TypeFor[float64]()
	case t.IsDatetime():
		return timeType
	case kind == types.DayTimeKind:
		return durationType
	case kind == types.BinaryKind:
		return reflect.TypeFor[[]byte]()
	case kind == types.ArrayKind:
		return reflect.TypeFor[[]any]()
	case kind == types.MapKind:
		return reflect.TypeFor[map[any]any]()
	case kind == types.StructKind:
		return reflect.TypeFor[map[string]any]()
	default:
		return reflect.TypeFor[string]()
	}
}

// Plain returns the getter for callers that name no Go type. It gives nil for NULL, and otherwise a
// value of [PlainType]. Decimals are strings, so that no digit is lost.
func Plain(c *plan.Context, t types.Type) (Getter[any], error) {
	get, err := plainNotNull(c, t)
	return func(v *vector.Vector, row int) (any, error) {
		if v.IsNull(row) {
			return nil, nil //nolint:nilnil // nil is the value of NULL
		}
		return get(v, row)
	}, err
}

func plainNotNull(c *plan.Context, t types.Type) (Getter[any], error) {
	switch kind := t.Kind(); {
	case kind == types.BooleanKind, kind == types.NullKind:
		return func(v *vector.Vector, row int) (any, error) { return vector.Values[bool](v)[row], nil }, nil
	case t.IsIntegral():
		return func(v *vector.Vector, row int) (any, error) { return v.Int64(row), nil }, nil
	case t.IsFloating():
		return boxed(floats(c, t))
	case t.IsDatetime():
		return boxed(times(c, t), nil)
	case kind == types.DayTimeKind:
		return boxed(duration, nil)
	case kind == types.BinaryKind:
		return boxed(binary, nil)
	case t.IsNested():
		return plainNested(c, t)
	default:
		return boxed(texts(c, t))
	}
}

func boxed[T any](get Getter[T], err error) (Getter[any], error) {
	return func(v *vector.Vector, row int) (any, error) { return get(v, row) }, err
}

func plainNested(c *plan.Context, t types.Type) (Getter[any], error) {
	goType := PlainType(t)
	set, err := planner{c}.setter(t, goType)
	return func(v *vector.Vector, row int) (any, error) {
		value := reflect.New(goType).Elem()
		err := set(value, v, row)
		return value.Interface(), err
	}, err
}

// casting returns a getter that casts the row and then reads it with get.
func casting[T any](c *plan.Context, from, to types.Type, get Getter[T]) (Getter[T], error) {
	if from == to {
		return get, nil
	}
	cast, err := c.Caster(from, to)
	var one vector.Vector
	return func(v *vector.Vector, row int) (value T, _ error) {
		one.Slice(v, row, row+1)
		converted, err := cast.Call(1, &one)
		if err != nil {
			return value, err
		}
		return get(converted, 0)
	}, err
}

func texts(c *plan.Context, t types.Type) (Getter[string], error) {
	return casting(c, t, types.String, func(v *vector.Vector, row int) (string, error) { return strings.Clone(v.Text(row)), nil })
}

func floats(c *plan.Context, t types.Type) (Getter[float64], error) {
	return casting(c, t, types.Double, func(v *vector.Vector, row int) (float64, error) { return vector.Values[float64](v)[row], nil })
}

func integers(c *plan.Context, t types.Type) (Getter[int64], error) {
	if t.IsIntegral() {
		t = types.BigInt // Int64 reads every width
	}
	return casting(c, t, types.BigInt, func(v *vector.Vector, row int) (int64, error) { return v.Int64(row), nil })
}

// times gives a timestamp in the session's zone, and a date or a timestamp_ntz as it reads in UTC.
func times(c *plan.Context, t types.Type) Getter[time.Time] {
	const secondsPerDay = 24 * 60 * 60
	if t == types.Date {
		return func(v *vector.Vector, row int) (time.Time, error) {
			return time.Unix(v.Int64(row)*secondsPerDay, 0).UTC(), nil
		}
	}
	zone := time.UTC
	if t == types.Timestamp {
		zone = c.Env.Location
	}
	return func(v *vector.Vector, row int) (time.Time, error) { return time.UnixMicro(v.Int64(row)).In(zone), nil }
}

func duration(v *vector.Vector, row int) (time.Duration, error) {
	const limit = math.MaxInt64 / int64(time.Microsecond)
	micros := v.Int64(row)
	if micros > limit || micros < -limit {
		return 0, sqlerr.CastOverflow.New("an interval of more than 292 years does not fit a time.Duration")
	}
	return time.Duration(micros) * time.Microsecond, nil
}

// binary never gives nil, which stands for NULL.
func binary(v *vector.Vector, row int) ([]byte, error) {
	if b := v.Bytes(row); len(b) > 0 {
		return bytes.Clone(b), nil
	}
	return []byte{}, nil
}
