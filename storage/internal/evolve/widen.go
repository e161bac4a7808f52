package evolve

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/internal/simd"
	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// Conversion sets every row of dst from that of src, apart from which are NULL. Both are flat.
// A nil conversion stands for a change of type that leaves the bytes as they are.
type Conversion = func(dst, src *vector.Vector) error

// Widening returns the conversion by which a stored column is read as another type, if there is one
// that changes no value.
func Widening(from, to types.Type) (convert Conversion, ok bool) {
	either := func(a, b types.Type) bool { return from == a && to == b || from == b && to == a }
	switch {
	case from == to, either(types.String, types.Binary), either(types.Timestamp, types.TimestampNTZ),
		from == types.Int && to.Kind() == types.YearMonthKind, from == types.BigInt && to.Kind() == types.DayTimeKind:
		return nil, true
	case from == types.Date && to == types.TimestampNTZ:
		return datesToTimestamps, true
	case from == types.Float && to == types.Double:
		return floatsToDoubles, true
	case from.IsIntegral() && to == types.Double:
		return integersToDouble, true
	case from.IsIntegral() && to.IsIntegral():
		return widenIntegers, from.Kind() < to.Kind()
	case to.Kind() == types.DecimalKind:
		from = types.AsDecimal(from)
		return widenDecimals, from.Kind() == types.DecimalKind &&
			from.Scale() <= to.Scale() && from.Precision()-from.Scale() <= to.Precision()-to.Scale()
	}
	return nil, false
}

func widenIntegers(dst, src *vector.Vector) error {
	if src.Layout() == vector.Int32Layout {
		simd.Widen(vector.Values[int64](dst), vector.Values[int32](src))
		return nil
	}
	for i := range src.Len() {
		dst.SetInt64(i, src.Int64(i))
	}
	return nil
}

func integersToDouble(dst, src *vector.Vector) error {
	const mantissaBits = 53
	out := vector.Values[float64](dst)
	for i := range out {
		x := src.Int64(i)
		if size := uint64(max(x, -x)); bits.Len64(size)-bits.TrailingZeros64(size) > mantissaBits && !src.IsNull(i) {
			return fmt.Errorf("%d cannot be read as a double without changing it", x)
		}
		out[i] = float64(x)
	}
	return nil
}

func widenDecimals(dst, src *vector.Vector) error {
	from := types.AsDecimal(src.Type())
	for i := range src.Len() {
		var x decimal.Int128
		if src.Layout().IsInteger() {
			x = decimal.FromInt64(src.Int64(i))
		} else {
			x = src.Decimal(i)
		}
		x, ok := x.Rescale(from.Scale(), dst.Type().Scale())
		if (!ok || !x.Fits(dst.Type().Precision())) && !src.IsNull(i) {
			return fmt.Errorf("a value is too large for its type, %s", from)
		}
		dst.SetDecimal(i, x)
	}
	return nil
}

func floatsToDoubles(dst, src *vector.Vector) error {
	out := vector.Values[float64](dst)
	for i, x := range vector.Values[float32](src) {
		out[i] = float64(x)
	}
	return nil
}

func datesToTimestamps(dst, src *vector.Vector) error {
	out := vector.Values[int64](dst)
	for i, days := range vector.Values[int32](src) {
		var ok bool
		if out[i], ok = datetime.At(days, 0); !ok && !src.IsNull(i) {
			return errors.New("a date is too far from 1970 to be counted in microseconds")
		}
	}
	return nil
}
