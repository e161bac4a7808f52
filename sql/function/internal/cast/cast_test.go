package cast

import (
	"errors"
	"math"
	"testing"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func run(t *testing.T, v *vector.Vector, to types.Type) (*vector.Vector, error) {
	t.Helper()
	s, err := Bind(v.Type(), to, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s.Instantiate(nil).Call(v.Len(), v)
}

// extremes returns the lowest and the highest value of each exact numeric type.
func extremes() []*vector.Vector {
	values := []*vector.Vector{
		vector.Of(types.Boolean, false, true),
		vector.Of[int8](types.TinyInt, math.MinInt8, math.MaxInt8), vector.Of[int16](types.SmallInt, math.MinInt16, math.MaxInt16),
		vector.Of[int32](types.Int, math.MinInt32, math.MaxInt32), vector.Of[int64](types.BigInt, math.MinInt64, math.MaxInt64),
	}
	for _, precision := range []int{1, 2, 3, 5, 9, 10, 18, 19, 20, 38} {
		for _, scale := range []int{0, 1, precision} {
			highest := decimal.Pow10(precision).Sub(decimal.FromInt64(1))
			values = append(values, vector.Of(types.Decimal(precision, scale), highest.Neg(), highest))
		}
	}
	return values
}

func TestTotalJustWhereNoValueFails(t *testing.T) {
	for _, v := range extremes() {
		for _, target := range extremes() {
			s, _ := Bind(v.Type(), target.Type(), nil)
			if _, err := run(t, v, target.Type()); s.Total != (err == nil) {
				t.Errorf("%s to %s: Total is %v, and the extremes give %v", v.Type(), target.Type(), s.Total, err)
			}
		}
	}
}

func TestTextReadsBack(t *testing.T) {
	for _, v := range extremes() {
		text, _ := run(t, v, types.String)
		if back, err := run(t, text, v.Type()); err != nil || vector.Compare(v, 0, back, 0) != 0 || vector.Compare(v, 1, back, 1) != 0 {
			t.Errorf("%s and %s do not read back as %s: %v", text.Text(0), text.Text(1), v.Type(), err)
		}
	}
}

func TestHiddenValuesDoNotFail(t *testing.T) {
	texts := vector.OfText(types.String, "1", "x")
	lists := vector.New(types.Array(types.String), 2)
	lists.BorrowElements(texts)
	copy(lists.Spans(), []vector.Span{{Start: 0, Len: 1}, {Start: 1, Len: 1}})
	structs := vector.New(types.Struct(types.Field{Name: "a", Type: types.String}), 2)
	structs.BorrowField(0, texts)

	for to, v := range map[types.Type]*vector.Vector{
		types.Array(types.Int): lists, types.Struct(types.Field{Name: "b", Type: types.Int}): structs,
		types.TinyInt: vector.Of[int64](types.BigInt, 1, 1000),
	} {
		if _, err := run(t, v, to); !errors.Is(err, sqlerr.CastInvalidInput) && !errors.Is(err, sqlerr.CastOverflow) {
			t.Errorf("a bad %s gives %v", v.Type(), err)
		}
		v.SetNull(1)
		if out, err := run(t, v, to); err != nil || out.IsNull(0) || !out.IsNull(1) {
			t.Errorf("a bad %s under a NULL gives %v", v.Type(), err)
		}
	}
}
