package govalue

import (
	"database/sql"
	"math"
	"reflect"
	"time"

	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// setter copies one row of a flat vector to dst, which is addressable and holds its zero value.
type setter func(dst reflect.Value, v *vector.Vector, row int) error

// planner chooses setters, so that types are looked at once and not for each value.
type planner struct{ context *plan.Context }

func isScanner(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[sql.Scanner]())
}

func isAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// setter returns the setter from a SQL type to a Go type. NULL leaves a pointer, slice, map or interface nil.
func (p planner) setter(from types.Type, to reflect.Type) (setter, error) {
	if isScanner(to) {
		return p.scanner(from)
	}
	var set setter
	if from != types.Null {
		var err error
		if set, err = p.notNull(from, to); err != nil {
			return nil, err
		}
	}
	var onNull error
	if k := to.Kind(); k != reflect.Pointer && k != reflect.Slice && k != reflect.Map && k != reflect.Interface {
		onNull = sqlerr.NotNullAssertViolation.New("NULL does not fit a Go %[1]s; use *%[1]s or sql.Null[%[1]s]", to)
	}
	return func(dst reflect.Value, v *vector.Vector, row int) error {
		if v.IsNull(row) {
			return onNull
		}
		return set(dst, v, row)
	}, nil
}

func (p planner) scanner(from types.Type) (setter, error) {
	get, err := Plain(p.context, from)
	return storing(get, func(dst reflect.Value, value any) error {
		scanner, _ := reflect.TypeAssert[sql.Scanner](dst.Addr())
		if err := scanner.Scan(value); err != nil {
			return sqlerr.External.New("scanning into %s: %w", dst.Type(), err)
		}
		return nil
	}), err
}

func (p planner) notNull(from types.Type, to reflect.Type) (setter, error) {
	switch kind := to.Kind(); {
	case isAny(to):
		get, err := Plain(p.context, from)
		return storing(get, func(dst reflect.Value, value any) error { dst.Set(reflect.ValueOf(value)); return nil }), err
	case kind == reflect.Pointer && to.Elem().Kind() != reflect.Pointer:
		set, err := p.setter(from, to.Elem())
		return func(dst reflect.Value, v *vector.Vector, row int) error {
			dst.Set(reflect.New(to.Elem()))
			return set(dst.Elem(), v, row)
		}, err
	case kind == reflect.String:
		get, err := texts(p.context, from)
		return storing(get, func(dst reflect.Value, s string) error { dst.SetString(s); return nil }), err
	case kind == reflect.Slice && from.Kind() == types.ArrayKind:
		return p.slice(from, to)
	case kind == reflect.Map && from.Kind() == types.MapKind:
		return p.mapping(from, to)
	case from.Kind() == types.StructKind && isRecord(to):
		set, err := p.record(from.Fields(), to)
		return func(dst reflect.Value, v *vector.Vector, row int) error { return set(dst, v.Fields(), row) }, err
	default:
		return p.scalar(from, to)
	}
}

func (p planner) scalar(from types.Type, to reflect.Type) (setter, error) {
	whole := from.IsIntegral() || from.Kind() == types.DecimalKind && from.Scale() == 0
	switch zero := reflect.Zero(to); {
	case to == timeType && from.IsDatetime():
		return storing(times(p.context, from), assign[time.Time]), nil
	case to == durationType && from.Kind() == types.DayTimeKind:
		return storing(duration, assign[time.Duration]), nil
	case isBytes(to) && (from == types.Binary || from == types.String):
		return storing(binary, func(dst reflect.Value, b []byte) error { dst.SetBytes(b); return nil }), nil
	case to.Kind() == reflect.Bool && from == types.Boolean:
		return func(dst reflect.Value, v *vector.Vector, row int) error {
			dst.SetBool(vector.Values[bool](v)[row])
			return nil
		}, nil
	case zero.CanInt() && whole:
		get, err := integers(p.context, from)
		return storing(get, storeInt), err
	case zero.CanUint() && whole:
		get, err := casting(p.context, from, types.Decimal(types.MaxPrecision, 0),
			func(v *vector.Vector, row int) (decimal.Int128, error) { return v.Decimal(row), nil })
		return storing(get, storeUint), err
	case zero.CanFloat() && from.IsNumeric():
		get, err := floats(p.context, from)
		return storing(get, storeFloat), err
	default:
		return nil, sqlerr.CannotUpCastDatatype.New("a value of %s does not fit a Go %s; use %s or cast it", from, to, PlainType(from))
	}
}

func storing[T any](get Getter[T], store func(dst reflect.Value, value T) error) setter {
	return func(dst reflect.Value, v *vector.Vector, row int) error {
		value, err := get(v, row)
		if err != nil {
			return err
		}
		return store(dst, value)
	}
}

// assign stores through a pointer, since reflect.ValueOf would put each value on the heap.
func assign[T any](dst reflect.Value, value T) error {
	pointer, _ := reflect.TypeAssert[*T](dst.Addr())
	*pointer = value
	return nil
}

func storeInt(dst reflect.Value, n int64) error {
	if dst.OverflowInt(n) {
		return sqlerr.CastOverflow.New("%d does not fit a Go %s", n, dst.Type())
	}
	dst.SetInt(n)
	return nil
}

func storeUint(dst reflect.Value, n decimal.Int128) error {
	if n.Hi != 0 || dst.OverflowUint(n.Lo) {
		return sqlerr.CastOverflow.New("a value is negative or too large for a Go %s", dst.Type())
	}
	dst.SetUint(n.Lo)
	return nil
}

func storeFloat(dst reflect.Value, x float64) error {
	if dst.OverflowFloat(x) && !math.IsInf(x, 0) {
		return sqlerr.CastOverflow.New("%g does not fit a Go %s", x, dst.Type())
	}
	dst.SetFloat(x)
	return nil
}

func (p planner) slice(from types.Type, to reflect.Type) (setter, error) {
	set, err := p.setter(from.Elem(), to.Elem())
	return func(dst reflect.Value, v *vector.Vector, row int) error {
		span := v.Spans()[row]
		dst.Set(reflect.MakeSlice(to, int(span.Len), int(span.Len)))
		for i := range int(span.Len) {
			if err := set(dst.Index(i), v.Elements(), int(span.Start)+i); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func (p planner) mapping(from types.Type, to reflect.Type) (setter, error) {
	keyType := to.Key()
	if isAny(keyType) && !PlainType(from.Key()).Comparable() {
		keyType = reflect.TypeFor[string]() // a Go map cannot be keyed by a slice or a map
	}
	setKey, err := p.setter(from.Key(), keyType)
	if err != nil {
		return nil, err
	}
	setValue, err := p.setter(from.Value(), to.Elem())
	return func(dst reflect.Value, v *vector.Vector, row int) error {
		span, entries := v.Spans()[row], v.Elements().Fields()
		dst.Set(reflect.MakeMapWithSize(to, int(span.Len)))
		for i := int(span.Start); i < int(span.End()); i++ {
			key, value := reflect.New(keyType).Elem(), reflect.New(to.Elem()).Elem()
			if err := setKey(key, entries[0], i); err != nil {
				return err
			}
			if err := setValue(value, entries[1], i); err != nil {
				return err
			}
			dst.SetMapIndex(key, value)
		}
		return nil
	}, err
}
