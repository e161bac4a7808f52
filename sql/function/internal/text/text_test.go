package text

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/sqlerr"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

func str(s string) *vector.Vector { return vector.OfText(types.String, s) }

func call(t *testing.T, name string, args ...*vector.Vector) (*vector.Vector, error) {
	t.Helper()
	f, err := function.NewRegistry(Family).Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	c := &function.Call{Name: name}
	for _, arg := range args {
		c.Args = append(c.Args, function.Arg{Type: arg.Type()})
	}
	s, err := f.Scalar(c)
	if err != nil {
		t.Fatal(err)
	}
	return s.Instantiate(nil).Call(args[0].Len(), args...)
}

func TestHugeResultsAreRefused(t *testing.T) {
	most, long := vector.Of[int32](types.Int, math.MaxInt32), str(strings.Repeat("a", 1<<16))
	for name, args := range map[string][]*vector.Vector{
		"repeat": {long, most}, "space": {most}, "lpad": {long, most}, "rpad": {long, most, str("é")},
		"replace": {long, str("a"), long}, "format_string": {str("a%999999999s%999999999s"), long, long},
	} {
		if _, err := call(t, name, args...); !errors.Is(err, sqlerr.LimitExceeded) {
			t.Errorf("%s: got %v, want %s", name, err, sqlerr.LimitExceeded)
		}
	}
}

func TestAHugeBatchIsRefused(t *testing.T) {
	lengths := vector.Of(types.Int, slices.Repeat([]int32{10_000_000}, 1000)...)
	if _, err := call(t, "space", lengths); !errors.Is(err, sqlerr.LimitExceeded) || !strings.Contains(err.Error(), "batch of rows") {
		t.Errorf("got %v, want %s for the batch", err, sqlerr.LimitExceeded)
	}
}

func TestFormatOfDecimalsAndOfUnsupportedConversions(t *testing.T) {
	price := vector.Of[int64](types.Decimal(7, 3), -1999995)
	if got, err := call(t, "format_string", str("%,.2f %<.1e"), price); err != nil || got.Text(0) != "-2,000.00 -2.0e+03" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := call(t, "format_string", str("%tY"), price); !errors.Is(err, sqlerr.UnsupportedFeature) {
		t.Errorf("got %v, want %s", err, sqlerr.UnsupportedFeature)
	}
}

func slowDistance(a, b []rune) int32 {
	switch {
	case len(a) == 0 || len(b) == 0:
		return int32(len(a) + len(b))
	case a[0] == b[0]:
		return slowDistance(a[1:], b[1:])
	default:
		return 1 + min(slowDistance(a[1:], b), slowDistance(a, b[1:]), slowDistance(a[1:], b[1:]))
	}
}

func TestBandedDistanceAgreesWithItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (runes []rune) {
		for range random.IntN(8) {
			runes = append(runes, 'a'+random.Int32N(3))
		}
		return runes
	}
	for range 5000 {
		e, limit := editor{a: word(), b: word()}, random.IntN(9)-1
		want := slowDistance(e.a, e.b)
		if int(want) > limit {
			want = -1
		}
		if got, _ := e.distance(t.Context(), limit); got != want {
			t.Fatalf("from %q to %q within %d: got %d, want %d", string(e.a), string(e.b), limit, got, want)
		}
	}
}
