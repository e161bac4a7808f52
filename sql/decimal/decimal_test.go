package decimal

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

const trials = 5000

// source draws decimals of every length, with many runs of 0, 9 and 5 for carries and ties.
type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(1, 2))} }

func (s source) number(maxDigits int) Int128 {
	n := new(big.Int)
	if s.IntN(5) == 0 { // near a power of two, where words carry
		n.Lsh(big.NewInt(1), uint(s.IntN(maxDigits*33/10)))
		n.Add(n, big.NewInt(s.Int64N(3)-1))
	} else {
		alphabet := [][]int64{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {0, 0, 0, 5}, {9, 9, 9, 4}}[s.IntN(3)]
		for range s.IntN(maxDigits + 1) {
			n.Add(n.Mul(n, big.NewInt(10)), big.NewInt(alphabet[s.IntN(len(alphabet))]))
		}
	}
	a := Int128{n.Uint64(), n.Rsh(n, 64).Int64()}
	if s.IntN(2) == 0 {
		return a.Neg()
	}
	return a
}

func (s source) scaled() Scaled { return Scaled{s.number(MaxDigits), s.IntN(MaxDigits + 1)} }

func toBig(a Int128) *big.Int {
	n := big.NewInt(a.Hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.Lo))
}

func shifted(x *big.Rat, n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		power.Inv(power)
	}
	return power.Mul(power, x)
}

func toRat(a Int128, scale int) *big.Rat { return shifted(new(big.Rat).SetInt(toBig(a)), -scale) }

func rounded(x *big.Rat, mode Rounding) *big.Int {
	quotient, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	half := new(big.Int).Lsh(rest, 1).CmpAbs(x.Denom())
	away := [...]bool{
		HalfUp: half >= 0, HalfEven: half > 0 || half == 0 && quotient.Bit(0) == 1,
		Floor: rest.Sign() < 0, Ceiling: rest.Sign() > 0,
	}[mode]
	if away {
		quotient.Add(quotient, big.NewInt(int64(x.Sign())))
	}
	return quotient
}

func expect(t *testing.T, want *big.Int, got Int128, ok bool, operation ...any) {
	t.Helper()
	if fits := want.BitLen() < 128; ok != fits || ok && toBig(got).Cmp(want) != 0 {
		t.Fatalf("%v = %v, %v; want %v", operation, toBig(got), ok, want)
	}
}

func TestShift(t *testing.T) {
	s := newSource()
	for range trials {
		a, n, mode := s.number(MaxDigits), s.IntN(90)-50, Rounding(s.IntN(5))
		got, ok := a.Shift(n, mode)
		expect(t, rounded(toRat(a, -n), mode), got, ok, "Shift", a, n, mode)
	}
}

func TestRoundAllAndDivisor(t *testing.T) {
	s := newSource()
	for range trials {
		x, digits, mode := int64(s.number(20).Lo), 1+s.IntN(MaxDigits64), Rounding(s.IntN(5))
		got := []int64{x}
		RoundAll(got, got, digits, mode)
		expect(t, rounded(toRat(FromInt64(x), digits), mode), FromInt64(got[0]), true, "RoundAll", x, digits, mode)
		if d := int64(s.number(20).Lo); d > 0 && NewDivisor(d).Quo(x) != x/d {
			t.Fatalf("%d over %d = %d", x, d, NewDivisor(d).Quo(x))
		}
	}
}

func TestMultiplyAndDivide(t *testing.T) {
	s := newSource()
	for range trials {
		a, b, n := s.number(MaxDigits), s.number(MaxDigits), s.IntN(3)*s.IntN(39)
		got, ok := a.MulShift(b, -n)
		expect(t, rounded(new(big.Rat).Mul(toRat(a, n), toRat(b, 0)), HalfUp), got, ok, "MulShift", a, b, -n)
		if b.IsZero() {
			continue
		}
		n -= s.IntN(2) * s.IntN(39)
		quotient := new(big.Rat).Quo(toRat(a, -n), toRat(b, 0))
		got, ok = a.Div(b, n)
		expect(t, rounded(quotient, HalfUp), got, ok, "Div", a, b, n)
		got, ok = a.Quo(b, n)
		expect(t, rounded(quotient, Down), got, ok, "Quo", a, b, n)
	}
}

func TestTwoScales(t *testing.T) {
	s := newSource()
	for range trials {
		a, b := s.scaled(), s.scaled()
		x, y, larger := toRat(a.Value, a.Scale), toRat(b.Value, b.Scale), max(a.Scale, b.Scale)
		scale := larger - s.IntN(2)*s.IntN(larger+1)
		got, ok := a.Add(b, scale)
		expect(t, rounded(shifted(new(big.Rat).Add(x, y), scale), HalfUp), got, ok, "Add", a, b, scale)
		if a.Cmp(b) != x.Cmp(y) {
			t.Fatalf("Cmp(%v, %v) = %d", a, b, a.Cmp(b))
		}
		if !b.Value.IsZero() {
			expect(t, new(big.Int).Rem(shifted(x, larger).Num(), shifted(y, larger).Num()), a.Rem(b), true, "Rem", a, b)
		}
	}
}

func TestText(t *testing.T) {
	s := newSource()
	for range trials {
		a := s.scaled()
		exact, text := toRat(a.Value, a.Scale), a.Value.Text(a.Scale)
		if text != exact.FloatString(a.Scale) || a.Value.Digits() != len(toBig(a.Value.Abs()).String()) {
			t.Fatalf("%v is %s, of %d digits", a, text, a.Value.Digits())
		}
		exponent, scale := s.IntN(2)*(s.IntN(80)-40), s.IntN(MaxDigits+1)
		text += fmt.Sprint("E", exponent)
		want := rounded(shifted(exact, exponent+scale), HalfUp)
		if got, err := Parse(text, scale); want.CmpAbs(toBig(Pow10(MaxDigits))) < 0 {
			expect(t, want, got, err == nil, "Parse", text, scale)
		} else if !errors.Is(err, ErrRange) {
			t.Fatalf("Parse(%s, %d) = %v, %v; want it out of range", text, scale, got, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1.2.3", "1e", "e1", "1e1.5", " 1", "1x", "--1", "NaN", "1e99999999999"} {
		if _, err := Parse(text, 2); !errors.Is(err, ErrSyntax) {
			t.Errorf("Parse(%q) fails with %v", text, err)
		}
	}
	if got, err := Parse("0e2000000000", 2); err != nil || !got.IsZero() {
		t.Errorf("zero with a huge exponent is %v, %v", got, err)
	}
	if got, err := Parse("9e-2000000000", 2); err != nil || !got.IsZero() {
		t.Errorf("a tiny number is %v, %v", got, err)
	}
}

func TestFloats(t *testing.T) {
	s := newSource()
	for range trials {
		a := s.scaled()
		want, _ := toRat(a.Value, a.Scale).Float64()
		want32, _ := toRat(a.Value, a.Scale).Float32()
		if a.Value.Float64(a.Scale) != want || a.Value.Float32(a.Scale) != want32 {
			t.Fatalf("%v is not %v and %v", a, want, want32)
		}
		shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(want, 'e', -1, 64))
		scale := max(a.Scale-s.IntN(3), 0)
		if back := rounded(shifted(shortest, scale), HalfUp); back.CmpAbs(toBig(Pow10(MaxDigits))) < 0 {
			got, ok := FromFloat64(want, scale)
			expect(t, back, got, ok, "FromFloat64", want, scale)
		}
	}
	for _, x := range []float64{math.NaN(), math.Inf(-1), 1e38} {
		if _, ok := FromFloat64(x, 0); ok {
			t.Errorf("%v is a decimal", x)
		}
	}
}
