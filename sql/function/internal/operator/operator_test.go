package operator

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/glintsql/glint/sql/decimal"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/types"
	"github.com/glintsql/glint/sql/vector"
)

var registry = function.NewRegistry(Comparison, Arithmetic, Bitwise)

// instantiate binds a call whose arguments have the parameter types. One of a single row is a constant.
func instantiate(tb testing.TB, name string, args ...*vector.Vector) *function.Instance {
	tb.Helper()
	call := &function.Call{Name: name}
	for _, v := range args {
		arg := function.Arg{Type: v.Type()}
		if v.Len() == 1 {
			arg.Const = v
		}
		call.Args = append(call.Args, arg)
	}
	f, err := registry.Lookup(name)
	if err != nil {
		tb.Fatal(err)
	}
	s, err := f.Scalar(call)
	if err != nil {
		tb.Fatal(err)
	}
	return s.Instantiate(nil)
}

func call(tb testing.TB, name string, rows int, args ...*vector.Vector) *vector.Vector {
	tb.Helper()
	out, err := instantiate(tb, name, args...).Call(rows, args...)
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

// drawColumn returns integers or decimals of varied sizes, with no NULL if there is one row.
func drawColumn(random *rand.Rand, t types.Type, rows int) *vector.Vector {
	v, digits := vector.New(t, rows), random.IntN(t.Precision()+1)
	for i := range rows {
		if t.IsIntegral() {
			v.SetInt64(i, int64(random.Uint64())>>(64-8*v.Layout().Width())>>random.IntN(8*v.Layout().Width()))
		} else {
			x := decimal.Scaled{Value: decimal.Int128{Lo: random.Uint64(), Hi: int64(random.Uint64()) >> 1}}
			v.SetDecimal(i, x.Rem(decimal.Scaled{Value: decimal.Pow10(digits)}))
		}
		if rows > 1 && random.IntN(8) == 0 {
			v.SetNull(i)
		}
	}
	return v
}

func rational(v *vector.Vector, i int) *big.Rat {
	x := side{v, min(v.Len()-1, 1)}.exact(i)
	r, _ := new(big.Rat).SetString(x.Value.Text(x.Scale))
	return r
}

// represent rounds x to t's scale, and returns nil if t cannot hold it.
func represent(x *big.Rat, t types.Type) *big.Rat {
	if x == nil {
		return nil
	}
	text := x.FloatString(t.Scale())
	value, err := decimal.Parse(text, t.Scale())
	if err != nil || t.IsIntegral() && !fitsInteger(value, t) || !t.IsIntegral() && !value.Fits(t.Precision()) {
		return nil
	}
	x, _ = new(big.Rat).SetString(text)
	return x
}

func exactQuotient(z, x, y *big.Rat) *big.Rat {
	if y.Sign() == 0 {
		return nil
	}
	return z.Quo(x, y)
}

func exactRemainder(z, x, y *big.Rat) *big.Rat {
	if exactQuotient(z, x, y) == nil {
		return nil
	}
	z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))
	return z.Sub(x, z.Mul(z, y))
}

func drawOperands(random *rand.Rand, rows int, oneType bool) (a, b *vector.Vector) {
	var ts [2]types.Type
	for i := range ts {
		precision := 1 + random.IntN(types.MaxPrecision)
		ts[i] = types.Decimal(precision, random.IntN(precision+1))
	}
	if random.IntN(3) == 0 {
		ts[0], oneType = []types.Type{types.TinyInt, types.SmallInt, types.Int, types.BigInt}[random.IntN(4)], true
	}
	if oneType {
		ts[1] = ts[0]
	}
	shape := [][2]int{{rows, rows}, {1, rows}, {rows, 1}}[random.IntN(3)]
	return drawColumn(random, ts[0], shape[0]), drawColumn(random, ts[1], shape[1])
}

func isNull(v *vector.Vector, i int) bool { return v.IsNull(min(i, v.Len()-1)) }

func TestExactArithmetic(t *testing.T) {
	const rows = 11
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		a, b := drawOperands(random, rows, false)
		for name, exact := range map[string]func(z, x, y *big.Rat) *big.Rat{
			"try_add": (*big.Rat).Add, "try_subtract": (*big.Rat).Sub, "try_multiply": (*big.Rat).Mul,
			"try_divide": exactQuotient, "try_mod": exactRemainder,
		} {
			if name == "try_divide" && a.Type().IsIntegral() {
				continue
			}
			out := call(t, name, rows, a, b)
			for i := range rows {
				want := represent(exact(new(big.Rat), rational(a, i), rational(b, i)), out.Type())
				if null := want == nil || isNull(a, i) || isNull(b, i); null != out.IsNull(i) || !null && want.Cmp(rational(out, i)) != 0 {
					t.Fatalf("%s(%v as %s, %v as %s) = %v, want %v", name, rational(a, i), a.Type(), rational(b, i), b.Type(), rational(out, i), want)
				}
			}
		}
	}
}

func TestExactComparisons(t *testing.T) {
	const rows = 11
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		a, b := drawOperands(random, rows, true)
		for name, holdsFor := range map[string][3]bool{ // less, equal, greater
			"=": {1: true}, "!=": {0: true, 2: true}, "<": {0: true}, "<=": {0: true, 1: true}, ">": {2: true}, ">=": {1: true, 2: true}, "in": {1: true},
		} {
			out := call(t, name, rows, a, b)
			for i, got := range vector.Values[bool](out) {
				want := holdsFor[rational(a, i).Cmp(rational(b, i))+1]
				if null := isNull(a, i) || isNull(b, i); null != out.IsNull(i) || !null && got != want {
					t.Fatalf("%v %s %v as %s is %v", rational(a, i), name, rational(b, i), a.Type(), got)
				}
			}
		}
	}
}

func TestLongInList(t *testing.T) {
	const members = 100_000
	for _, stride := range []int64{2, 1 << 40} { // a table, and a hash set
		args := []*vector.Vector{vector.Of(types.BigInt, -stride, 0, 1, stride, (members-1)*stride, members*stride)}
		for i := range int64(members) {
			args = append(args, vector.Of(types.BigInt, i*stride))
		}
		if got := vector.Values[bool](call(t, "in", 6, args...)); [6]bool(got) != [6]bool{false, true, false, true, true, false} {
			t.Errorf("with a stride of %d, IN gives %v", stride, got)
		}
	}
}

// BenchmarkCharge times price * (1 - discount) * (1 + tax), as in TPC-H.
func BenchmarkCharge(b *testing.B) {
	const rows = 2048
	money := types.Decimal(15, 2)
	one, price, rate := vector.Of(types.Decimal(1, 0), int64(1)), vector.New(money, rows), vector.New(money, rows)
	for i := range rows {
		price.SetInt64(i, int64(90_000+i*4999))
		rate.SetInt64(i, int64(i%11))
	}
	var steps []func() (*vector.Vector, error)
	step := func(name string, x, y *vector.Vector) *vector.Vector {
		instance := instantiate(b, name, x, y)
		steps = append(steps, func() (*vector.Vector, error) { return instance.Call(rows, x, y) })
		out, _ := instance.Call(rows, x, y)
		return out
	}
	step("*", step("*", price, step("-", one, rate)), step("+", one, rate))
	for b.Loop() {
		for _, run := range steps {
			if _, err := run(); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}

func TestTryReadsStringsLeniently(t *testing.T) {
	out := call(t, "try_add", 3, vector.OfText(types.String, "2", "two", "9223372036854775807"), vector.Of[int64](types.BigInt, 1, 1, 1))
	if out.IsNull(0) || out.Int64(0) != 3 || !out.IsNull(1) || !out.IsNull(2) {
		t.Errorf("try_add gives %v, with NULLs at %v", vector.Values[int64](out), out.Nulls())
	}
}
