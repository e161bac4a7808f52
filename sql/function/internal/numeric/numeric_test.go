package numeric

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

// drawDouble returns a number with few decimal digits, which is often a tie, or one next to such a number.
func drawDouble(random *rand.Rand) float64 {
	x := float64((random.Int64N(2e15)-1e15)>>random.IntN(50)/5*5) / math.Pow10(random.IntN(8))
	return math.Nextafter(x, x+float64(random.IntN(3)-1))
}

func TestRoundingDoublesAgreesWithTheirDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x, r := drawDouble(random), rounding{[]decimal.Rounding{decimal.HalfUp, decimal.HalfEven}[random.IntN(2)], random.IntN(8)}
		if got, want := r.double(x), r.doubleByDigits(x); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%v by %v is %v, want %v", x, r, got, want)
		}
	}
}

func TestPatternsRoundTheExactDouble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var n numeral
	for range 20_000 {
		x, p := drawDouble(random)/1e4, groupedPattern(random.IntN(4))
		p.grouping = 0
		n.read(vector.Of(types.Double, x), 0, 0)
		if got, want := string(p.write(nil, &n)), strconv.FormatFloat(x, 'f', p.maxFraction, 64); got != want {
			t.Fatalf("%v is written %s, want %s", x, got, want)
		}
	}
}

func TestWholePowersAreTheNearestDouble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		x, n := random.NormFloat64()*3, random.IntN(81)-40
		exact := big.NewRat(1, 1)
		for range max(n, -n) {
			exact.Mul(exact, new(big.Rat).SetFloat64(x))
		}
		if n < 0 {
			exact.Inv(exact)
		}
		if want, _ := exact.Float64(); pow(x, float64(n)) != want {
			t.Fatalf("pow(%v, %d) = %v, want %v", x, n, pow(x, float64(n)), want)
		}
	}
}
