package govalue_test

import (
	"errors"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/glintsql/glint/internal/govalue"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/function/builtin"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// roundTrip binds value as a parameter and decodes it again.
func roundTrip[T any](t *testing.T, value T) {
	t.Helper()
	params, err := govalue.Bind([]any{value})
	if err != nil {
		t.Fatal(err)
	}
	c := &plan.Context{Functions: builtin.Registry(), Env: &function.Env{Location: time.UTC}}
	decode, err := govalue.NewDecoder[T](c, types.Schema{{Name: "v", Type: params.Positional[0].Type()}})
	if err != nil {
		t.Fatal(err)
	}
	rows, err := decode(nil, &vector.Batch{Rows: 1, Columns: params.Positional})
	if err != nil || !reflect.DeepEqual(rows, []T{value}) {
		t.Errorf("%#v came back as %#v, %v", value, rows, err)
	}
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	type celsius float32
	roundTrip(t, int8(math.MinInt8))
	roundTrip(t, int64(math.MinInt64))
	roundTrip(t, uint64(math.MaxUint64))
	roundTrip(t, celsius(36.6))
	roundTrip(t, []byte{})
	roundTrip(t, (*string)(nil))
	roundTrip(t, -time.Microsecond)
	roundTrip(t, time.Time{})
	roundTrip(t, [][]*bool{{new(true), nil}, {}})
}

func TestRecursiveTypesAreRefused(t *testing.T) {
	type tree []tree
	if _, err := govalue.Bind([]any{tree{}}); !errors.Is(err, sqlerr.InvalidSQLArg) {
		t.Errorf("got %v", err)
	}
}
