// Package govalue converts between Go values and vectors: parameters on the way in, and rows on the way out.
package govalue

import (
	"database/sql"
	"database/sql/driver"
	"math"
	"reflect"
	"time"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

// Params are the values of a statement's ? and :name markers, each one row.
type Params struct {
	Positional []*vector.Vector
	Named      map[string]*vector.Vector
}

// Bind converts the arguments of a statement. An [sql.NamedArg] is named, and any other is positional.
func Bind(args []any) (Params, error) {
	params := Params{Named: map[string]*vector.Vector{}}
	for i, arg := range args {
		named, _ := arg.(sql.NamedArg)
		if named.Name != "" {
			arg = named.Value
		}
		value, err := literal(arg)
		switch {
		case err != nil:
			return Params{}, sqlerr.InvalidSQLArg.New("argument %d: %w", i+1, err)
		case named.Name == "":
			params.Positional = append(params.Positional, value)
		case params.Named[named.Name] != nil:
			return Params{}, sqlerr.InvalidSQLArg.New("the argument :%s is given twice", named.Name)
		default:
			params.Named[named.Name] = value
		}
	}
	return params, nil
}

func literal(arg any) (*vector.Vector, error) {
	value := reflect.ValueOf(arg)
	if !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return vector.Null(types.Null), nil
	}
	if valuer, ok := arg.(driver.Valuer); ok {
		plain, err := driver.DefaultParameterConverter.ConvertValue(valuer)
		if err != nil {
			return nil, err
		}
		return literal(plain)
	}
	t, ok := sqlType(value.Type(), maxDepth)
	if !ok {
		return nil, unsupportedError{value.Type()}
	}
	// Go's untyped constants arrive as int, so an int is typed as the same number written in SQL is.
	if n := reflect.Indirect(value); n.Kind() == reflect.Int && n.Int() == int64(int32(n.Int())) {
		t = types.Int
	} else if n.CanUint() && n.Uint() <= math.MaxInt64 && t.Kind() == types.DecimalKind {
		t = types.BigInt
	}
	v := vector.New(t, 0)
	return v, appendValue(v, value)
}

type unsupportedError struct{ goType reflect.Type }

func (e unsupportedError) Error() string { return "a Go " + e.goType.String() + " has no SQL type" }

// maxDepth bounds the nesting of Go types, which may be recursive.
const maxDepth = 32

var kindTypes = map[reflect.Kind]types.Type{
	reflect.Bool: types.Boolean, reflect.String: types.String,
	reflect.Int8: types.TinyInt, reflect.Int16: types.SmallInt, reflect.Int32: types.Int,
	reflect.Int64: types.BigInt, reflect.Int: types.BigInt,
	reflect.Uint8: types.SmallInt, reflect.Uint16: types.Int, reflect.Uint32: types.BigInt,
	reflect.Uint64: types.Decimal(20, 0), reflect.Uint: types.Decimal(20, 0),
	reflect.Float32: types.Float, reflect.Float64: types.Double,
}

// sqlType returns the SQL type that holds every value of a Go type.
func sqlType(t reflect.Type, depth int) (types.Type, bool) {
	switch {
	case depth == 0:
		return types.Type{}, false
	case t == timeType:
		return types.Timestamp, true
	case t == durationType:
		return types.DayTime, true
	case isBytes(t):
		return types.Binary, true
	case t.Kind() == reflect.Pointer:
		return sqlType(t.Elem(), depth-1)
	case t.Kind() == reflect.Slice:
		elem, ok := sqlType(t.Elem(), depth-1)
		return types.Array(elem), ok
	}
	scalar, ok := kindTypes[t.Kind()]
	return scalar, ok
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// appendValue adds value to v, whose type holds it.
func appendValue(v *vector.Vector, value reflect.Value) error {
	for value.Kind() == reflect.Pointer {
		value = value.Elem()
	}
	if !value.IsValid() || v.Type() == types.Binary && value.IsNil() {
		v.AppendNull()
		return nil
	}
	row := v.Len()
	v.Resize(row + 1)
	switch v.Type().Kind() {
	case types.BooleanKind:
		vector.Values[bool](v)[row] = value.Bool()
	case types.FloatKind:
		vector.Values[float32](v)[row] = float32(value.Float())
	case types.DoubleKind:
		vector.Values[float64](v)[row] = value.Float()
	case types.DecimalKind:
		v.SetDecimal(row, decimal.Int128{Lo: value.Uint()})
	case types.StringKind:
		v.SetText(row, value.String())
	case types.BinaryKind:
		v.SetBytes(row, value.Bytes())
	case types.DayTimeKind:
		v.SetInt64(row, time.Duration(value.Int()).Microseconds())
	case types.TimestampKind:
		return setTime(v, row, value)
	case types.ArrayKind:
		return setElements(v, row, value)
	default:
		v.SetInt64(row, value.Convert(reflect.TypeFor[int64]()).Int())
	}
	return nil
}

func setTime(v *vector.Vector, row int, value reflect.Value) error {
	t, _ := reflect.TypeAssert[time.Time](value)
	if time.UnixMicro(t.UnixMicro()).Unix() != t.Unix() {
		return sqlerr.DatetimeFieldOutOfBounds.New("the year %d is out of a timestamp's range", t.Year())
	}
	v.SetInt64(row, t.UnixMicro())
	return nil
}

func setElements(v *vector.Vector, row int, slice reflect.Value) error {
	elements := v.Elements()
	v.Spans()[row] = vector.Span{Start: uint32(elements.Len()), Len: uint32(slice.Len())}
	for i := range slice.Len() {
		if err := appendValue(elements, slice.Index(i)); err != nil {
			return err
		}
	}
	return nil
}
